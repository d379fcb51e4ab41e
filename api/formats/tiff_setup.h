// What reading and writing TIFF share: libtiff's process-wide settings.
#pragma once

#include <tiffio.h>

#ifndef TIFFTAG_GDAL_NODATA
#define TIFFTAG_GDAL_NODATA 42113
#endif

// Call before opening a file. Teaches libtiff the GeoTIFF and no-data tags, and clears this thread's error.
void tiff_setup(void);

// libtiff's first complaint on this thread since tiff_setup.
const char *tiff_error(void);
