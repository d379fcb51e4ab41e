// The 2D rasteriser on seeded random shapes, against plain ways of finding how much of each pixel they cover.
#include "engine/draw/paint.h"
#include "kernels/math/random.h"
#include "tests/unit/support.h"

#include <stdlib.h>

enum {
    WIDTH = 608, // a whole number of tiles, and wide enough for a line to be cut into strips
    HEIGHT = 45,
    SCANLINES = 64, // through each pixel
    MOST_CORNERS = 300,
    TRIALS = 60,
};

static const Viewport in_pixels = {WIDTH, HEIGHT, 0, 0, 1, true};

static double draw_between(uint64_t *draws, double low, double high) {
    return math_mix(low, high, random_unit(21, (*draws)++));
}

static Picture paint_layer(Context *context, Layer layer) {
    Drawing drawing = {in_pixels};
    drawing_add(&drawing, layer);
    Picture picture = paint_drawing(context, &drawing);
    assert_true(context_ok(context));
    return picture;
}

static double share_at(const Picture *picture, int x, int y) {
    return picture->pixels[4 * ((size_t)y * picture->width + x) + 3] / 255.0;
}

// A ring that does not cross itself, of any size from under a pixel to far more than the picture.
static uint32_t draw_star(uint64_t *draws, double *points) {
    uint32_t count = (uint32_t)exp(draw_between(draws, log(4), log(MOST_CORNERS)));
    double x = draw_between(draws, -5, WIDTH + 5), y = draw_between(draws, -5, HEIGHT + 5);
    double across = exp(draw_between(draws, -1, 8)), down = exp(draw_between(draws, -1, 5));
    double turn = draw_between(draws, 0, 1) < 0.5 ? MATH_TAU : -MATH_TAU;
    for (size_t i = 0; i < count; i++) {
        double angle = turn * ((double)i + draw_between(draws, 0, 0.9)) / count;
        double reach = draw_between(draws, 0.3, 1);
        points[2 * i] = x + across * reach * cos(angle);
        points[2 * i + 1] = y + down * reach * sin(angle);
    }
    return count;
}

static int compare_places(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Adds what of a level line is inside the ring to each pixel of a row.
static void add_scanline(const double *points, size_t count, double y, double shares[WIDTH]) {
    double crossings[MOST_CORNERS];
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const double *from = points + 2 * i, *to = points + 2 * ((i + 1) % count);
        if ((from[1] < y) != (to[1] < y))
            crossings[found++] = math_mix(from[0], to[0], (y - from[1]) / (to[1] - from[1]));
    }
    qsort(crossings, found, sizeof *crossings, compare_places);
    for (size_t i = 0; i + 1 < found; i += 2)
        for (int x = (int)CLAMP(crossings[i], 0, WIDTH); x < MIN(crossings[i + 1], WIDTH); x++)
            shares[x] += (MIN(crossings[i + 1], x + 1) - MAX(crossings[i], x)) / SCANLINES;
}

static void areas_cover_what_scanlines_find_inside_them(void **state) {
    uint64_t draws = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double points[2 * MOST_CORNERS];
        uint32_t count = draw_star(&draws, points);
        Context context;
        context_open(&context, backend_cpu(), 1 + trial % 3);
        Picture picture = paint_layer(
            &context, (Layer){{"", .fill = 0xff}, SHAPE_AREA, .shapes = {1, points, .ring_size = count}});
        for (int y = 0; y < HEIGHT; y++) {
            double shares[WIDTH] = {0};
            for (int line = 0; line < SCANLINES; line++)
                add_scanline(points, count, y + (line + 0.5) / SCANLINES, shares);
            for (int x = 0; x < WIDTH; x++)
                if (fabs(share_at(&picture, x, y) - shares[x]) > 4.0 / SCANLINES)
                    fail_msg("trial %d has %g at (%d, %d) for %g", trial, share_at(&picture, x, y), x, y,
                             shares[x]);
        }
        context_close(&context);
    }
}

static double distance_to_line(const double *points, size_t count, double x, double y) {
    double least = INFINITY;
    for (const double *from = points; from + 2 < points + 2 * count; from += 2) {
        double across = from[2] - from[0], down = from[3] - from[1];
        double share = ((x - from[0]) * across + (y - from[1]) * down) / (across * across + down * down);
        share = CLAMP(share, 0.0, 1.0);
        double gap_x = from[0] + share * across - x, gap_y = from[1] + share * down - y;
        least = MIN(least, gap_x * gap_x + gap_y * gap_y);
    }
    return sqrt(least);
}

static void strokes_fade_over_the_pixel_at_their_rim(void **state) {
    uint64_t draws = 1000000;
    for (int trial = 0; trial < TRIALS; trial++) {
        double points[2 * MOST_CORNERS], width = exp(draw_between(&draws, 0, trial % 4 ? 2 : 6));
        uint32_t count = draw_star(&draws, points);
        Context context;
        context_open(&context, backend_cpu(), 1 + trial % 3);
        Picture picture = paint_layer(&context, (Layer){{"", .stroke = 0xff, .width = width},
                                                        SHAPE_LINE,
                                                        .shapes = {1, points, .ring_size = count}});
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            int x = i % WIDTH, y = i / WIDTH;
            double inside = width / 2 + 0.5 - distance_to_line(points, count, x + 0.5, y + 0.5);
            assert_float_equal(share_at(&picture, x, y), CLAMP(inside, 0.0, 1.0), 0.6 / 255);
        }
        context_close(&context);
    }
}

// More shapes than one batch holds, each a small part of a pixel, in two colours that take turns.
static void specks_add_up_to_their_area(void **state) {
    const uint32_t per_pixel = 80, count = WIDTH * HEIGHT * per_pixel;
    const double speck_height = 0.25;
    Context context;
    context_open(&context, backend_cpu(), 2);
    double *points = CONTEXT_NEW(&context, double, 6 * (size_t)count);
    for (size_t i = 0; i < count; i++) {
        size_t row = i / per_pixel / WIDTH;
        double left = (double)(i % (per_pixel * WIDTH)) / per_pixel, top = (double)row + 0.5;
        double corners[] = {left, top, left + 1.0 / per_pixel, top, left, top + speck_height};
        memcpy(points + 6 * i, corners, sizeof corners);
    }
    Picture picture = paint_layer(&context, (Layer){{""},
                                                    SHAPE_AREA,
                                                    .shapes = {count, points, .ring_size = 3},
                                                    .palette = (Color[]){0, 0xff},
                                                    .palette_size = 2});
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        assert_float_equal(share_at(&picture, i % WIDTH, i / WIDTH), speck_height / 4, 1.5 / 255);
    context_close(&context);
}

// More corners than one batch holds.
static void a_ring_of_very_many_corners_covers_its_area(void **state) {
    const uint32_t count = 300000;
    Context context;
    context_open(&context, backend_cpu(), 2);
    double *points = CONTEXT_NEW(&context, double, 2 * (size_t)count), sum = 0;
    for (size_t i = 0; i < count; i++) {
        points[2 * i] = 300 + 250 * cos(MATH_TAU * (double)i / count);
        points[2 * i + 1] = 22 + 20 * sin(MATH_TAU * (double)i / count);
    }
    Picture picture = paint_layer(
        &context, (Layer){{"", .fill = 0xff}, SHAPE_AREA, .shapes = {1, points, .ring_size = count}});
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        sum += share_at(&picture, i % WIDTH, i / WIDTH);
    assert_float_equal(sum, MATH_PI * 250 * 20, 1);
    context_close(&context);
}

static void translucent_paint_mixes_by_the_over_rule(void **state) {
    const double whole[] = {0, 0, 1, 0, 1, 1, 0, 1};
    for (uint64_t trial = 0; trial < 500; trial++) {
        Color under = (Color)random_hash(5, trial) | (trial % 2 ? 0xff : 0x40);
        Color over = (Color)random_hash(6, trial);
        Drawing drawing = {{1, 1, 0, 0, 1, true, under}};
        drawing_add_points(&drawing, (LayerStyle){"", .fill = over}, SHAPE_AREA, whole, 4);
        Context context;
        context_open(&context, backend_cpu(), 1);
        const uint8_t *pixel = paint_drawing(&context, &drawing).pixels;
        double top = color_channel(over, 3), below = color_channel(under, 3) * (1 - top / 255);
        assert_float_equal(pixel[3], top + below, 0.51);
        for (int channel = 0; channel < 3; channel++) {
            double sum = color_channel(over, channel) * top + color_channel(under, channel) * below;
            assert_float_equal(pixel[channel], sum / (top + below), (trial % 2 ? 0.51 : 2));
        }
        context_close(&context);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(areas_cover_what_scanlines_find_inside_them),
        cmocka_unit_test(strokes_fade_over_the_pixel_at_their_rim),
        cmocka_unit_test(specks_add_up_to_their_area),
        cmocka_unit_test(a_ring_of_very_many_corners_covers_its_area),
        cmocka_unit_test(translucent_paint_mixes_by_the_over_rule),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
