// Maps that are given as a segment job. The regions that "at" picks are white, or with the band "alpha" all
// of them, and the rest is black.
#pragma once

#include "api/types/road/request.h"
#include "engine/image/image.h"

// Checks the job and the picks, and fills in the image's size and place. `faults` may be NULL for a map
// that has been checked.
bool road_segments_describe(const Input *input, Image *image, const char *name, Faults *faults);

// The image's samples are bytes, in the context's arena.
bool road_segments_load(Context *context, const Input *input, Image *image, const char *name);
