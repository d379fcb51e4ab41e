#include "kernels/draw/marks.h"

#define MARK_GRAIN 128
#define SMALL_SHAPE_CORNERS 64
#define SMALL_SHAPE_PIXELS 1024 // a bound on how many its lines mark between them

// Returns the item's place. One atomic gives both numbers, so the first threads rise with the places.
KERNEL_FN uint32_t backlog_add(const Backlog *backlog, uint32_t threads) {
    uint64_t before = atomic_add_u64(backlog->tally, 1ULL << 32 | threads);
    backlog->first_threads[before >> 32] = (uint32_t)before;
    return (uint32_t)(before >> 32);
}

// The last index from `low` and below `high` at which a rising list is at most `value`.
KERNEL_FN uint32_t last_up_to(const uint32_t *list, uint32_t low, uint32_t high, uint32_t value) {
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (list[middle] <= value)
            low = middle;
        else
            high = middle;
    }
    return low;
}

KERNEL_FN void mark_piece(const Coat *coat, PixelLine line, LinePiece piece) {
    HeldMarks held = {0, 0, 0};
    line_mark(coat, line, piece, &held);
    marks_put_down(&coat->canvas, &held);
}

KERNEL_FN void mark_or_put_off(const LineMarkArgs *out, PixelLine line) {
    uint32_t pieces = line_cut(&out->coat, line).count;
    if (pieces == 1)
        mark_piece(&out->coat, line, line_whole(&out->coat.canvas));
    else if (pieces > 1)
        out->lines[backlog_add(&out->backlog, pieces)] = line;
}

KERNEL_HEAVY(marks_of_pieces, LineMarkArgs) {
    uint32_t item = last_up_to(a->backlog.first_threads, 0, a->backlog.count, i);
    PixelLine line = a->lines[item];
    LinePieces pieces = line_cut(&a->coat, line);
    mark_piece(&a->coat, line, line_piece(&a->coat.canvas, pieces, i - a->backlog.first_threads[item]));
}

KERNEL_FN PixelPoint corner_place(const ShapeMarkArgs *a, uint32_t corner) {
    return viewport_to_pixels(&a->viewport, shape_corner(&a->shapes, corner));
}

KERNEL_FN void mark_shape(const ShapeMarkArgs *a, uint32_t shape) {
    const Coat *coat = &a->out.coat;
    HeldMarks held = {0, 0, 0};
    uint32_t end_ring = shape_first_ring(&a->shapes, shape + 1);
    for (uint32_t ring = shape_first_ring(&a->shapes, shape); ring < end_ring; ring++) {
        uint32_t begin = shape_ring_start(&a->shapes, ring), end = shape_ring_start(&a->shapes, ring + 1);
        if (begin == end)
            continue;
        PixelLine line;
        line.to = corner_place(a, a->are_open ? begin : end - 1);
        for (uint32_t corner = begin + a->are_open; corner < end; corner++) {
            line.from = line.to;
            line.to = corner_place(a, corner);
            line_mark(coat, line, line_whole(&coat->canvas), &held);
        }
    }
    marks_put_down(&coat->canvas, &held);
}

// The most pixels that a line within the box can mark.
KERNEL_FN double most_pixels_marked(const Coat *coat, PixelBox box) {
    double thickness = 2 * coat_reach(coat);
    return (box.right - box.left + box.bottom - box.top + thickness) * thickness;
}

KERNEL_WITH_GRAIN(marks_of_shapes, ShapeMarkArgs, MARK_GRAIN) {
    uint32_t shape = a->first + i * a->stride;
    if (!shape_is_chosen(&a->shapes, shape))
        return;
    uint32_t corners = shape_first_corner(&a->shapes, shape + 1) - shape_first_corner(&a->shapes, shape);
    if (corners == 0)
        return;
    if (corners <= SMALL_SHAPE_CORNERS) {
        PixelBox box = shape_box(&a->shapes, shape, &a->viewport);
        if (!viewport_shows(&a->viewport, box, coat_reach(&a->out.coat)))
            return;
        if ((corners - a->are_open) * most_pixels_marked(&a->out.coat, box) <= SMALL_SHAPE_PIXELS) {
            mark_shape(a, shape);
            return;
        }
    }
    a->large_shapes[backlog_add(&a->backlog, corners)] = shape;
}

// Each thread has the line that ends at its corner.
KERNEL_WITH_GRAIN(marks_of_corners, ShapeMarkArgs, MARK_GRAIN) {
    const Shapes *shapes = &a->shapes;
    uint32_t thread = a->first_thread + i;
    uint32_t item = last_up_to(a->backlog.first_threads, 0, a->backlog.count, thread);
    uint32_t shape = a->large_shapes[item], ring = shape_first_ring(shapes, shape);
    uint32_t corner = shape_ring_start(shapes, ring) + thread - a->backlog.first_threads[item];
    ring = shapes->ring_starts
               ? last_up_to(shapes->ring_starts, ring, shape_first_ring(shapes, shape + 1), corner)
               : corner / shapes->ring_size;
    bool is_first = corner == shape_ring_start(shapes, ring);
    if (is_first && a->are_open)
        return;
    PixelLine line = {corner_place(a, (is_first ? shape_ring_start(shapes, ring + 1) : corner) - 1),
                      corner_place(a, corner)};
    mark_or_put_off(&a->out, line);
}

KERNEL_FN PixelPoint glyph_place(const PlacedGlyph *glyph, GlyphPoint point) {
    PixelPoint place = {glyph->origin.x + point.along * glyph->along.x + point.up * glyph->along.y,
                        glyph->origin.y + point.along * glyph->along.y - point.up * glyph->along.x};
    return place;
}

KERNEL(marks_of_glyphs, GlyphMarkArgs) {
    const PlacedGlyph *glyph = a->glyphs + i / GLYPH_MAX_SIDES;
    if (i % GLYPH_MAX_SIDES >= glyph->side_count)
        return;
    GlyphSide side = a->sides[glyph->first_side + i % GLYPH_MAX_SIDES];
    PixelLine line = {glyph_place(glyph, side.from), glyph_place(glyph, side.to)};
    mark_or_put_off(&a->out, line);
}

// The corners of a square, counted round it, are 0 or 1 samples on from its first.
KERNEL_FN int square_corner_x(int corner) {
    return (corner + 1) >> 1 & 1;
}

KERNEL_FN int square_corner_y(int corner) {
    return corner >> 1 & 1;
}

// The two squares that share a side work this out alike, so their lines meet exactly.
KERNEL_FN PixelPoint square_crossing(const ContourMarkArgs *a, float level, int x, int y, int high, int low) {
    double point[2];
    contour_crossing(&a->contours.field, level, x + square_corner_x(high), y + square_corner_y(high),
                     square_corner_x(low) - square_corner_x(high),
                     square_corner_y(low) - square_corner_y(high), point);
    return viewport_to_pixels(&a->viewport, point);
}

// A line cuts off each stretch of high corners, so two that are only diagonal neighbours stay apart.
KERNEL_FN void mark_square(const ContourMarkArgs *a, float level, int x, int y) {
    unsigned highs = 0;
    for (int corner = 0; corner < 4; corner++) {
        float value =
            contour_sample(&a->contours.field, x + square_corner_x(corner), y + square_corner_y(corner));
        highs |= (unsigned)(value >= level) << corner;
    }
    highs |= highs << 4; // so that counting may go round twice
    for (int low = 0; low < 4; low++) {
        if ((highs >> low & 3) != 2)
            continue;
        int last_high = low + 1;
        while (highs >> (last_high + 1) & 1)
            last_high++;
        PixelLine line = {square_crossing(a, level, x, y, low + 1, low),
                          square_crossing(a, level, x, y, last_high, last_high + 1)};
        mark_piece(&a->coat, line, line_whole(&a->coat.canvas));
    }
}

KERNEL_WITH_GRAIN(marks_of_contours, ContourMarkArgs, MARK_GRAIN) {
    const SampleGrid *field = &a->contours.field;
    int y = (int)(i / contour_row_runs(field)) - 1,
        begin = (int)(i % contour_row_runs(field)) * CONTOUR_RUN - 1;
    float least = INFINITY, most = -INFINITY;
    for (int x = begin; x <= begin + CONTOUR_RUN; x++) {
        float lower = contour_sample(field, x, y), upper = contour_sample(field, x, y + 1);
        least = MIN(least, MIN(lower, upper));
        most = MAX(most, MAX(lower, upper));
    }
    for (int index = 0; index < a->contours.level_count; index++) {
        float level = contour_level(&a->contours, index);
        for (int x = begin; least < level && most >= level && x < begin + CONTOUR_RUN; x++)
            mark_square(a, level, x, y);
    }
}
