// Reads images and rasters of every format, which are told apart by their content.
#pragma once

#include "api/request/faults.h"
#include "engine/image/image.h"

#define IMAGE_FORMAT_NAMES "PNG, JPEG, TIFF, JPEG 2000, WebP, BMP or an Esri ASCII grid"
#define IMAGE_MAX_BAND_NUMBER 65535 // that may be picked from a file

// A box of pixels. If it passes the image's last column, it goes on at the first.
typedef struct {
    uint32_t x, y, width, height;
} ImageWindow;

// What is to be read.
typedef struct {
    const uint8_t *bytes;
    size_t size;
    const char *name; // of the parameter, for messages
    int band;         // counted from 1, alpha too, with a palette's numbers and not its colours; 0 for all
    // All zeros for the whole. Only an image with a place on Earth, or with `window_rows`, can be read in
    // part.
    ImageWindow window;
    bool is_for_tiles; // whether it may have IMAGE_MAX_TILED_PIXELS
} ImageFile;

// Whether the bytes begin as one of those formats does.
bool image_has_signature(const uint8_t *bytes, size_t size);

// Reads the header alone, which describes the whole image however large it is. On failure it adds a fault,
// unless `faults` is NULL.
bool image_read_header(const ImageFile *file, Image *image, Faults *faults);

// Adds a fault unless the image is small enough to be read whole.
bool image_check_size(const ImageFile *file, const Image *image, Faults *faults);

// Reads the samples into host memory of the arena. The image has the window's size, but the georeference
// of the whole. A failure's message names the parameter.
bool image_read(Context *context, const ImageFile *file, Image *image);

// The most memory that image_read takes for so many of the pixels of an image with this header.
size_t image_read_memory(const Image *image, size_t pixels);
