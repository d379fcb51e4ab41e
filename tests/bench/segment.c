// The inputs are one Landsat scene, mirrored and tiled, so that every size has the detail of a real image.
#include "tests/bench/bench.h"

#include "api/formats/image/image_read.h"
#include "api/formats/picture_formats.h"

#include <stdio.h>
#include <stdlib.h>

#define SEGMENT(params) "{\"type\": \"segment\", \"params\": {\"image\": {\"path\": \"input\"}" params "}}"
#define TILED(side)                                                                                          \
    .make_input = make_tiled, .argument = &(const int) {                                                     \
        side                                                                                                 \
    }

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
    {"segment 4 MP default", SEGMENT(""), 30, "json png png?borders=true svg geojson npy tiff", TILED(2048),
     .peers = {&felzenszwalb}, .tenth = "segment 0.4 MP"},
    {"segment 4 MP best", SEGMENT(", \"heuristic\": \"best\""), TILED(2048)},
    {"segment 4 MP extent", SEGMENT(", \"shape_measure\": \"extent\", \"min_size\": 200"), TILED(2048)},
    {"segment 4 MP scale 1000", SEGMENT(", \"scale\": 1000"), TILED(2048)},
    {"segment 64 MP", SEGMENT(""), 1200, "png tiff", TILED(8192)},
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
