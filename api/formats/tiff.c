// libtiff goes back to fill in offsets, so the file is built in memory and then handed to the sink.
#include "api/formats/tiff.h"

#include "api/formats/tiff_setup.h"
#include "kernels/math.h"

#include <xtiffio.h>

#define STRIP_BYTES ((size_t)256 << 10)
#define DEFLATE_LEVEL 2

static size_t strip_rows(const Array *labels) {
    return CLAMP(STRIP_BYTES / (labels->columns * sizeof(int32_t)), 1, labels->rows);
}

// Enough for labels that do not compress at all. What is not written is never touched.
static size_t file_room(const Array *labels) {
    return array_bytes(labels) + array_bytes(labels) / 64 + ((size_t)64 << 10);
}

size_t tiff_write_memory(const Array *labels) {
    return file_room(labels);
}

static void set_place(TIFF *tiff, const Georeference *place) {
    const double *t = place->transform;
    if (t[2] == 0 && t[4] == 0 && t[1] > 0 && t[5] < 0) {
        TIFFSetField(tiff, TIFFTAG_GEOPIXELSCALE, 3, (double[]){t[1], -t[5], 0});
        TIFFSetField(tiff, TIFFTAG_GEOTIEPOINTS, 6, (double[]){0, 0, 0, t[0], t[3], 0});
    } else {
        double matrix[16] = {t[1], t[2], 0, t[0], t[4], t[5], 0, t[3], [15] = 1};
        TIFFSetField(tiff, TIFFTAG_GEOTRANSMATRIX, 16, matrix);
    }
    if (place->key_count > 0)
        TIFFSetField(tiff, TIFFTAG_GEOKEYDIRECTORY, (int)place->key_count, place->keys);
    if (place->number_count > 0)
        TIFFSetField(tiff, TIFFTAG_GEODOUBLEPARAMS, (int)place->number_count, place->numbers);
    if (place->text[0])
        TIFFSetField(tiff, TIFFTAG_GEOASCIIPARAMS, place->text);
}

static void describe(TIFF *tiff, const Array *labels) {
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, (uint32_t)labels->columns);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, (uint32_t)labels->rows);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 32);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, (uint32_t)strip_rows(labels));
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    TIFFSetField(tiff, TIFFTAG_ZIPQUALITY, DEFLATE_LEVEL);
    TIFFSetField(tiff, TIFFTAG_GDAL_NODATA, "-1");
}

// With no predictor and the machine's own byte order, libtiff leaves the samples as they are.
static bool write_strips(Context *context, TIFF *tiff, const Array *labels) {
    size_t strip_size = strip_rows(labels) * labels->columns * sizeof(int32_t), size = array_bytes(labels);
    for (size_t at = 0; at < size; at += strip_size) {
        if (!context_ok(context) ||
            TIFFWriteEncodedStrip(tiff, (uint32_t)(at / strip_size), (char *)labels->data + at,
                                  (tmsize_t)MIN(strip_size, size - at)) < 0)
            return false;
    }
    return TIFFFlush(tiff);
}

void tiff_write_labels(Sink *sink, const Array *labels, const Georeference *georeference) {
    Context *context = sink->context;
    TiffFile file = {.bytes = context_alloc_host(context, file_room(labels), 1), .room = file_room(labels)};
    if (!file.bytes)
        return;
    TIFF *tiff = tiff_open(&file, "w");
    bool is_written = false;
    if (tiff) {
        describe(tiff, labels);
        if (georeference->has_transform)
            set_place(tiff, georeference);
        is_written = write_strips(context, tiff, labels);
        TIFFClose(tiff);
    }
    if (is_written)
        sink_write(sink, file.bytes, file.size);
    else
        context_fail(context, STATUS_INTERNAL, "cannot write the TIFF: %s", tiff_error());
    context_free(context, file.bytes);
}
