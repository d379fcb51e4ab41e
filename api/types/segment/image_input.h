// A segment job's image: one file, or a list of files on one grid whose bands are put together.
#pragma once

#include "api/request/params.h"
#include "engine/image/strip.h"

typedef struct {
    Image image;                         // with no samples
    size_t pixel_memory, decoder_memory; // what reading takes for each pixel, and beside that
    uint32_t least_rows;                 // that are worth reading at once; all, if a file must be read whole
} SegmentHeader;

// Checks the files' headers, and that they suit each other.
bool segment_image_describe(const Input *input, SegmentHeader *header, Faults *faults);

// The most that reading so many rows takes.
size_t segment_image_memory(const SegmentHeader *header, uint32_t rows);

// Reads the whole image into the arena.
bool segment_image_read(Context *context, const Input *input, const SegmentHeader *header, Image *image);

// Reads the image strip by strip instead, which needs `least_rows` to be less than its height. The input and
// the header must outlast the reader.
StripReader segment_image_open(Context *context, const Input *input, const SegmentHeader *header);
