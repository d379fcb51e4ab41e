// What reading and writing TIFF share: libtiff's process-wide settings, and files in memory.
#pragma once

#include <tiffio.h>

#ifndef TIFFTAG_GDAL_NODATA
#define TIFFTAG_GDAL_NODATA 42113
#endif

typedef struct {
    uint8_t *bytes;
    size_t size, offset;
    size_t room; // the size that it may grow to; 0 for a file that is only read
} TiffFile;

// `mode` is libtiff's. The GeoTIFF and no-data tags are known to what is returned; NULL on failure.
TIFF *tiff_open(TiffFile *file, const char *mode);

// libtiff's first complaint on this thread since tiff_open.
const char *tiff_error(void);
