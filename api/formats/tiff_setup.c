#include "api/formats/tiff_setup.h"

#include <pthread.h>
#include <stdio.h>
#include <xtiffio.h>

static _Thread_local char error[200];
static TIFFExtendProc add_geotiff_tags;

static void on_error(const char *module, const char *format, va_list arguments) {
    if (!error[0])
        vsnprintf(error, sizeof error, format, arguments);
}

static void add_tags(TIFF *tiff) {
    static const TIFFFieldInfo nodata = {TIFFTAG_GDAL_NODATA, -1, -1, TIFF_ASCII,
                                         FIELD_CUSTOM,        1,  0,  "GDALNoDataValue"};
    TIFFMergeFieldInfo(tiff, &nodata, 1);
    add_geotiff_tags(tiff);
}

static void set_up_once(void) {
    XTIFFInitialize();
    add_geotiff_tags = TIFFSetTagExtender(add_tags);
    TIFFSetErrorHandler(on_error);
    TIFFSetWarningHandler(NULL);
}

void tiff_setup(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up_once);
    error[0] = '\0';
}

const char *tiff_error(void) {
    return error[0] ? error : "its data is incomplete";
}
