#include "api/formats/image_tiff_pieces.h"

#include "kernels/math.h"

#include <float.h>

#define TILE_OVERHANG ((size_t)1 << 22) // pixels by which a tile may exceed a small image

// A strip or a tile.
typedef struct {
    uint32_t x, y, width, height;
    int first_sample, samples; // of each pixel: all, or one if each band is stored apart
    size_t row_size;
    uint8_t *bytes;
    bool is_blank;
} Piece;

// A value that the type cannot hold becomes the nearest that it can.
static void put_sample(void *to, SampleType type, double value) {
    static const double lowest[] = {0, INT8_MIN, 0, INT16_MIN, 0, INT32_MIN};
    static const double highest[] = {UINT8_MAX, INT8_MAX, UINT16_MAX, INT16_MAX, UINT32_MAX, INT32_MAX};
    if (type == SAMPLE_F64) {
        *(double *)to = value;
    } else if (type == SAMPLE_F32) {
        *(float *)to = (float)(isfinite(value) ? CLAMP(value, -FLT_MAX, FLT_MAX) : value);
    } else {
        int64_t whole = isnan(value) ? 0 : (int64_t)CLAMP(value, lowest[type], highest[type]);
        memcpy(to, &whole, sample_size(type)); // little-endian, as the stored results are
    }
}

// libtiff has put whole words in the machine's order. Other depths are packed, the high bit first.
static uint32_t coded_sample(const uint8_t *row, size_t index, int bits) {
    if (bits % 8 == 0)
        return bits == 8 ? row[index] : ((const uint16_t *)row)[index];
    uint32_t sample = 0;
    for (size_t bit = index * (size_t)bits; bit < (index + 1) * (size_t)bits; bit++)
        sample = sample << 1 | (row[bit / 8] >> (7 - bit % 8) & 1);
    return sample;
}

static void put_color(const Image *image, const TiffLayout *layout, uint32_t index, uint8_t *pixel) {
    for (int band = 0; band < 3; band++)
        pixel[band] = (uint8_t)(layout->palette[band][index] >> layout->palette_shift);
    if (image->has_alpha)
        pixel[3] = index == layout->void_index ? 0 : 255;
}

// Places one sample of each pixel in a row of a piece.
static void place_band(const Decoder *decoder, const TiffLayout *layout, const Piece *piece, size_t row,
                       int sample) {
    const Image *image = decoder->image;
    bool is_alpha = sample == layout->alpha_sample;
    int band =
        is_alpha ? image->bands : sample - (layout->alpha_sample >= 0 && sample > layout->alpha_sample);
    size_t size = sample_size(image->type), pixel_size = decoder_pixel_size(decoder);
    size_t columns = MIN(piece->width, image->width - piece->x),
           index = (size_t)(sample - piece->first_sample);
    const uint8_t *from = piece->bytes + row * piece->row_size;
    uint8_t *to = (uint8_t *)image->samples + ((piece->y + row) * image->width + piece->x) * pixel_size +
                  (size_t)band * size;
    for (size_t column = 0; column < columns; column++, index += (size_t)piece->samples, to += pixel_size) {
        if (tiff_is_coded(layout)) {
            uint32_t code = piece->is_blank ? (uint32_t)CLAMP(layout->blank, 0.0, tiff_top(layout))
                                            : coded_sample(from, index, layout->bits);
            if (is_alpha)
                put_sample(to, image->type, code * ((256.0 * (size == 2) + 1) * 255 / tiff_top(layout)));
            else if (layout->palette[0])
                put_color(image, layout, code, to);
            else
                put_sample(to, image->type, tiff_decoded(layout, code));
        } else if (piece->is_blank) {
            put_sample(to, image->type, layout->blank);
        } else {
            memcpy(to, from + index * size, size);
        }
    }
}

static void place_piece(const Decoder *decoder, const TiffLayout *layout, const Piece *piece) {
    const Image *image = decoder->image;
    size_t pixel_size = decoder_pixel_size(decoder), columns = MIN(piece->width, image->width - piece->x);
    bool is_as_wanted = !tiff_is_coded(layout) && !piece->is_blank &&
                        piece->samples == image->bands + image->has_alpha &&
                        (layout->alpha_sample < 0 || layout->alpha_sample == image->bands);
    for (size_t row = 0; row < MIN(piece->height, image->height - piece->y); row++) {
        if (is_as_wanted)
            memcpy((uint8_t *)image->samples + ((piece->y + row) * image->width + piece->x) * pixel_size,
                   piece->bytes + row * piece->row_size, columns * pixel_size);
        for (int i = 0; !is_as_wanted && i < piece->samples; i++)
            place_band(decoder, layout, piece, row, piece->first_sample + i);
    }
}

static bool read_piece(TIFF *tiff, Decoder *decoder, Piece *piece) {
    size_t rows = TIFFIsTiled(tiff) ? piece->height : MIN(piece->height, decoder->image->height - piece->y);
    tmsize_t size = (tmsize_t)(rows * piece->row_size);
    uint16_t plane = (uint16_t)piece->first_sample;
    uint32_t index = TIFFIsTiled(tiff) ? TIFFComputeTile(tiff, piece->x, piece->y, 0, plane)
                                       : TIFFComputeStrip(tiff, piece->y, plane);
    int no_count = 0, no_offset = 0; // as in a file that ends within the lists of them
    piece->is_blank = TIFFGetStrileByteCountWithErr(tiff, index, &no_count) == 0 &&
                      TIFFGetStrileOffsetWithErr(tiff, index, &no_offset) == 0 && !no_count && !no_offset;
    if (piece->is_blank)
        return true;
    memset(piece->bytes, 0, (size_t)size);
    tmsize_t read = TIFFIsTiled(tiff) ? TIFFReadEncodedTile(tiff, index, piece->bytes, size)
                                      : TIFFReadEncodedStrip(tiff, index, piece->bytes, size);
    return read == size || decoder_fail(decoder, "is a TIFF that cannot be read: %s", tiff_error());
}

void tiff_read_pieces(TIFF *tiff, Decoder *decoder, const TiffLayout *layout) {
    const Image *image = decoder->image;
    bool is_planar = tiff_short(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE;
    Piece piece = {.width = image->width, .samples = is_planar ? 1 : layout->samples};
    if (TIFFIsTiled(tiff)) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &piece.width);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &piece.height);
    } else {
        TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &piece.height);
        piece.height = MIN(piece.height, image->height);
    }
    size_t pixels = (size_t)piece.width * piece.height;
    if (pixels == 0 || pixels > image_pixels(image) + TILE_OVERHANG) {
        decoder_fail(decoder, "is a TIFF whose tiles of %u x %u do not suit its size", piece.width,
                     piece.height);
        return;
    }
    piece.row_size = ((size_t)piece.width * (size_t)(piece.samples * layout->bits) + 7) / 8;
    piece.bytes = context_alloc_host(decoder->context, piece.height, piece.row_size);
    for (; piece.first_sample < layout->samples; piece.first_sample += piece.samples) {
        for (piece.y = 0; piece.y < image->height; piece.y += piece.height) {
            for (piece.x = 0; piece.x < image->width; piece.x += piece.width) {
                if (!context_ok(decoder->context) || !read_piece(tiff, decoder, &piece))
                    return;
                place_piece(decoder, layout, &piece);
            }
        }
    }
    context_free(decoder->context, piece.bytes);
}
