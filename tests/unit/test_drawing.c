// The 2D rasteriser and the contour tracer, against areas that are known.
#include "engine/contour.h"
#include "engine/paint.h"
#include "kernels/math.h"
#include "tests/unit/support.h"

#define SIDE 64

typedef struct {
    Layer layer;
    Shape shape;
    const Field *field; // traced at 0, in place of the shape
} Sketch;

static void emit(Context *context, const void *model, const Viewport *viewport, const DrawingSink *sink) {
    const Sketch *sketch = model;
    drawing_layer(sink, sketch->layer);
    if (sketch->field)
        contour_emit(context, sketch->field, 0, sink);
    else
        sink->take(sink->state, &sketch->shape);
}

// The painted area in pixels, all of it and of the top half.
static double painted(Sketch sketch, double *top) {
    Context context;
    context_open(&context, backend_cpu(), 2);
    Viewport viewport = viewport_fit((double[]){0, 0}, (double[]){SIDE, SIDE}, 0, 0, SIDE);
    Picture picture = paint_drawing(&context, &(Drawing){emit, &sketch, viewport});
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

static const Layer filled = {"filled", .fill = 0x102030ff};

static void an_area_covers_its_size_even_where_it_leaves_the_picture(void **state) {
    double inside[] = {3.3, 40.2, 50.7, 35.9, 20.1, 60.4}, top;
    assert_float_equal(painted((Sketch){filled, {SHAPE_AREA, inside, 3}}, &top), 514.86, 0.3);
    assert_float_equal(top, 514.86, 0.3); // y is up
    double diagonal[] = {-1000, -1000, 1000, -1000, 1000, 1000};
    assert_float_equal(painted((Sketch){filled, {SHAPE_AREA, diagonal, 3}}, NULL), SIDE * SIDE / 2.0, 0.3);
}

static void a_ring_inside_another_is_a_hole_either_way_round(void **state) {
    double rings[][16] = {{2, 2, 42, 2, 42, 42, 2, 42, 10.5, 10, 20.5, 10, 20.5, 20, 10.5, 20},
                          {2, 2, 42, 2, 42, 42, 2, 42, 10.5, 10, 10.5, 20, 20.5, 20, 20.5, 10}};
    for (int i = 0; i < 2; i++)
        assert_float_equal(painted((Sketch){filled, {SHAPE_AREA, rings[i], 8, (uint32_t[]){4, 4}, 2}}, NULL),
                           1500, 0.3);
}

static void a_line_covers_its_length_and_round_ends_once(void **state) {
    double there_and_back[] = {10, 12, 40, 52, 10, 12};
    Sketch sketch = {{"line", .stroke = 0x000000ff, .width = 6}, {SHAPE_LINE, there_and_back, 3}};
    assert_float_equal(painted(sketch, NULL), 50 * 6 + MATH_PI * 9, 2);
    sketch.layer.width = 0.25;
    assert_float_equal(painted(sketch, NULL), 50 * 0.25, 0.5);
}

static void a_contour_bounds_the_field_above_its_level(void **state) {
    float values[33 * 33];
    for (int i = 0; i < 33 * 33; i++) { // a ring from radius 10 to 24
        int column = i % 33, row = i / 33;
        values[i] = (float)(7 - fabs(hypot(2 * column - 32, 2 * row - 32) - 17));
    }
    Field field = {values, 33, 33, 0, 0, 2, 2};
    assert_float_equal(painted((Sketch){filled, .field = &field}, NULL), MATH_PI * (24 * 24 - 10 * 10), 5);
    for (int i = 0; i < 33 * 33; i++)
        values[i] = 1;
    assert_float_equal(painted((Sketch){filled, .field = &field}, NULL), SIDE * SIDE, 0.01);
}

static void text_grows_with_its_size(void **state) {
    double place[] = {32, 32, 33, 32};
    Sketch sketch = {{"text", .fill = 0x000000ff, .size = 10}, {SHAPE_TEXT, place, 2, .text = "Bog"}};
    double small = painted(sketch, NULL);
    sketch.layer.size = 20;
    assert_true(small > 20);
    assert_float_equal(painted(sketch, NULL) / small, 4, 0.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_area_covers_its_size_even_where_it_leaves_the_picture),
        cmocka_unit_test(a_ring_inside_another_is_a_hole_either_way_round),
        cmocka_unit_test(a_line_covers_its_length_and_round_ends_once),
        cmocka_unit_test(a_contour_bounds_the_field_above_its_level),
        cmocka_unit_test(text_grows_with_its_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
