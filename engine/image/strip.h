// Goes over an image by strips of whole rows, whether it is in memory or is read as it is needed.
#pragma once

#include "engine/image/image.h"

// Gives the rows of an image that has no samples. It leaves only their samples and alpha in the arena, on
// the host.
typedef struct {
    bool (*read)(Context *context, void *source, uint32_t top, uint32_t count, Image *rows);
    void *source;
    uint32_t least_rows; // that are worth reading at once
} StripReader;

// It starts zeroed. Of an image that has its samples, there is one strip: all of it.
typedef struct {
    Image rows;
    uint32_t top;
} Strip;

// Makes the strip hold at least the rows from `top` up to `bottom`. Returns context_ok.
bool strip_cover(Context *context, const Image *image, const StripReader *reader, uint32_t top,
                 uint32_t bottom, Strip *strip);

// Moves on to the rows below. After the last, or a failure, it closes the strip and returns false.
bool strip_next(Context *context, const Image *image, const StripReader *reader, Strip *strip);

void strip_close(Context *context, const Image *image, Strip *strip);
