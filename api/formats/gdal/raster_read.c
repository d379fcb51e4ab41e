// Reads a raster's header with GDAL, and decides which of its bands are wanted.
#include "api/formats/gdal/dataset_place.h"
#include "api/formats/gdal/raster_coding.h"
#include "api/formats/gdal/raster_samples.h"
#include "kernels/math/math.h"

#include <cpl_string.h>
#include <endian.h>

#define TILE_OVERHANG ((size_t)1 << 22) // a tile may have this many more pixels than the whole image
// A piece is held by the decoder, which may widen its samples, and again in the block cache, on a few
// threads.
#define COPIES_OF_A_PIECE 6
#define DATASET_MEMORY ((size_t)8 << 20) // the open datasets, and their slabs in the block cache

static bool has_structure(GDALRasterBandH band, const char *key, const char *value) {
    const char *found = GDALGetMetadataItem(band, key, "IMAGE_STRUCTURE");
    return found && strcmp(found, value) == 0;
}

// Types that we have no samples for, such as 64-bit integers, are read as doubles.
static bool find_sample_type(ImageDecoder *decoder, GDALRasterBandH band, RasterSource *source) {
    static const char *const names[] = {
        [SAMPLE_U8] = "Byte",    [SAMPLE_I8] = "Int8",   [SAMPLE_U16] = "UInt16",  [SAMPLE_I16] = "Int16",
        [SAMPLE_U32] = "UInt32", [SAMPLE_I32] = "Int32", [SAMPLE_F32] = "Float32", [SAMPLE_F64] = "Float64"};
    GDALDataType own = GDALGetRasterDataType(band);
    if (GDALDataTypeIsComplex(own))
        return decoder_fail(decoder, "is %s of complex samples, which cannot be read; save their magnitudes",
                            decoder->format->name);
    SampleType type = SAMPLE_U8;
    while (type < SAMPLE_F64 && strcmp(names[type], GDALGetDataTypeName(own)) != 0)
        type++;
    source->type = GDALGetDataTypeByName(names[type]);
    decoder->image->type = has_structure(band, "PIXELTYPE", "SIGNEDBYTE") ? SAMPLE_I8 : type;
    return true;
}

// Returns the number of the band that is alpha, or 0. A lone band is data, whatever it is called.
static int find_alpha(GDALDatasetH dataset) {
    int count = GDALGetRasterCount(dataset);
    for (int number = 1; number <= count && count > 1; number++)
        if (GDALGetRasterColorInterpretation(GDALGetRasterBand(dataset, number)) == GCI_AlphaBand)
            return number;
    return 0;
}

static void choose_bands(ImageDecoder *decoder, RasterSource *source) {
    Image *image = decoder->image;
    int picked = decoder->file->band, alpha = find_alpha(source->dataset);
    int count = GDALGetRasterCount(source->dataset);
    decoder->has_picked_band = true;
    decoder->has_alpha_band = alpha > 0 && alpha != picked;
    image->bands = picked ? 1 : count - decoder->has_alpha_band;
    for (int number = 1; number <= count && source->band_count < IMAGE_MAX_BANDS; number++)
        if (picked ? number == picked : number != alpha)
            source->bands[source->band_count++] = number;
    if (decoder->has_alpha_band)
        source->bands[source->band_count++] = alpha;
    GDALRasterBandH first = GDALGetRasterBand(source->dataset, source->bands[0]);
    source->has_mask = alpha == 0 && GDALGetMaskFlags(first) == GMF_PER_DATASET;
    image->has_alpha = source->has_mask;
}

// Returns 0 for a name that is no length.
static double metres_in(const char *unit) {
    static const struct {
        double metres;
        const char *names[7];
    } lengths[] = {
        {1, {"m", "metre", "metres", "meter", "meters"}},
        {0.3048, {"ft", "foot", "feet", "international foot", "Foot_International"}},
        {1200.0 / 3937, {"US survey foot", "US survey feet", "ftUS", "us-ft", "Foot_US", "us_survey_foot"}},
        {0.3048007491, {"British foot (1936)"}},
        {0.1, {"dm", "decimetre", "decimeter"}},
        {0.01, {"cm", "centimetre", "centimetres", "centimeter", "centimeters"}},
        {0.001, {"mm", "millimetre", "millimetres", "millimeter", "millimeters"}},
        {1000, {"km", "kilometre", "kilometres", "kilometer", "kilometers"}},
    };
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        if (CSLFindString((CSLConstList)lengths[i].names, unit) >= 0)
            return lengths[i].metres;
    return 0;
}

static void read_meaning(GDALRasterBandH band, Image *image) {
    int has_nodata;
    double nodata = GDALGetRasterNoDataValue(band, &has_nodata);
    image->nodata = has_nodata ? nodata : NAN;
    double scale = GDALGetRasterScale(band, NULL), offset = GDALGetRasterOffset(band, NULL);
    if (isnormal(scale) && isfinite(offset) && (scale != 1 || offset != 0)) {
        image->notes.scale = scale;
        image->notes.offset = offset;
    }
    image->notes.height_unit = metres_in(GDALGetRasterUnitType(band));
}

// A strip or a tile is decoded whole, however little of it is wanted, and often with all the bands.
static bool check_pieces(ImageDecoder *decoder, GDALRasterBandH band, RasterSource *source) {
    Image *image = decoder->image;
    int width, height, bands = GDALGetRasterCount(source->dataset);
    GDALGetBlockSize(band, &width, &height);
    size_t pixels = (size_t)width * (size_t)height;
    if (pixels > MIN(image_pixels(image), IMAGE_MAX_PIXELS) + TILE_OVERHANG)
        return decoder_fail(
            decoder,
            "is %s in pieces of %d x %d pixels, which are too large for it or for the limit of "
            "%d megapixels; save it in tiles",
            decoder->format->name, width, height, IMAGE_MAX_PIXELS / 1000000);
    bands = has_structure(source->dataset, "INTERLEAVE", "BAND") ? MIN(bands, source->band_count) : bands;
    size_t bytes = pixels * (size_t)bands * sample_size(image->type);
    image->notes.decoder_memory =
        DATASET_MEMORY + bytes * MIN(COPIES_OF_A_PIECE, 2 * ((image->height - 1) / (size_t)height + 1));
    source->piece_rows = (uint32_t)height;
    // The rows of a file that must be turned upright are not the image's rows.
    bool has_windows = raster_can_be_shared(source->dataset) && !decoder_must_turn(decoder);
    image->notes.window_rows = has_windows ? source->piece_rows : 0;
    return true;
}

static bool describe(ImageDecoder *decoder, RasterSource *source) {
    Image *image = decoder->image;
    GDALDatasetH dataset = source->dataset;
    if (GDALGetRasterCount(dataset) == 0)
        return decoder_fail(decoder, "is an image with no pixels");
    if (!decoder_check_band(decoder, GDALGetRasterCount(dataset)))
        return false;
    image->width = (uint32_t)GDALGetRasterXSize(dataset);
    image->height = (uint32_t)GDALGetRasterYSize(dataset);
    if (!dataset_read_place(dataset, &image->georeference))
        return decoder_fail(decoder, "has a coordinate system that is too long to use");
    image->notes.has_control_points = !image->georeference.has_transform &&
                                      (GDALGetGCPCount(dataset) > 0 || GDALGetMetadata(dataset, "RPC"));
    choose_bands(decoder, source);
    GDALRasterBandH first = GDALGetRasterBand(dataset, source->bands[0]);
    if (!find_sample_type(decoder, first, source))
        return false;
    read_meaning(first, image);
    raster_find_coding(decoder, dataset, first);
    return check_pieces(decoder, first, source);
}

// Each page has a name and a description in the list, which is empty if there is only one.
static int count_later_pages(GDALDatasetH dataset) {
    return MAX(CSLCount(GDALGetMetadata(dataset, "SUBDATASETS")) / 2 - 1, 0);
}

// OpenJPEG aborts the process if a damaged codestream leads it past the end of its box. So the samples are
// read from a file that ends there. Returns the size of that.
static size_t end_of_codestream(const uint8_t *bytes, size_t size) {
    struct __attribute__((packed)) {
        uint32_t length; // 1 if it is the next member, and 0 to the end of the file
        char type[4];
        uint64_t long_length;
    } box;
    for (size_t at = 0; size - at >= sizeof box;) {
        memcpy(&box, bytes + at, sizeof box);
        uint64_t length = be32toh(box.length) == 1 ? be64toh(box.long_length) : be32toh(box.length);
        if (length == 0 || length > size - at)
            break;
        at += length;
        if (memcmp(box.type, "jp2c", sizeof box.type) == 0)
            return at;
    }
    return size;
}

static void read_samples(ImageDecoder *decoder, RasterSource *source, const uint8_t *bytes, size_t size) {
    bool has_boxes = strcmp(source->driver, "JP2OpenJPEG") == 0 && bytes[0] == 0;
    source->path = gdal_lend(bytes, has_boxes ? end_of_codestream(bytes, size) : size, "image");
    raster_read_samples(decoder, source);
    VSIUnlink(source->path.text);
    decoder->image->notes.pages_left_out = count_later_pages(source->dataset);
}

void decode_with_gdal(ImageDecoder *decoder) {
    const uint8_t *bytes = decoder->file->bytes + decoder->offset;
    size_t size = decoder->file->size - decoder->offset;
    gdal_begin();
    GdalPath path = gdal_lend(bytes, size, "image");
    RasterSource source = {.driver = decoder->format->driver};
    source.dataset = gdal_open(path.text, source.driver, GDAL_OF_RASTER, NULL);
    if (!source.dataset) {
        decoder_fail(decoder, "is %s that cannot be read: %s", decoder->format->name, gdal_error());
    } else {
        if (describe(decoder, &source) && decoder_begin_samples(decoder))
            read_samples(decoder, &source, bytes, size);
        GDALClose(source.dataset);
    }
    VSIUnlink(path.text);
}
