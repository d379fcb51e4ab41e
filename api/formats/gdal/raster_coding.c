// GDAL does not tell a TIFF's orientation, and rounds its palette down. So those tags are read from the
// libtiff handle that GDAL has opened.
#include "api/formats/gdal/raster_coding.h"

#include "api/io/allocate.h"
#include "kernels/math/math.h"

#include <tiffio.h>

#define INK_COUNT 4

static bool is_read_by(GDALDatasetH dataset, const char *driver) {
    return strcmp(GDALGetDriverShortName(GDALGetDatasetDriver(dataset)), driver) == 0;
}

// NULL for any other format.
static TIFF *tiff_of(GDALDatasetH dataset) {
    return is_read_by(dataset, "GTiff") ? GDALGetInternalHandle(dataset, "TIFF_HANDLE") : NULL;
}

static uint16_t tiff_short(TIFF *tiff, uint32_t tag, uint16_t otherwise) {
    uint16_t value;
    return tiff && TIFFGetField(tiff, tag, &value) ? value : otherwise;
}

// The entries should have 16 bits, but some programs write only 8.
static void read_tiff_palette(uint16_t *const channels[3], SampleCoding *coding) {
    int shift = 0;
    for (uint32_t i = 0; i <= coding_top(coding); i++)
        if ((channels[0][i] | channels[1][i] | channels[2][i]) > UINT8_MAX)
            shift = 8;
    for (uint32_t i = 0; i <= coding_top(coding); i++)
        for (int channel = 0; channel < 3; channel++)
            coding->palette[i][channel] = (uint8_t)(channels[channel][i] >> shift);
}

static void read_palette(GDALDatasetH dataset, GDALColorTableH table, SampleCoding *coding) {
    coding->palette = allocate(CODING_PALETTE_SIZE * sizeof *coding->palette);
    TIFF *tiff = tiff_of(dataset);
    uint16_t *channels[3];
    if (tiff && TIFFGetField(tiff, TIFFTAG_COLORMAP, &channels[0], &channels[1], &channels[2])) {
        read_tiff_palette(channels, coding);
        return;
    }
    for (int i = 0; i < MIN(GDALGetColorEntryCount(table), CODING_PALETTE_SIZE); i++) {
        const GDALColorEntry *entry = GDALGetColorEntry(table, i);
        memcpy(coding->palette[i], (uint8_t[]){(uint8_t)entry->c1, (uint8_t)entry->c2, (uint8_t)entry->c3},
               3);
    }
}

static int count_bits(GDALRasterBandH band, SampleType type) {
    const char *stated = GDALGetMetadataItem(band, "NBITS", "IMAGE_STRUCTURE");
    long whole = 8 * (long)sample_size(type);
    return (int)(stated ? CLAMP(strtol(stated, NULL, 10), 1, whole) : whole);
}

void raster_find_coding(ImageDecoder *decoder, GDALDatasetH dataset, GDALRasterBandH band) {
    Image *image = decoder->image;
    SampleCoding *coding = &decoder->coding;
    TIFF *tiff = tiff_of(dataset);
    if (!image->georeference.has_transform) // a transform already says which way up it lies
        decoder->orientation = tiff_short(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    if (image->type != SAMPLE_U8 && image->type != SAMPLE_U16)
        return;
    // GDAL makes up a palette for a TIFF of one bit, or whose 0 is white.
    uint16_t photometric = tiff_short(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    GDALColorTableH table =
        !tiff || photometric == PHOTOMETRIC_PALETTE ? GDALGetRasterColorTable(band) : NULL;
    if (table && decoder->file->band > 0)
        return;
    coding->bits = count_bits(band, image->type);
    coding->is_inverted = photometric == PHOTOMETRIC_MINISWHITE;
    coding->is_inks = image->bands >= INK_COUNT && GDALGetRasterColorInterpretation(band) == GCI_CyanBand;
    image->notes.has_palette = table != NULL;
    if (table)
        read_palette(dataset, table, coding);
}

bool raster_can_be_shared(GDALDatasetH dataset) {
    TIFF *tiff = tiff_of(dataset);
    if (!tiff)
        return is_read_by(dataset, "JP2OpenJPEG");
    return TIFFIsTiled(tiff) || TIFFNumberOfStrips(tiff) > (uint32_t)GDALGetRasterCount(dataset);
}

// Where GDAL has libtiff convert the colours, as from inks, libtiff would turn each strip by itself.
void raster_keep_as_stored(GDALDatasetH dataset) {
    TIFF *tiff = tiff_of(dataset);
    if (tiff)
        TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
}
