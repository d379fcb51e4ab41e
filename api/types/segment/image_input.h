// A segment job's image: one file, or a list of files on one grid whose bands are put together.
#pragma once

#include "api/request/params.h"
#include "engine/image/image.h"

typedef struct {
    Image image;           // with no samples
    size_t reading_memory; // the most that segment_image_read takes
} SegmentHeader;

// Checks the files' headers, and that they suit each other.
bool segment_image_describe(const Input *input, SegmentHeader *header, Faults *faults);

bool segment_image_read(Context *context, const Input *input, const SegmentHeader *header, Image *image);
