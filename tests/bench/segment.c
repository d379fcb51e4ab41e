// The inputs are one Landsat scene, mirrored and tiled, so that every size has the detail of a real image.
#include "tests/bench/bench.h"

#include "api/formats/image/image_read.h"
#include "api/formats/picture_formats.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>

#define SEGMENT(params) "{\"type\": \"segment\", \"params\": {\"image\": {\"path\": \"input\"}" params "}}"
#define TILED(side)                                                                                          \
    .make_input = make_tiled, .argument = &(const int) {                                                     \
        side                                                                                                 \
    }

#define PART(number) "{\"path\": \"part/" #number "\"}"
#define TWO_PARTS(one, other) PART(one) ", " PART(other)
#define TEN_BANDS(params)                                                                                    \
    "{\"type\": \"segment\", \"params\": {\"image\": [" TWO_PARTS(0, 1) ", " TWO_PARTS(2, 3) ", " TWO_PARTS( \
        4, 5) ", " TWO_PARTS(6, 7) ", " TWO_PARTS(8, 9) "]" params "}}"
#define SCALES ", \"scales\": [30, 60, 120]"
#define SENTINEL_SIDE 10980
#define SENTINEL_MEMORY 8e9 // on the card, and on the host

static uint8_t scene[1 << 20];
static size_t scene_size;

static size_t mirrored(size_t place, size_t size) {
    place %= 2 * size;
    return place < size ? place : 2 * size - 1 - place;
}

static void make_tiled(Sink *sink, const void *argument) {
    int side = *(const int *)argument;
    Picture picture = {side, side, context_alloc_filled(sink->context, (size_t)side * side, 4, 0xff)};
    Image image;
    if (!image_read(sink->context, &(ImageFile){scene, scene_size, "image"}, &image))
        return;
    uint8_t *out = picture.pixels;
    for (size_t y = 0; y < (size_t)side; y++) {
        for (size_t x = 0; x < (size_t)side; x++, out += 4) {
            size_t pixel = mirrored(y, image.height) * image.width + mirrored(x, image.width);
            memcpy(out, (const uint8_t *)image.samples + 3 * pixel, 3);
        }
    }
    png_write_picture(sink, &picture);
}

static void write_bytes(png_structp png, png_bytep bytes, size_t size) {
    sink_write(png_get_io_ptr(png), bytes, size);
}

static void flush_nothing(png_structp png) {
}

// Each band is another mixture of red, green and blue, in 16 bits. It is a PNG, which a build without GDAL
// reads too, and is not compressed, so that the input is as large as it can be.
static void make_band(Sink *sink, const void *argument, int band) {
    Image image;
    png_byte row[2 * SENTINEL_SIDE];
    if (!image_read(sink->context, &(ImageFile){scene, scene_size, "image"}, &image))
        return;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, sink, write_bytes, flush_nothing);
    png_set_compression_level(png, 0);
    png_set_filter(png, 0, PNG_FILTER_NONE);
    png_set_IHDR(png, info, SENTINEL_SIDE, SENTINEL_SIDE, 16, PNG_COLOR_TYPE_GRAY, 0, 0, 0);
    png_write_info(png, info);
    size_t main_channel = (size_t)band % 3, next_channel = (main_channel + 1) % 3;
    unsigned next_share = 1 + 20 * (unsigned)band, main_share = 257 - next_share;
    for (size_t y = 0; y < SENTINEL_SIDE; y++) {
        const uint8_t *colors = (const uint8_t *)image.samples + 3 * mirrored(y, image.height) * image.width;
        for (size_t x = 0; x < SENTINEL_SIDE; x++) {
            const uint8_t *color = colors + 3 * mirrored(x, image.width);
            png_save_uint_16(row + 2 * x,
                             main_share * color[main_channel] + next_share * color[next_channel]);
        }
        png_write_row(png, row);
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
}

// The last run is on the GPU only with --no-cpu.
static bool judge_memory(const Run *run) {
    double device = (double)run->computing.device_peak;
    double host =
        (double)(request_input_bytes(run->request) + run->loading.host_peak + run->computing.host_peak);
    bool is_met = device < SENTINEL_MEMORY && host < SENTINEL_MEMORY;
    printf("  memory with the input: host %.0f MB, device %.0f MB%s\n", host / 1e6, device / 1e6,
           device == 0 ? ""
           : is_met    ? "; target 8 GB: met"
                       : "; target 8 GB: MISSED");
    return device == 0 || is_met;
}

// It merges by another criterion, so there is no answer to compare.
static const Peer felzenszwalb = {
    "felzenszwalb",
    PYTHON_PEER("skimage", "import PIL.Image; from skimage.segmentation import felzenszwalb\n"
                           "image = numpy.array(PIL.Image.open(sys.stdin.buffer)); began = clock()\n"
                           "felzenszwalb(image, scale=100, sigma=0, min_size=1)\n"
                           "print(json.dumps(dict(ms=clock() - began)))")};

static const BenchCase cases[] = {
    {"segment small 32 x 32", SEGMENT(""), TILED(32)},
    {"segment small 64 x 64", SEGMENT(""), TILED(64)},
    {"segment small 128 x 128", SEGMENT(""), TILED(128)},
    {"segment 0.4 MP", SEGMENT(""), .formats = "png", TILED(648), .peers = {&felzenszwalb}},
    {"segment 4 MP default", SEGMENT(""), 30,
     "json png png?borders=true svg geojson gpkg gpkg?simplify=1.5 fgb csv npy tiff", TILED(2048),
     .peers = {&felzenszwalb}, .tenth = "segment 0.4 MP"},
    {"segment 4 MP best", SEGMENT(", \"heuristic\": \"best\""), TILED(2048)},
    {"segment 4 MP extent", SEGMENT(", \"shape_measure\": \"extent\", \"min_size\": 200"), TILED(2048)},
    {"segment 4 MP scale 1000", SEGMENT(", \"scale\": 1000"), TILED(2048)},
    {"segment 4 MP three scales", SEGMENT(SCALES), TILED(2048)},
    {"segment 4 MP tiles of 512", SEGMENT(", \"tile_size\": 512"), TILED(2048)},
    {"segment 64 MP", SEGMENT(""), 1200, "png tiff", TILED(8192)},
    {"segment 121 MP ten bands", TEN_BANDS(""), 2000, .judge = judge_memory, .make_part = make_band},
    {"segment 121 MP three scales", TEN_BANDS(SCALES), .judge = judge_memory, .make_part = make_band},
    {0},
};

int main(int count, char **arguments) {
    const char *shared = getenv("SPRAWL_SHARED");
    char path[4096];
    snprintf(path, sizeof path, "%s/images/olinda_rgb.png", shared ? shared : "../shared");
    FILE *file = fopen(path, "rbe");
    if (!file) {
        printf("segment\n  skipped: there is no %s\n", path);
        return 0;
    }
    scene_size = fread(scene, 1, sizeof scene, file);
    fclose(file);
    return bench_main(count, arguments, cases);
}
