// Reads BMP with stb. GDAL's driver knows neither alpha nor the headers that today's programs write. stb
// lacks the run-length kind, which is short enough to decode here.
#include "api/formats/image/image_decoder.h"

#include "api/io/allocate.h"
#include "kernels/math/math.h"

#include <limits.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

#define INFO_START 14
#define SHORT_INFO_SIZE 40

#define ENDS_EARLY "is a BMP that cannot be read: the file ends early"

enum {
    COMPRESSION_RLE8 = 1,
    COMPRESSION_RLE4 = 2
};
// A run of no pixels is followed by one of these, or by the number of pixels that come as they are.
enum {
    END_OF_ROW,
    END_OF_IMAGE,
    JUMP
};

// The host is little-endian, as the file is.
typedef struct __attribute__((packed)) {
    char signature[2];
    uint32_t file_size, reserved, pixels_start;
    uint32_t info_size;
    int32_t width, height;
    uint16_t planes, bits;
    uint32_t compression;
} BmpHeader;

typedef struct {
    const Image *image;
    int bits;
    size_t x, y; // from the bottom left
} Pen;

// A byte holds one entry of the palette, or two of four bits. `step` is 0 to repeat the first byte.
static void put_run(Pen *pen, const uint8_t *bytes, size_t step, size_t count) {
    const Image *image = pen->image;
    for (size_t i = 0; i < count && pen->x < image->width && pen->y < image->height; i++, pen->x++) {
        uint8_t byte = bytes[step * (i * (size_t)pen->bits / 8)];
        uint8_t entry = pen->bits == 8 ? byte : i % 2 ? byte & 15 : byte >> 4;
        ((uint8_t *)image->samples)[(image->height - 1 - pen->y) * image->width + pen->x] = entry;
    }
}

// Returns whether the runs reach the end of the image.
static bool put_runs(Pen *pen, const uint8_t *at, const uint8_t *end) {
    while (end - at >= 2 && pen->y < pen->image->height) {
        size_t count = at[0], code = at[1], plain_size = (code * (size_t)pen->bits + 15) / 16 * 2;
        at += 2;
        if (count > 0) {
            put_run(pen, at - 1, 0, count);
        } else if (code == END_OF_IMAGE) {
            return true;
        } else if (code == END_OF_ROW) {
            *pen = (Pen){pen->image, pen->bits, 0, pen->y + 1};
        } else if (code == JUMP && end - at >= 2) {
            pen->x += *at++;
            pen->y += *at++;
        } else if ((size_t)(end - at) >= plain_size) {
            put_run(pen, at, 1, code);
            at += plain_size;
        } else {
            return false;
        }
    }
    return pen->y >= pen->image->height;
}

// The palette lies between the headers and the pixels, each entry as blue, green, red and a spare byte.
static void read_palette(ImageDecoder *decoder, const BmpHeader *header) {
    decoder->coding.palette = allocate(CODING_PALETTE_SIZE * sizeof *decoder->coding.palette);
    size_t at = (size_t)INFO_START + header->info_size;
    for (size_t entry = 0; entry <= UINT8_MAX && at + 4 <= header->pixels_start; entry++, at += 4)
        for (size_t channel = 0; channel < 3; channel++)
            decoder->coding.palette[entry][channel] = decoder->file->bytes[at + 2 - channel];
}

static void read_run_lengths(ImageDecoder *decoder, const BmpHeader *header) {
    const ImageFile *file = decoder->file;
    Image *image = decoder->image;
    image->width = (uint32_t)MAX(header->width, 0);
    image->height = (uint32_t)MAX(header->height, 0);
    image->bands = 1;
    if (header->pixels_start > file->size) {
        decoder_fail(decoder, ENDS_EARLY);
        return;
    }
    if (file->band == 0)
        read_palette(decoder, header);
    if (!decoder_begin_samples(decoder))
        return;
    memset(image->samples, 0, image_pixels(image));
    Pen pen = {image, header->compression == COMPRESSION_RLE8 ? 8 : 4};
    if (!put_runs(&pen, file->bytes + header->pixels_start, file->bytes + file->size))
        decoder_fail(decoder, ENDS_EARLY);
}

// stb would take the missing rows for black.
static bool is_cut_short(const BmpHeader *header, const Image *image, size_t size) {
    size_t row_size = ((size_t)image->width * header->bits + 31) / 32 * 4;
    return header->info_size >= SHORT_INFO_SIZE && header->pixels_start + row_size * image->height > size;
}

static void read_plain(ImageDecoder *decoder, const BmpHeader *header) {
    const ImageFile *file = decoder->file;
    Image *image = decoder->image;
    int width, height, channels, size = (int)MIN(file->size, INT_MAX);
    if (!stbi_info_from_memory(file->bytes, size, &width, &height, &channels) || width < 0) {
        decoder_fail(decoder, "is a kind of BMP that cannot be read; save it as PNG");
        return;
    }
    image->width = (uint32_t)width;
    image->height = (uint32_t)labs(height); // negative if the top row comes first
    image->bands = 3;
    decoder->has_alpha_band = channels == 4;
    if (is_cut_short(header, image, file->size))
        decoder_fail(decoder, ENDS_EARLY);
    if (decoder->why[0] || !decoder_begin_samples(decoder))
        return;
    uint8_t *pixels =
        stbi_load_from_memory(file->bytes, size, &width, &height, NULL, (int)decoder_pixel_size(decoder));
    if (pixels && (uint32_t)width == image->width && (uint32_t)height == image->height)
        memcpy(image->samples, pixels, image_pixels(image) * decoder_pixel_size(decoder));
    else
        decoder_fail(decoder, "is a BMP that cannot be read: it is damaged");
    stbi_image_free(pixels);
}

void decode_bmp(ImageDecoder *decoder) {
    BmpHeader header = {0};
    memcpy(&header, decoder->file->bytes, MIN(decoder->file->size, sizeof header));
    bool has_runs = header.compression == COMPRESSION_RLE8 || header.compression == COMPRESSION_RLE4;
    if (header.info_size >= SHORT_INFO_SIZE && has_runs)
        read_run_lengths(decoder, &header);
    else
        read_plain(decoder, &header);
}
