#include "api/formats/tiff_setup.h"

#include "kernels/math.h"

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

static tmsize_t on_read(thandle_t handle, void *to, tmsize_t wanted) {
    TiffFile *file = handle;
    size_t size = file->offset < file->size ? MIN((size_t)wanted, file->size - file->offset) : 0;
    if (size > 0)
        memcpy(to, file->bytes + file->offset, size);
    file->offset += size;
    return (tmsize_t)size;
}

static tmsize_t on_write(thandle_t handle, void *from, tmsize_t size) {
    TiffFile *file = handle;
    if (file->offset >= file->room || (size_t)size > file->room - file->offset)
        return -1;
    if (file->offset > file->size)
        memset(file->bytes + file->size, 0, file->offset - file->size);
    memcpy(file->bytes + file->offset, from, (size_t)size);
    file->offset += (size_t)size;
    file->size = MAX(file->size, file->offset);
    return size;
}

static toff_t on_seek(thandle_t handle, toff_t offset, int whence) {
    TiffFile *file = handle;
    file->offset = offset + (whence == SEEK_CUR ? file->offset : whence == SEEK_END ? file->size : 0);
    return file->offset;
}

static int on_close(thandle_t handle) {
    return 0;
}

static toff_t on_size(thandle_t handle) {
    return ((TiffFile *)handle)->size;
}

TIFF *tiff_open(TiffFile *file, const char *mode) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up_once);
    error[0] = '\0';
    return TIFFClientOpen("image", mode, file, on_read, on_write, on_seek, on_close, on_size, NULL, NULL);
}

const char *tiff_error(void) {
    return error[0] ? error : "its data is incomplete";
}
