// Finds what GDAL leaves undone in a raster's samples: palettes, inks, few bits, and a TIFF's orientation.
#pragma once

#include "api/formats/gdal/guard.h"
#include "api/formats/image/image_decoder.h"

// Sets the decoder's coding and orientation. `band` is the first that is to be read.
void raster_find_coding(ImageDecoder *decoder, GDALDatasetH dataset, GDALRasterBandH band);

// Whether threads that each open the file can read their own rows, without decoding those before them.
bool raster_can_be_shared(GDALDatasetH dataset);

// Call this on each opening of a file before its samples are read.
void raster_keep_as_stored(GDALDatasetH dataset);
