// The 2D rasteriser and the contour tracer, against areas that are known.
#include "engine/draw/contour.h"
#include "engine/draw/paint.h"
#include "kernels/math/random.h"
#include "tests/unit/support.h"

#define SIDE 64

static Layer one_shape(LayerStyle style, ShapeKind kind, const double *points, uint32_t count) {
    return (Layer){style, kind, .shapes = {1, points, .ring_size = count}};
}

// The painted area in pixels, all of it and of the top half.
static double painted(Layer layer, double *top) {
    Context context;
    context_open(&context, backend_cpu(), 2);
    Drawing drawing = {viewport_fit((double[]){0, 0}, (double[]){SIDE, SIDE}, 0, 0, SIDE)};
    drawing_add(&drawing, layer);
    Picture picture = paint_drawing(&context, &drawing);
    assert_true(context_ok(&context));
    double sum = 0;
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        sum += picture.pixels[4 * i + 3] / 255.0;
        if (top && i + 1 == SIDE * SIDE / 2)
            *top = sum;
    }
    context_close(&context);
    return sum;
}

static const LayerStyle filled = {"filled", .fill = 0x102030ff};

static void an_area_covers_its_size_even_where_it_leaves_the_picture(void **state) {
    double inside[] = {3.3, 40.2, 50.7, 35.9, 20.1, 60.4}, top;
    assert_float_equal(painted(one_shape(filled, SHAPE_AREA, inside, 3), &top), 514.86, 0.3);
    assert_float_equal(top, 514.86, 0.3); // y is up
    double diagonal[] = {-1000, -1000, 1000, -1000, 1000, 1000};
    assert_float_equal(painted(one_shape(filled, SHAPE_AREA, diagonal, 3), NULL), SIDE * SIDE / 2.0, 0.3);
}

static void a_ring_inside_another_is_a_hole_either_way_round(void **state) {
    double rings[][16] = {{2, 2, 42, 2, 42, 42, 2, 42, 10.5, 10, 20.5, 10, 20.5, 20, 10.5, 20},
                          {2, 2, 42, 2, 42, 42, 2, 42, 10.5, 10, 10.5, 20, 20.5, 20, 20.5, 10}};
    for (int i = 0; i < 2; i++) {
        Shapes area = {1, rings[i], .ring_size = 4, .shape_starts = (uint32_t[]){0, 2}};
        assert_float_equal(painted((Layer){filled, SHAPE_AREA, .shapes = area}, NULL), 1500, 0.3);
    }
}

static void a_line_covers_its_length_and_round_ends_once(void **state) {
    double there_and_back[] = {10, 12, 40, 52, 10, 12};
    Layer layer =
        one_shape((LayerStyle){"line", .stroke = 0x000000ff, .width = 6}, SHAPE_LINE, there_and_back, 3);
    assert_float_equal(painted(layer, NULL), 50 * 6 + MATH_PI * 9, 2);
    layer.style.width = 0.25;
    assert_float_equal(painted(layer, NULL), 50 * 0.25, 0.5);
}

static void a_contour_bounds_the_field_above_its_level(void **state) {
    float values[33 * 33];
    for (int i = 0; i < 33 * 33; i++) { // a ring from radius 10 to 24
        int column = i % 33, row = i / 33;
        values[i] = (float)(7 - fabs(hypot(2 * column - 32, 2 * row - 32) - 17));
    }
    SampleGrid field = {values, 33, 33, 0, 0, 2, 2};
    Layer layer = {filled, SHAPE_CONTOUR, .contours = {field, .level_count = 1}};
    assert_float_equal(painted(layer, NULL), MATH_PI * (24 * 24 - 10 * 10), 5);
    for (int i = 0; i < 33 * 33; i++)
        values[i] = 1;
    assert_float_equal(painted(layer, NULL), SIDE * SIDE, 0.01);
}

// Noise has saddles, and reaches the grid's edge.
static void traced_rings_cover_what_the_squares_of_a_contour_do(void **state) {
    float values[25 * 25];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = (float)random_signed(3, i);
    SampleGrid field = {values, 25, 25, 1.3, 2.1, 2.4, 2.5};
    Context context;
    context_open(&context, backend_cpu(), 1);
    Layer rings = {filled, SHAPE_AREA, .shapes = contour_trace(&context, &field, 0.1F)};
    Layer squares = {filled, SHAPE_CONTOUR, .contours = {field, 1, 0.1F}};
    assert_true(painted(rings, NULL) > 1000);
    assert_float_equal(painted(rings, NULL), painted(squares, NULL), 0.1);
    context_close(&context);
}

static void areas_that_share_a_side_leave_no_seam(void **state) {
    double halves[] = {0, 0, 64, 0, 64, 64, 0, 0, 64, 64, 0, 64};
    Layer layer = {filled, SHAPE_AREA, .shapes = {2, halves, .ring_size = 3}};
    assert_float_equal(painted(layer, NULL), SIDE * SIDE, 0.001);
}

static void text_grows_with_its_size(void **state) {
    Label label = {"Bog", {32, 32}, {33, 32}};
    Layer layer = {{"text", .fill = 0x000000ff, .size = 10}, SHAPE_TEXT, .labels = {&label, 1}};
    double small = painted(layer, NULL);
    layer.style.size = 20;
    assert_true(small > 20);
    assert_float_equal(painted(layer, NULL) / small, 4, 0.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_area_covers_its_size_even_where_it_leaves_the_picture),
        cmocka_unit_test(a_ring_inside_another_is_a_hole_either_way_round),
        cmocka_unit_test(a_line_covers_its_length_and_round_ends_once),
        cmocka_unit_test(a_contour_bounds_the_field_above_its_level),
        cmocka_unit_test(traced_rings_cover_what_the_squares_of_a_contour_do),
        cmocka_unit_test(areas_that_share_a_side_leave_no_seam),
        cmocka_unit_test(text_grows_with_its_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
