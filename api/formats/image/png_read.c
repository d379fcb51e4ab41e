// Reads PNG's samples as they are stored. libpng's simplified interface would correct their gamma, which
// would spoil a map whose samples are heights or densities.
#include "api/formats/image/image_decoder.h"

#include <png.h>
#include <string.h>

static void on_error(png_structp png, png_const_charp message) {
    decoder_fail(png_get_error_ptr(png), "is a damaged PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
}

static void on_read(png_structp png, png_bytep to, size_t size) {
    ImageDecoder *decoder = png_get_io_ptr(png);
    if (size > decoder->file->size - decoder->offset)
        png_error(png, "the file ends early");
    memcpy(to, decoder->file->bytes + decoder->offset, size);
    decoder->offset += size;
}

static void describe(png_structp png, png_infop info, ImageDecoder *decoder) {
    Image *image = decoder->image;
    int color = png_get_color_type(png, info);
    image->width = png_get_image_width(png, info);
    image->height = png_get_image_height(png, info);
    image->bands = color & PNG_COLOR_MASK_COLOR ? 3 : 1;
    image->type = png_get_bit_depth(png, info) == 16 ? SAMPLE_U16 : SAMPLE_U8;
    decoder->has_alpha_band = color & PNG_COLOR_MASK_ALPHA || png_get_valid(png, info, PNG_INFO_tRNS);
}

static void read_rows(png_structp png, png_infop info, ImageDecoder *decoder) {
    png_set_expand(png);
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        png_set_swap(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    size_t row_size = decoder->image->width * decoder_pixel_size(decoder);
    if (png_get_rowbytes(png, info) != row_size)
        png_error(png, "its rows are not the size that its header gives");
    for (int pass = 0; pass < passes; pass++)
        for (size_t row = 0; row < decoder->image->height && context_ok(decoder->context); row++)
            png_read_row(png, (png_bytep)decoder->image->samples + row * row_size, NULL);
}

static void read_file(png_structp png, png_infop info, ImageDecoder *decoder) {
    if (setjmp(png_jmpbuf(png)))
        return;
    png_set_read_fn(png, decoder, on_read);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); // text and profiles can be huge
    png_read_info(png, info);
    describe(png, info, decoder);
    if (decoder_begin_samples(decoder))
        read_rows(png, info, decoder);
}

void decode_png(ImageDecoder *decoder) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, decoder, on_error, on_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    if (info)
        read_file(png, info, decoder);
    else
        decoder_fail(decoder, "cannot be read: the host is out of memory");
    png_destroy_read_struct(&png, &info, NULL);
}
