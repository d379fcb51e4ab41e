// Writes a picture as PNG. An opaque one is stored without its alpha.
//
// libpng compresses on one thread, which would be most of the wait for a picture. So the rows are cut into
// strips, and all threads make those into finished chunks, whose data join into one deflate stream. The size
// of a strip depends on the picture alone, so the number of threads cannot change the bytes.
#include "api/formats/picture_formats.h"

#include "kernels/math/math.h"

#include <zlib.h>

enum {
    // Enough strips to keep many cores busy to the end, unless that would make them too short to compress
    // well.
    STRIPS_AT_ONCE = 64,
    LEAST_STRIP_BYTES = 48 * 1024,
    MOST_STRIP_BYTES = 128 * 1024,

    PRIMER_BYTES = 8 * 1024, // of the rows above a strip, which it may repeat as if there were no cut

    LEVEL = 2,
    RAW_DEFLATE = -15, // zlib's window bits for a stream with no header
    MEMORY_LEVEL = 8,
    FLUSH_ROOM = 64, // beyond zlib's bound, for the marker that ends a strip

    CHUNK_HEAD = 8, // its length and its name
    CHUNK_TAIL = 4, // its CRC
    COLOR_TYPE_GREY = 0,
    COLOR_TYPE_RGB = 2,
    COLOR_TYPE_RGBA = 6,
    FILTER_NONE = 0,
    FILTER_SUB = 1,
};

typedef struct {
    size_t plain_size, chunk_size; // chunk_size is 0 if zlib failed
    uLong checksum;
} PngStrip;

typedef struct {
    const Picture *picture;
    atomic_bool has_alpha;
    size_t strip_rows, primer_rows, plain_room, chunk_room;
    uint8_t *plain;   // room for each thread
    uint8_t *chunks;  // room for each of the strips that are being compressed
    size_t first_row; // of those
    PngStrip strips[STRIPS_AT_ONCE];
} PngEncoder;

static void store_word(uint8_t *out, uint32_t word) {
    for (int i = 0; i < 4; i++)
        out[i] = (uint8_t)(word >> (24 - 8 * i));
}

// Puts the head and the tail round data that is already in its place, and returns the whole size.
static size_t frame_chunk(uint8_t *chunk, const char name[4], size_t size) {
    store_word(chunk, (uint32_t)size);
    memcpy(chunk + 4, name, 4);
    store_word(chunk + CHUNK_HEAD + size, (uint32_t)crc32(0, chunk + 4, (uInt)(4 + size)));
    return CHUNK_HEAD + size + CHUNK_TAIL;
}

static void write_small_chunk(Sink *sink, const char name[4], const void *data, size_t size) {
    uint8_t *chunk = (uint8_t *)sink_reserve(sink, CHUNK_HEAD + size + CHUNK_TAIL);
    memcpy(chunk + CHUNK_HEAD, data, size);
    sink_commit(sink, (char *)chunk + frame_chunk(chunk, name, size));
}

static void look_for_alpha(void *state, size_t part, int thread) {
    PngEncoder *encoder = state;
    if (encoder->has_alpha)
        return;
    size_t count = (size_t)encoder->picture->width * encoder->picture->height;
    size_t begin = count * part / STRIPS_AT_ONCE, end = count * (part + 1) / STRIPS_AT_ONCE;
    const uint8_t *pixels = encoder->picture->pixels;
    uint32_t common = UINT32_MAX;
#pragma omp simd reduction(& : common)
    for (size_t i = begin; i < end; i++) {
        uint32_t pixel;
        memcpy(&pixel, pixels + 4 * i, sizeof pixel);
        common &= pixel;
    }
    if (((const uint8_t *)&common)[3] != 0xff)
        encoder->has_alpha = true;
}

// Subtracts four bytes from four others, with no borrowing between them.
static uint32_t subtract_bytes(uint32_t from, uint32_t taken) {
    const uint32_t top_bits = 0x80808080;
    return ((from | top_bits) - (taken & ~top_bits)) ^ ((from ^ ~taken) & top_bits);
}

// With FILTER_SUB each pixel is stored as its difference from the one on its left, which suits shading. A map
// repeats a few colours, and is about a fifth smaller and quicker to compress as it is.
// This writes up to three bytes past the end that it returns.
static uint8_t *filter_row(const uint8_t *pixels, size_t width, size_t pixel_size, uint8_t filter,
                           uint8_t *out) {
    uint32_t left = 0, pixel;
    *out++ = filter;
    for (size_t x = 0; x < width; x++, left = pixel, out += pixel_size) {
        memcpy(&pixel, pixels + 4 * x, sizeof pixel);
        pixel = pixel_size == 2 ? __builtin_bswap16((uint16_t)pixel) : pixel; // PNG has the high byte first
        uint32_t stored = filter == FILTER_SUB ? subtract_bytes(pixel, left) : pixel;
        memcpy(out, &stored, sizeof stored);
    }
    return out;
}

static size_t pixel_size_of(const PngEncoder *encoder) {
    PixelKind kind = encoder->picture->kind;
    return kind == PIXELS_GREY8 ? 1 : kind == PIXELS_GREY16 ? 2 : encoder->has_alpha ? 4 : 3;
}

static uint8_t *filter_rows(const PngEncoder *encoder, size_t row, size_t end_row, uint8_t *out) {
    size_t width = (size_t)encoder->picture->width;
    uint8_t filter = encoder->picture->has_flat_colors ? FILTER_NONE : FILTER_SUB;
    for (; row < end_row; row++)
        out = filter_row(encoder->picture->pixels + 4 * row * width, width, pixel_size_of(encoder), filter,
                         out);
    return out;
}

static void pack_strip(void *state, size_t index, int thread) {
    PngEncoder *encoder = state;
    size_t height = (size_t)encoder->picture->height, row = encoder->first_row + index * encoder->strip_rows;
    size_t end_row = MIN(row + encoder->strip_rows, height);
    uint8_t *primer = encoder->plain + thread * encoder->plain_room;
    uint8_t *plain = filter_rows(encoder, row - MIN(row, encoder->primer_rows), row, primer);
    uint8_t *end = filter_rows(encoder, row, end_row, plain);
    PngStrip *strip = &encoder->strips[index];
    *strip = (PngStrip){(size_t)(end - plain), 0, adler32(1, plain, (uInt)(end - plain))};

    uint8_t *chunk = encoder->chunks + index * encoder->chunk_room;
    z_stream stream = {.next_in = plain,
                       .avail_in = (uInt)strip->plain_size,
                       .next_out = chunk + CHUNK_HEAD,
                       .avail_out = (uInt)(encoder->chunk_room - CHUNK_HEAD - CHUNK_TAIL)};
    if (deflateInit2(&stream, LEVEL, Z_DEFLATED, RAW_DEFLATE, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        return;
    deflateSetDictionary(&stream, primer, (uInt)(plain - primer));
    if (deflate(&stream, end_row == height ? Z_FINISH : Z_SYNC_FLUSH) >= Z_OK && stream.avail_out > 0)
        strip->chunk_size = frame_chunk(chunk, "IDAT", stream.total_out);
    deflateEnd(&stream);
}

static size_t strips_from(const PngEncoder *encoder, size_t row) {
    return MIN(STRIPS_AT_ONCE, (encoder->picture->height - row - 1) / encoder->strip_rows + 1);
}

static void write_pixels(Sink *sink, PngEncoder *encoder) {
    const uint8_t zlib_header[] = {0x78, 0x5e};
    write_small_chunk(sink, "IDAT", zlib_header, sizeof zlib_header);
    uLong checksum = 1;
    size_t height = (size_t)encoder->picture->height;
    for (; encoder->first_row < height; encoder->first_row += STRIPS_AT_ONCE * encoder->strip_rows) {
        size_t count = strips_from(encoder, encoder->first_row);
        context_parallel(sink->context, count, pack_strip, encoder);
        for (size_t i = 0; i < count && sink_ok(sink); i++) {
            const PngStrip *strip = &encoder->strips[i];
            if (strip->chunk_size == 0)
                context_fail(sink->context, STATUS_OUT_OF_MEMORY, "the host is out of memory");
            sink_write(sink, encoder->chunks + i * encoder->chunk_room, strip->chunk_size);
            checksum = adler32_combine(checksum, strip->checksum, (z_off_t)strip->plain_size);
        }
    }
    uint8_t trailer[4];
    store_word(trailer, (uint32_t)checksum);
    write_small_chunk(sink, "IDAT", trailer, sizeof trailer);
}

static void write_header(Sink *sink, const PngEncoder *encoder) {
    // After the width and the height come the bits of a sample, the colour type, and three methods that are
    // 0.
    PixelKind kind = encoder->picture->kind;
    uint8_t header[13] = {[8] = kind == PIXELS_GREY16 ? 16 : 8,
                          kind != PIXELS_RGBA  ? COLOR_TYPE_GREY
                          : encoder->has_alpha ? COLOR_TYPE_RGBA
                                               : COLOR_TYPE_RGB};
    store_word(header, (uint32_t)encoder->picture->width);
    store_word(header + 4, (uint32_t)encoder->picture->height);
    sink_text(sink, "\x89PNG\r\n\x1a\n");
    write_small_chunk(sink, "IHDR", header, sizeof header);
}

static void plan_strips(Context *context, PngEncoder *encoder) {
    size_t row_size = 1 + pixel_size_of(encoder) * encoder->picture->width;
    size_t even_share = row_size * encoder->picture->height / STRIPS_AT_ONCE;
    encoder->strip_rows = CLAMP(even_share, LEAST_STRIP_BYTES, MOST_STRIP_BYTES) / row_size + 1;
    encoder->primer_rows = PRIMER_BYTES / row_size + 1;
    encoder->plain_room = (encoder->primer_rows + encoder->strip_rows) * row_size + 3;
    encoder->chunk_room =
        CHUNK_HEAD + compressBound(encoder->strip_rows * row_size) + FLUSH_ROOM + CHUNK_TAIL;
    size_t strips = strips_from(encoder, 0), threads = MIN((size_t)context_threads(context), strips);
    encoder->plain = context_alloc_host(context, threads, encoder->plain_room);
    encoder->chunks = context_alloc_host(context, strips, encoder->chunk_room);
}

void png_write_picture(Sink *sink, const Picture *picture) {
    Context *context = sink->context;
    if (!context_ok(context))
        return;
    uint64_t mark = context_mark(context);
    PngEncoder encoder = {picture};
    if (picture->kind == PIXELS_RGBA)
        context_parallel(context, STRIPS_AT_ONCE, look_for_alpha, &encoder);
    plan_strips(context, &encoder);
    write_header(sink, &encoder);
    write_pixels(sink, &encoder);
    write_small_chunk(sink, "IEND", "", 0);
    context_release(context, mark);
}
