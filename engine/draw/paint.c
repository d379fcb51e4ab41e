// Paints each layer as a coat for its fill and a coat for its stroke. kernels/draw/canvas.h says how a coat
// is put on, and kernels/draw/marks.h how its shapes are shared among threads.
#include "engine/draw/paint.h"

#include "kernels/draw/marks.h"

// Shapes and lines are taken so many at a time, which bounds the backlogs.
#define SHAPE_BATCH (1U << 20)
#define LINE_BATCH (1U << 17)
#define MS_PER_PIXEL 2e-6

typedef struct {
    Context *context;
    const Viewport *viewport;
    Canvas canvas;
    size_t tile_count;
    uint64_t *tally; // which the backlogs use in turn; it is 0 between them
} Painter;

static uint32_t row_tiles_of(int width) {
    return (uint32_t)width / CANVAS_TILE + 1;
}

static Backlog open_backlog(const Painter *painter, size_t most_items) {
    return (Backlog){painter->tally, CONTEXT_NEW(painter->context, uint32_t, most_items)};
}

// Sets its count after the launch that has filled it, and returns how many threads it needs.
static uint32_t close_backlog(const Painter *painter, Backlog *backlog) {
    uint64_t tally;
    context_download(painter->context, &tally, backlog->tally, sizeof tally);
    if (tally)
        context_fill(painter->context, backlog->tally, 0, sizeof tally);
    backlog->count = (uint32_t)(tally >> 32);
    return (uint32_t)tally;
}

static LineMarkArgs open_lines(const Painter *painter, Coat coat, size_t most_lines) {
    Backlog backlog = open_backlog(painter, most_lines);
    return (LineMarkArgs){coat, backlog, CONTEXT_NEW(painter->context, PixelLine, most_lines)};
}

static void finish_lines(const Painter *painter, LineMarkArgs *lines) {
    uint32_t pieces = close_backlog(painter, &lines->backlog);
    marks_of_pieces(painter->context, pieces, lines);
    context_free(painter->context, lines->lines);
    context_free(painter->context, lines->backlog.first_threads);
}

static void mark_shape_batch(const Painter *painter, ShapeMarkArgs args, uint32_t count) {
    Context *context = painter->context;
    uint64_t mark = context_mark(context);
    args.backlog = open_backlog(painter, count);
    args.large_shapes = CONTEXT_NEW(context, uint32_t, count);
    marks_of_shapes(context, count, &args);
    uint32_t corners = close_backlog(painter, &args.backlog);
    for (; args.first_thread < corners && context_ok(context); args.first_thread += LINE_BATCH) {
        uint32_t lines = MIN(corners - args.first_thread, LINE_BATCH);
        args.out = open_lines(painter, args.out.coat, lines);
        marks_of_corners(context, lines, &args);
        finish_lines(painter, &args.out);
    }
    context_release(context, mark);
}

// Marks one shape in every `stride`, from `first` on.
static void mark_shapes(const Painter *painter, Coat coat, const Layer *layer, uint32_t first,
                        uint32_t stride) {
    ShapeMarkArgs args = {{coat}, *painter->viewport, layer->shapes, layer->kind == SHAPE_LINE, first,
                          stride};
    uint32_t count = (layer->shapes.count + stride - 1 - first) / stride;
    for (uint32_t done = 0; done < count && context_ok(painter->context); done += SHAPE_BATCH) {
        args.first = first + done * stride;
        mark_shape_batch(painter, args, MIN(count - done, SHAPE_BATCH));
    }
}

static void mark_contours(const Painter *painter, Coat coat, Contours contours) {
    size_t runs = (size_t)contour_row_runs(&contours.field) * (contours.field.rows + 1);
    marks_of_contours(painter->context, runs, &(ContourMarkArgs){coat, *painter->viewport, contours});
}

static void mark_lettering(const Painter *painter, Coat coat, const Lettering *lettering) {
    const size_t batch = LINE_BATCH / GLYPH_MAX_SIDES;
    for (size_t done = 0; done < lettering->glyph_count && context_ok(painter->context); done += batch) {
        size_t lines = MIN(lettering->glyph_count - done, batch) * GLYPH_MAX_SIDES;
        GlyphMarkArgs args = {open_lines(painter, coat, lines), lettering->sides, lettering->glyphs + done};
        marks_of_glyphs(painter->context, lines, &args);
        finish_lines(painter, &args.out);
    }
}

static bool is_painted(Color color) {
    return color_channel(color, 3) != 0;
}

static Coat fill_coat(const Painter *painter) {
    return (Coat){painter->canvas, .is_fill = true};
}

static Coat stroke_coat(const Painter *painter, double radius) {
    return (Coat){painter->canvas, .radius = MAX(radius / painter->viewport->pixel, 0)};
}

static void blend_fill(const Painter *painter, Color color) {
    CanvasArgs args = {painter->canvas, color};
    canvas_sum(painter->context, painter->tile_count, &args);
    canvas_carry(painter->context, (size_t)painter->canvas.height, &args);
    canvas_blend_fill(painter->context, painter->tile_count, &args);
}

static void blend_stroke(const Painter *painter, Color color) {
    canvas_blend_stroke(painter->context, painter->tile_count, &(CanvasArgs){painter->canvas, color});
}

static void stroke_shapes(const Painter *painter, const Layer *layer, double radius, Color color) {
    if (!is_painted(color) || layer->shapes.count == 0)
        return;
    mark_shapes(painter, stroke_coat(painter, radius), layer, 0, 1);
    blend_stroke(painter, color);
}

static void fill_areas(const Painter *painter, const Layer *layer) {
    const Color *colors = layer->palette ? layer->palette : &layer->style.fill;
    uint32_t color_count = layer->palette ? layer->palette_size : 1;
    for (uint32_t i = 0; i < MIN(color_count, layer->shapes.count); i++) {
        if (!is_painted(colors[i]))
            continue;
        mark_shapes(painter, fill_coat(painter), layer, i, color_count);
        blend_fill(painter, colors[i]);
    }
}

// The areas of the levels lie one on another, so each is filled in a coat of its own.
static void paint_contours(const Painter *painter, const Contours *contours, const LayerStyle *style) {
    for (int level = 0; level < contours->level_count && is_painted(style->fill); level++) {
        mark_contours(painter, fill_coat(painter),
                      (Contours){contours->field, 1, contour_level(contours, level)});
        blend_fill(painter, style->fill);
    }
    if (contours->level_count > 0 && is_painted(style->stroke)) {
        mark_contours(painter, stroke_coat(painter, style->width / 2), *contours);
        blend_stroke(painter, style->stroke);
    }
}

static void paint_labels(const Painter *painter, Labels labels, const LayerStyle *style) {
    if (labels.count == 0)
        return;
    uint64_t mark = context_mark(painter->context);
    Lettering lettering = lettering_place(painter->context, labels, style->size, painter->viewport);
    if (is_painted(style->stroke)) {
        mark_lettering(painter, stroke_coat(painter, style->width / 2), &lettering);
        blend_stroke(painter, style->stroke);
    }
    mark_lettering(painter, fill_coat(painter), &lettering);
    blend_fill(painter, style->fill);
    context_release(painter->context, mark);
}

static void paint_layer(const Painter *painter, const Layer *layer) {
    const LayerStyle *style = &layer->style;
    switch (layer->kind) {
    case SHAPE_AREA:
        fill_areas(painter, layer);
        stroke_shapes(painter, layer, style->width / 2, style->stroke);
        break;
    case SHAPE_LINE:
        stroke_shapes(painter, layer, style->width / 2, style->stroke);
        break;
    case SHAPE_DOT:
        stroke_shapes(painter, layer, style->size + style->width / 2, style->stroke);
        stroke_shapes(painter, layer, style->size - style->width / 2, style->fill);
        break;
    case SHAPE_CONTOUR:
        paint_contours(painter, &layer->contours, style);
        break;
    case SHAPE_SQUARE:
        canvas_blend_squares(painter->context, painter->tile_count,
                             &(SquareArgs){painter->canvas, layer->squares});
        break;
    case SHAPE_TEXT:
        paint_labels(painter, layer->labels, style);
        break;
    }
}

Picture paint_drawing(Context *context, const Drawing *drawing) {
    const Viewport *viewport = &drawing->viewport;
    Painter painter = {context, viewport, {viewport->width, viewport->height, row_tiles_of(viewport->width)}};
    Canvas *canvas = &painter.canvas;
    painter.tile_count = (size_t)canvas->row_tiles * canvas->height;
    canvas->pixels = CONTEXT_NEW(context, uint32_t, (size_t)canvas->width * canvas->height);
    uint64_t mark = context_mark(context);
    canvas->coverage = CONTEXT_NEW(context, uint32_t, painter.tile_count * CANVAS_TILE);
    canvas->touched = CONTEXT_NEW(context, uint32_t, painter.tile_count);
    canvas->carries = CONTEXT_NEW(context, uint32_t, painter.tile_count);
    painter.tally = CONTEXT_NEW_ZEROED(context, uint64_t, 1);
    canvas_clear(context, painter.tile_count, &(CanvasArgs){*canvas, viewport->background});
    for (int i = 0; i < drawing->layer_count && context_ok(context); i++)
        paint_layer(&painter, &drawing->layers[i]);
    context_release(context, mark);
    return (Picture){canvas->width, canvas->height, (uint8_t *)canvas->pixels, .has_flat_colors = true};
}

size_t paint_memory(int width, int height) {
    size_t words = ((size_t)width + row_tiles_of(width) * (CANVAS_TILE + 2)) * (size_t)height;
    words += 2 * SHAPE_BATCH + LINE_BATCH;
    return words * sizeof(uint32_t) + LINE_BATCH * sizeof(PixelLine) + sizeof(uint64_t);
}

double paint_cpu_ms(int width, int height) {
    return MS_PER_PIXEL * width * height;
}
