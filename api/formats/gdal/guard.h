// GDAL, set up so that a user's file can make it open no path and fetch no URL. It knows only the drivers of
// the formats that we name, and no files but those under /vsimem/. So even its own
// data files, such as osmconf.ini, are out of its reach.
//
// Only the files in this folder include GDAL's headers. A build with GDAL=0 has their *absent.c instead.
#pragma once

#include "api/io/sink.h"

// GDAL has a MIN and a MAX of its own, unless ours come first.
#include "kernels/math/math.h"

#include <gdal.h>
#include <stdbool.h>
#include <stdint.h>

// Call this before any other use of GDAL, on any thread. It forgets the thread's last error.
void gdal_begin(void);

// GDAL's first error on this thread since gdal_begin, without the name of any file in memory.
const char *gdal_error(void);
bool gdal_has_failed(void); // whether there is such an error

// A name under /vsimem/ that nobody can guess, so that one user's file cannot name another's.
typedef struct {
    char text[64];
} GdalPath;

GdalPath gdal_new_path(const char *extension); // such as "tif"

// Lends bytes to GDAL, without a copy, as a file that it may only read. VSIUnlink takes them back.
GdalPath gdal_lend(const uint8_t *bytes, size_t size, const char *extension);

// Removes a file that GDAL has built in memory and closed. If it `is_written`, its bytes go to the sink
// first. Otherwise the sink's context fails, with a message that calls the file `title`.
void gdal_hand_over(const GdalPath *path, bool is_written, const char *title, Sink *sink);

// Opens a file for reading with that driver alone. `kind` is GDAL_OF_RASTER or GDAL_OF_VECTOR, and `options`
// may be NULL. Returns NULL on failure. Only one thread at a time may use a dataset.
GDALDatasetH gdal_open(const char *path, const char *driver, unsigned kind, const char *const *options);
