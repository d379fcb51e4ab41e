// libpng compresses on one thread, which would be most of the wait for a picture. So the rows are
// deflated in strips on all threads and joined into one stream, and libpng only frames the chunks.
// The strips' size depends on the picture alone, and so do the bytes.
#include "api/formats/png.h"

#include "kernels/math.h"

#include <png.h>
#include <zlib.h>

enum {
    STRIP_BYTES = 256 * 1024,
    STRIPS_AT_ONCE = 32,
    LEVEL = 2,
    RAW_DEFLATE = -15, // zlib's window bits for a stream with no header
    MEMORY_LEVEL = 8,
};

typedef struct {
    uint8_t *plain, *packed;
    size_t plain_size, packed_size; // packed_size is 0 if zlib failed
    uLong checksum;
} Strip;

typedef struct {
    const Picture *picture;
    size_t channels, strip_rows, packed_room;
    size_t first_row; // of the strips in hand
    Strip strips[STRIPS_AT_ONCE];
} Encoder;

static bool is_opaque(const Picture *picture) {
    uint8_t alpha = 0xff;
    for (size_t i = 0; i < (size_t)picture->width * picture->height; i++)
        alpha &= picture->pixels[4 * i + 3];
    return alpha == 0xff;
}

// Each row goes in as differences from the pixel on its left, which suits flat and shaded areas alike.
static uint8_t *filter_row(const Encoder *encoder, size_t row, uint8_t *out) {
    static const uint8_t nothing[4];
    const uint8_t *left = nothing, *pixel = encoder->picture->pixels + 4 * row * encoder->picture->width;
    *out++ = PNG_FILTER_VALUE_SUB;
    for (int x = 0; x < encoder->picture->width; x++, left = pixel, pixel += 4)
        for (size_t channel = 0; channel < encoder->channels; channel++)
            *out++ = (uint8_t)(pixel[channel] - left[channel]);
    return out;
}

static void pack_strip(void *state, size_t index, int thread) {
    Encoder *encoder = state;
    Strip *strip = &encoder->strips[index];
    size_t height = (size_t)encoder->picture->height, row = encoder->first_row + index * encoder->strip_rows;
    size_t end_row = MIN(row + encoder->strip_rows, height);
    uint8_t *end = strip->plain;
    for (; row < end_row; row++)
        end = filter_row(encoder, row, end);
    strip->plain_size = (size_t)(end - strip->plain);
    strip->checksum = adler32(1, strip->plain, (uInt)strip->plain_size);
    strip->packed_size = 0;
    z_stream stream = {.next_in = strip->plain,
                       .avail_in = (uInt)strip->plain_size,
                       .next_out = strip->packed,
                       .avail_out = (uInt)encoder->packed_room};
    if (deflateInit2(&stream, LEVEL, Z_DEFLATED, RAW_DEFLATE, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        return;
    if (deflate(&stream, end_row == height ? Z_FINISH : Z_SYNC_FLUSH) >= Z_OK && stream.avail_out > 0)
        strip->packed_size = stream.total_out;
    deflateEnd(&stream);
}

static void write_pixels(png_structp png, Context *context, Encoder *encoder) {
    const png_byte name[] = "IDAT", zlib_header[] = {0x78, 0x5e};
    png_write_chunk(png, name, zlib_header, sizeof zlib_header);
    uLong checksum = 1;
    size_t height = (size_t)encoder->picture->height;
    for (; encoder->first_row < height; encoder->first_row += STRIPS_AT_ONCE * encoder->strip_rows) {
        size_t count = MIN(STRIPS_AT_ONCE, (height - encoder->first_row - 1) / encoder->strip_rows + 1);
        context_parallel(context, count, pack_strip, encoder);
        for (const Strip *strip = encoder->strips; strip < encoder->strips + count; strip++) {
            if (!context_ok(context) || strip->packed_size == 0)
                png_error(png, "cannot compress");
            png_write_chunk(png, name, strip->packed, strip->packed_size);
            checksum = adler32_combine(checksum, strip->checksum, (z_off_t)strip->plain_size);
        }
    }
    png_byte trailer[4];
    png_save_uint_32(trailer, (png_uint_32)checksum);
    png_write_chunk(png, name, trailer, sizeof trailer);
}

static void open_encoder(Context *context, const Picture *picture, Encoder *encoder) {
    *encoder = (Encoder){.picture = picture, .channels = is_opaque(picture) ? 3 : 4};
    size_t row_size = 1 + encoder->channels * picture->width;
    encoder->strip_rows = STRIP_BYTES / row_size + 1;
    size_t plain_room = encoder->strip_rows * row_size;
    encoder->packed_room = compressBound(plain_room) + 64;
    for (size_t i = 0; i < STRIPS_AT_ONCE && i * encoder->strip_rows < (size_t)picture->height; i++) {
        encoder->strips[i].plain = CONTEXT_NEW_HOST(context, uint8_t, plain_room);
        encoder->strips[i].packed = CONTEXT_NEW_HOST(context, uint8_t, encoder->packed_room);
    }
}

static void on_bytes(png_structp png, png_bytep bytes, size_t size) {
    sink_write(png_get_io_ptr(png), bytes, size);
}

static void on_error(png_structp png, png_const_charp message) {
    context_fail(png_get_error_ptr(png), STATUS_INTERNAL, "cannot write the PNG: %s", message);
    png_longjmp(png, 1);
}

static void write_file(png_structp png, png_infop info, Sink *sink, Encoder *encoder) {
    if (setjmp(png_jmpbuf(png)))
        return;
    png_set_write_fn(png, sink, on_bytes, NULL);
    png_set_IHDR(png, info, (png_uint_32)encoder->picture->width, (png_uint_32)encoder->picture->height, 8,
                 encoder->channels == 3 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    write_pixels(png, sink->context, encoder);
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
}

void png_write_picture(Sink *sink, const Picture *picture) {
    Context *context = sink->context;
    if (!context_ok(context))
        return;
    uint64_t mark = context_mark(context);
    Encoder encoder;
    open_encoder(context, picture, &encoder);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, context, on_error, NULL);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    if (info)
        write_file(png, info, sink, &encoder);
    else
        context_fail(context, STATUS_OUT_OF_MEMORY, "the host is out of memory");
    png_destroy_write_struct(&png, &info);
    context_release(context, mark);
}
