// Areas are painted one by one, from the exact share of each pixel that they cover: every edge adds its
// signed area to the pixels that it crosses, and a running sum along each row gives the coverage.
// The strokes of a layer share one mask that keeps the greatest coverage, so they join without seams,
// and are painted together when the layer ends.
#include "engine/paint.h"

#include "engine/lettering.h"
#include "kernels/math.h"

typedef struct {
    int left, top, right, bottom; // the last two excluded
} Patch;

typedef struct {
    Context *context;
    const Viewport *viewport;
    Picture picture;
    float *areas;  // rows of width + 2, all zero between shapes
    uint8_t *mask; // all zero between layers
    Patch filled, stroked;
    Layer layer;
    Color color; // that is being painted
    size_t shapes;
} Canvas;

static const Patch nowhere = {INT32_MAX, INT32_MAX, 0, 0};

static void patch_cover(Patch *patch, int left, int right, int row) {
    *patch = (Patch){MIN(patch->left, left), MIN(patch->top, row), MAX(patch->right, right),
                     MAX(patch->bottom, row + 1)};
}

// `coverage` is from 0 to 255.
static inline void blend(uint8_t *pixel, Color color, unsigned coverage) {
    unsigned over = (coverage * color_channel(color, 3) + 127) / 255;
    if (over == 0)
        return;
    unsigned under = (pixel[3] * (255 - over) + 127) / 255, alpha = over + under;
    for (int channel = 0; channel < 3; channel++) {
        unsigned sum = color_channel(color, channel) * over + pixel[channel] * under + alpha / 2;
        pixel[channel] = (uint8_t)(alpha == 255 ? sum / 255 : sum / alpha);
    }
    pixel[3] = (uint8_t)alpha;
}

// Large patches are shared among the threads.
static void paint_rows(Canvas *canvas, Patch patch, void (*paint_row)(void *, size_t, int)) {
    if (patch.bottom <= patch.top)
        return;
    size_t rows = (size_t)(patch.bottom - patch.top);
    if (rows * (size_t)(patch.right - patch.left) > 200000)
        context_parallel(canvas->context, rows, paint_row, canvas);
    else
        for (size_t row = 0; row < rows; row++)
            paint_row(canvas, row, 0);
}

// A piece of an edge within one row, from x = `from` to `to`, that descends by `drop`.
static void add_piece(Canvas *canvas, int row, double from, double to, double drop) {
    double width = canvas->picture.width, low = MIN(from, to), high = MAX(from, to);
    float *areas = canvas->areas + (size_t)row * (canvas->picture.width + 2);
    double left = CLAMP(low, 0.0, width), right = CLAMP(high, 0.0, width);
    int first = (int)left, last = (int)right;
    patch_cover(&canvas->filled, first, last + 2, row);
    if (high - low < 1e-9 || right == left) {
        areas[first] += (float)(drop * (1 - (left - first)));
        areas[first + 1] += (float)(drop * (left - first));
        return;
    }
    double slope = drop / (high - low);
    areas[0] += (float)(slope * (left - low));
    areas[last] += (float)(slope * (high - right));
    for (int column = first; column <= last; column++) {
        double enters = MAX(left, column), leaves = MIN(right, column + 1);
        double part = slope * (leaves - enters), middle = (enters + leaves) / 2 - column;
        areas[column] += (float)(part * (1 - middle));
        areas[column + 1] += (float)(part * middle);
    }
}

static void add_edge(void *state, double x0, double y0, double x1, double y1) {
    Canvas *canvas = state;
    double height = canvas->picture.height, top = MAX(MIN(y0, y1), 0), bottom = MIN(MAX(y0, y1), height);
    if (!(top < bottom))
        return;
    double run = (x1 - x0) / (y1 - y0), sign = y1 > y0 ? 1 : -1;
    for (int row = (int)top; row < bottom; row++) {
        double enters = MAX(top, row), leaves = MIN(bottom, row + 1);
        add_piece(canvas, row, x0 + (enters - y0) * run, x0 + (leaves - y0) * run, sign * (leaves - enters));
    }
}

static void fill_row(void *state, size_t index, int thread) {
    const Canvas *canvas = state;
    size_t row = canvas->filled.top + index;
    int width = canvas->picture.width, left = canvas->filled.left, right = canvas->filled.right;
    float *areas = canvas->areas + row * (width + 2), sum = 0;
    uint8_t *pixels = canvas->picture.pixels + 4 * row * width;
    const Color color = canvas->color;
    unsigned coverage = 0;
    for (int column = left; column < MIN(right, width); column++) {
        if (areas[column] != 0) {
            sum += areas[column];
            coverage = (unsigned)(fabsf(sum) * 255 + 0.5F) % 510;
            coverage = MIN(coverage, 510 - coverage); // even-odd
        }
        if (coverage)
            blend(pixels + 4 * column, color, coverage);
    }
    memset(areas + left, 0, (size_t)(right - left) * sizeof *areas);
}

static void paint_fill(Canvas *canvas, Color color) {
    canvas->color = color;
    paint_rows(canvas, canvas->filled, fill_row);
    canvas->filled = nowhere;
}

// Adds a line with round ends to the mask. One thinner than a pixel is drawn a pixel wide and fainter.
static void add_line(Canvas *canvas, double x0, double y0, double x1, double y1, double radius) {
    double strength = 255 * MIN(2 * radius, 1), reach = MAX(radius, 0.5) + 0.5;
    double width = canvas->picture.width, height = canvas->picture.height;
    double across = x1 - x0, down = y1 - y0, squared = across * across + down * down;
    double run = fabs(down) > 1e-6 ? across / down : 0, inverse = squared > 0 ? 1 / squared : 0;
    double spread = fabs(down) > 1e-6 ? reach * sqrt(squared) / fabs(down) : INFINITY;
    int last_row = (int)CLAMP(MAX(y0, y1) + reach + 0.5, 0.0, height);
    for (int row = (int)CLAMP(MIN(y0, y1) - reach + 0.5, 0.0, height); row < last_row; row++) {
        double y = row + 0.5 - y0, centre = x0 + y * run;
        double from = MAX(centre - spread, MIN(x0, x1) - reach) + 0.5;
        double to = MIN(centre + spread, MAX(x0, x1) + reach) + 0.5;
        int left = (int)CLAMP(from, 0.0, width), right = (int)CLAMP(to, 0.0, width);
        if (left >= right)
            continue;
        patch_cover(&canvas->stroked, left, right, row);
        uint8_t *mask = canvas->mask + (size_t)row * canvas->picture.width;
        for (int column = left; column < right; column++) {
            double x = column + 0.5 - x0, share = (x * across + y * down) * inverse;
            share = CLAMP(share, 0.0, 1.0);
            double gap_x = x - share * across, gap_y = y - share * down;
            double inside = reach - sqrt(gap_x * gap_x + gap_y * gap_y);
            uint8_t coverage = (uint8_t)(strength * CLAMP(inside, 0.0, 1.0) + 0.5);
            mask[column] = MAX(mask[column], coverage);
        }
    }
}

static void add_stroke(void *state, double x0, double y0, double x1, double y1) {
    Canvas *canvas = state;
    add_line(canvas, x0, y0, x1, y1, canvas->layer.width / 2 / canvas->viewport->pixel);
}

static void stroke_row(void *state, size_t index, int thread) {
    const Canvas *canvas = state;
    size_t start = (canvas->stroked.top + index) * canvas->picture.width;
    uint8_t *mask = canvas->mask + start, *pixels = canvas->picture.pixels + 4 * start;
    const Color color = canvas->color;
    int left = canvas->stroked.left, right = canvas->stroked.right;
    for (int column = left; column < right; column++)
        if (mask[column])
            blend(pixels + 4 * column, color, mask[column]);
    memset(mask + left, 0, (size_t)(right - left));
}

static void paint_mask(Canvas *canvas, Color color) {
    canvas->color = color;
    paint_rows(canvas, canvas->stroked, stroke_row);
    canvas->stroked = nowhere;
}

static void trace_shape(Canvas *canvas, const Shape *shape, EdgeVisitor *visit) {
    const double *points = shape->points;
    for (size_t ring = 0; ring < shape_ring_count(shape); ring++) {
        size_t size = shape_ring_size(shape, ring), first = shape->kind == SHAPE_AREA ? 0 : 1;
        if (size == 0)
            continue;
        double x0, y0, x1, y1;
        viewport_to_pixels(canvas->viewport, first ? points : points + 2 * (size - 1), &x0, &y0);
        for (size_t i = first; i < size; i++, x0 = x1, y0 = y1) {
            viewport_to_pixels(canvas->viewport, points + 2 * i, &x1, &y1);
            visit(canvas, x0, y0, x1, y1);
        }
        points += 2 * size;
    }
}

static void paint_dots(Canvas *canvas, const Shape *shape, double radius, Color color) {
    for (size_t i = 0; i < shape->count && color_channel(color, 3); i++) {
        double x, y;
        viewport_to_pixels(canvas->viewport, shape->points + 2 * i, &x, &y);
        add_line(canvas, x, y, x, y, radius / canvas->viewport->pixel);
    }
    paint_mask(canvas, color);
}

static void paint_text(Canvas *canvas, const Shape *shape) {
    Lettering lettering = {.text = shape->text, .height = canvas->layer.size / canvas->viewport->pixel};
    viewport_to_pixels(canvas->viewport, shape->points, &lettering.x, &lettering.y);
    viewport_to_pixels(canvas->viewport, shape->points + 2, &lettering.toward_x, &lettering.toward_y);
    lettering_trace(&lettering, add_stroke, canvas);
    paint_mask(canvas, canvas->layer.stroke);
    lettering_trace(&lettering, add_edge, canvas);
    paint_fill(canvas, canvas->layer.fill);
}

static void take_shape(void *state, const Shape *shape) {
    Canvas *canvas = state;
    const Layer *layer = &canvas->layer;
    Color fill = shape->fill ? shape->fill : layer->fill;
    if (canvas->context->status != STATUS_OK || (canvas->shapes++ % 256 == 0 && !context_ok(canvas->context)))
        return;
    if (shape->kind == SHAPE_TEXT) {
        paint_text(canvas, shape);
    } else if (shape->kind == SHAPE_DOTS) {
        paint_dots(canvas, shape, layer->size + layer->width / 2, layer->stroke);
        paint_dots(canvas, shape, layer->size - layer->width / 2, fill);
    } else {
        if (shape->kind == SHAPE_AREA && color_channel(fill, 3)) {
            trace_shape(canvas, shape, add_edge);
            paint_fill(canvas, fill);
        }
        if (color_channel(layer->stroke, 3))
            trace_shape(canvas, shape, add_stroke);
    }
}

static void begin_layer(void *state, const Layer *layer) {
    Canvas *canvas = state;
    paint_mask(canvas, canvas->layer.stroke);
    canvas->layer = *layer;
}

static void clear_row(void *state, size_t row, int thread) {
    const Canvas *canvas = state;
    size_t width = (size_t)canvas->picture.width;
    uint8_t background[4], *pixels = canvas->picture.pixels + 4 * row * width;
    for (int channel = 0; channel < 4; channel++)
        background[channel] = color_channel(canvas->viewport->background, channel);
    for (size_t column = 0; column < width; column++)
        memcpy(pixels + 4 * column, background, sizeof background);
}

Picture paint_drawing(Context *context, const Drawing *drawing) {
    const Viewport *viewport = &drawing->viewport;
    size_t width = (size_t)viewport->width, height = (size_t)viewport->height;
    Canvas canvas = {.context = context, .viewport = viewport, .filled = nowhere, .stroked = nowhere};
    canvas.picture =
        (Picture){viewport->width, viewport->height, CONTEXT_NEW(context, uint8_t, 4 * width * height)};
    uint64_t mark = context_mark(context);
    canvas.areas = CONTEXT_NEW_ZEROED(context, float, (width + 2) * height);
    canvas.mask = CONTEXT_NEW_ZEROED(context, uint8_t, width * height);
    context_parallel(context, height, clear_row, &canvas);
    if (context_ok(context))
        drawing->emit(context, drawing->model, viewport, &(DrawingSink){begin_layer, take_shape, &canvas});
    if (context_ok(context))
        paint_mask(&canvas, canvas.layer.stroke);
    context_release(context, mark);
    return canvas.picture;
}

size_t paint_memory(int width, int height) {
    return 9 * ((size_t)width + 2) * (size_t)height;
}
