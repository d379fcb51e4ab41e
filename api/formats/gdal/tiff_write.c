// A TIFF's offsets are filled in last, so the file is built in memory and then handed to the sink.
#include "api/formats/gdal/tiff_write.h"

#include "api/formats/gdal/dataset_place.h"
#include "kernels/math/math.h"

#include <stdio.h>

#define STRIP_BYTES ((size_t)256 << 10)
#define NO_LABEL (-1)

static size_t strip_rows(const Array *samples) {
    return CLAMP(STRIP_BYTES / (samples->columns * sizeof(int32_t)), 1, samples->rows);
}

static GDALDatasetH create(const GdalPath *path, const Array *samples) {
    char rows[40];
    snprintf(rows, sizeof rows, "BLOCKYSIZE=%zu", strip_rows(samples));
    char *options[] = {"COMPRESS=DEFLATE", "ZLEVEL=2", rows, NULL};
    return GDALCreate(GDALGetDriverByName("GTiff"), path->text, (int)samples->columns, (int)samples->rows, 1,
                      samples->type == ARRAY_F32 ? GDT_Float32 : GDT_Int32, options);
}

// The strips bypass GDAL's cache, which would write them in an order that depends on other threads.
static bool write_strips(Context *context, GDALRasterBandH band, const Array *samples) {
    size_t strip_size = strip_rows(samples) * samples->columns * sizeof(int32_t), size = array_bytes(samples);
    char *strip = context_alloc_host(context, strip_size, 1);
    bool is_written = true;
    for (size_t at = 0; at < size && is_written && context_ok(context); at += strip_size) {
        memcpy(strip, (const char *)samples->data + at, MIN(strip_size, size - at));
        is_written = GDALWriteBlock(band, 0, (int)(at / strip_size), strip) == CE_None;
    }
    context_free(context, strip);
    return is_written;
}

void tiff_write_band(Sink *sink, const Array *samples, const Georeference *georeference) {
    gdal_begin();
    GdalPath path = gdal_new_path("tif");
    GDALDatasetH dataset = create(&path, samples);
    bool is_written = false;
    if (dataset) {
        dataset_write_place(dataset, georeference);
        GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
        if (samples->type == ARRAY_I32)
            GDALSetRasterNoDataValue(band, NO_LABEL);
        is_written = write_strips(sink->context, band, samples);
        GDALClose(dataset);
    }
    gdal_hand_over(&path, is_written, "TIFF", sink);
}
