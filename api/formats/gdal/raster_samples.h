// Reads a window of a raster's samples with GDAL, on several threads where the format allows.
#pragma once

#include "api/formats/gdal/guard.h"
#include "api/formats/image/image_decoder.h"

typedef struct {
    GdalPath path; // which each thread opens for itself
    const char *driver;
    GDALDatasetH dataset;           // whose header has been read
    GDALDataType type;              // that the samples are read as
    int bands[IMAGE_MAX_BANDS + 1]; // the numbers of those to read, in order
    int band_count;
    bool has_mask;       // which is read as the image's alpha
    uint32_t piece_rows; // the height of a strip or a tile
} RasterSource;

// The image's samples must be allocated already.
void raster_read_samples(ImageDecoder *decoder, const RasterSource *source);
