// GDAL makes sense of GeoTIFF's keys only inside a TIFF, so they are put into one of a single pixel.
#include "api/formats/gdal/geokeys.h"

#include "api/formats/gdal/dataset_place.h"
#include "api/io/allocate.h"
#include "kernels/math/math.h"

#include <tiff.h>

enum {
    TAG_PIXEL_SCALE = 33550,
    TAG_TIE_POINTS = 33922,
    TAG_GEO_KEYS = 34735,
    TAG_GEO_NUMBERS = 34736,
    TAG_GEO_TEXT = 34737,
    TAG_COUNT = 9,
};

// The host is little-endian, and so is this file.
typedef struct __attribute__((packed)) {
    uint16_t id, type;
    uint32_t count;
    uint32_t value; // or its offset in the file, if it takes more than these four bytes
} Tag;

typedef struct __attribute__((packed)) {
    TIFFHeaderClassic header;
    uint16_t tag_count;
    Tag tags[TAG_COUNT];
    uint32_t next_directory;
    uint8_t values[];
} TinyTiff;

// `size` is that of the file so far.
static void add_tag(TinyTiff *tiff, size_t *size, Tag tag, const void *values, size_t bytes) {
    if (tag.count == 0)
        return;
    if (bytes <= sizeof tag.value) {
        memcpy((char *)&tag + offsetof(Tag, value), values, bytes);
    } else {
        tag.value = (uint32_t)*size;
        memcpy((char *)tiff + *size, values, bytes);
        *size += bytes;
    }
    tiff->tags[tiff->tag_count++] = tag;
}

static void add_array(TinyTiff *tiff, size_t *size, uint16_t id, uint16_t type, const Array *array) {
    if (array)
        add_tag(tiff, size, (Tag){id, type, (uint32_t)array->rows}, array->data, array_bytes(array));
}

static size_t bytes_of(const Array *array) {
    return array ? array_bytes(array) : 0;
}

// The caller frees it.
static TinyTiff *make_tiff(const GeoKeys *stored, size_t *size) {
    static const uint16_t ones[] = {TIFFTAG_IMAGEWIDTH, TIFFTAG_IMAGELENGTH, TIFFTAG_STRIPOFFSETS,
                                    TIFFTAG_STRIPBYTECOUNTS};
    static const double scale[3] = {1, 2}, tie_point[6] = {0};
    TinyTiff *tiff = allocate(sizeof *tiff + sizeof scale + sizeof tie_point + bytes_of(stored->keys) +
                              bytes_of(stored->numbers) + bytes_of(stored->text) + 1);
    tiff->header = (TIFFHeaderClassic){TIFF_LITTLEENDIAN, TIFF_VERSION_CLASSIC, sizeof tiff->header};
    *size = sizeof *tiff;
    for (size_t i = 0; i < COUNT_OF(ones); i++)
        tiff->tags[tiff->tag_count++] = (Tag){ones[i], TIFF_LONG, 1, 1};
    add_tag(tiff, size, (Tag){TAG_PIXEL_SCALE, TIFF_DOUBLE, COUNT_OF(scale)}, scale, sizeof scale);
    add_tag(tiff, size, (Tag){TAG_TIE_POINTS, TIFF_DOUBLE, COUNT_OF(tie_point)}, tie_point, sizeof tie_point);
    add_array(tiff, size, TAG_GEO_KEYS, TIFF_SHORT, stored->keys);
    add_array(tiff, size, TAG_GEO_NUMBERS, TIFF_DOUBLE, stored->numbers);
    add_array(tiff, size, TAG_GEO_TEXT, TIFF_ASCII, stored->text);
    // The text is last, so the zero that follows it can be counted as its end.
    if (bytes_of(stored->text) > sizeof(uint32_t)) {
        tiff->tags[tiff->tag_count - 1].count++;
        ++*size;
    }
    return tiff;
}

void geokeys_read(const GeoKeys *stored, char system[GEOREFERENCE_MAX_SYSTEM]) {
    size_t size;
    TinyTiff *tiff = make_tiff(stored, &size);
    gdal_begin();
    GdalPath path = gdal_lend((const uint8_t *)tiff, size, "tif");
    GDALDatasetH dataset = gdal_open(path.text, "GTiff", GDAL_OF_RASTER, NULL);
    Georeference place = {0};
    if (dataset) {
        dataset_read_place(dataset, &place);
        GDALClose(dataset);
    }
    memcpy(system, place.system, sizeof place.system);
    VSIUnlink(path.text);
    free(tiff);
}
