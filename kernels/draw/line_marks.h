// The marks that one straight line leaves on a canvas, as the side of an area or as a stroke.
//
// The side of an area adds the signed area that it sweeps in each pixel, as in FreeType. The sums are whole
// numbers, and the heights along a side add up exactly, so neither rounding nor the order of the threads can
// leave a streak in a row. A stroke keeps the greatest share of each pixel, so strokes join without seams.
//
// A large line is cut into pieces for several threads. No mark depends on how it is cut.
#pragma once

#include "kernels/draw/canvas.h"
#include "kernels/draw/viewport.h"
#include "kernels/math/math.h"

enum {
    PIECE_PIXELS = 512,  // about the most that one piece marks
    PIECE_COLUMNS = 256, // and the most in one row
    PIECE_ROW_COST = 4,  // of beginning a row, in pixels
};

typedef struct {
    PixelPoint from, to;
} PixelLine;

// One colour's worth of marks.
typedef struct {
    Canvas canvas;
    bool is_fill;
    double radius; // of a stroke, in pixels
} Coat;

// Some rows, and in each of them `take` pixels after the first `skip` that the line marks.
typedef struct {
    int top, bottom; // the last excluded
    int skip, take;
} LinePiece;

// A line's pieces lie in bands of rows, and side by side in strips.
typedef struct {
    int top, bottom, band_rows;
    uint32_t strips, count;
} LinePieces;

// Marks for one pixel and the next that are not yet on the canvas. Sides in a row that stay within a pixel
// are merged here, which saves most of the atomics for a tiny shape. It starts zeroed.
typedef struct {
    uint32_t pixel, own, next;
} HeldMarks;

// How far from a line the centre of a marked pixel can be. A stroke that is thinner than a pixel is drawn a
// pixel wide and fainter.
KERNEL_FN double coat_reach(const Coat *coat) {
    return coat->is_fill ? 0.5 : MAX(coat->radius, 0.5) + 0.5;
}

KERNEL_FN LinePiece line_whole(const Canvas *canvas) {
    LinePiece piece = {0, canvas->height, 0, canvas->width};
    return piece;
}

// The first of `size` pixels whose centre is past a place.
KERNEL_FN int pixel_after(double place, int size) {
    return (int)CLAMP(place + 0.5, 0.0, (double)size);
}

KERNEL_FN LinePieces line_cut(const Coat *coat, PixelLine line) {
    const Canvas *canvas = &coat->canvas;
    double reach = coat_reach(coat), across = fabs(line.to.x - line.from.x),
           down = fabs(line.to.y - line.from.y);
    int left = pixel_after(MIN(line.from.x, line.to.x) - reach, canvas->width);
    int right = pixel_after(MAX(line.from.x, line.to.x) + reach, canvas->width);
    // What is left of the picture still counts toward a fill's sums.
    bool is_aside = left == canvas->width || (right == 0 && !coat->is_fill);
    double slanted = down > 1 ? 2 * reach * (across + down) / down : INFINITY;
    int widest = (int)CLAMP(slanted, 1.0, right - left + 1.0);

    LinePieces pieces;
    pieces.top = pixel_after(MIN(line.from.y, line.to.y) - reach, canvas->height);
    pieces.bottom = pixel_after(MAX(line.from.y, line.to.y) + reach, canvas->height);
    pieces.band_rows = PIECE_PIXELS / (MIN(widest, (int)PIECE_COLUMNS) + PIECE_ROW_COST);
    pieces.strips = (uint32_t)(widest + PIECE_COLUMNS - 1) / PIECE_COLUMNS;
    int bands = (MAX(pieces.bottom - pieces.top, 0) + pieces.band_rows - 1) / pieces.band_rows;
    pieces.count = is_aside ? 0 : pieces.strips * (uint32_t)bands;
    return pieces;
}

// The last strip takes all that is left of a row, so the guess at the widest row need not be exact.
KERNEL_FN LinePiece line_piece(const Canvas *canvas, LinePieces pieces, uint32_t index) {
    int top = pieces.top + (int)(index / pieces.strips) * pieces.band_rows;
    uint32_t strip = index % pieces.strips;
    LinePiece piece = {top, MIN(top + pieces.band_rows, pieces.bottom), (int)strip * PIECE_COLUMNS,
                       strip + 1 == pieces.strips ? canvas->width : (int)PIECE_COLUMNS};
    return piece;
}

KERNEL_FN uint32_t row_start(const Canvas *canvas, int row) {
    return (uint32_t)row * canvas->row_tiles * CANVAS_TILE;
}

KERNEL_FN void add_mark(const Canvas *canvas, uint32_t pixel, uint32_t mark) {
    if (mark == 0)
        return;
    atomic_add_u32(canvas->coverage + pixel, mark);
    atomic_max_u32(canvas->touched + pixel / CANVAS_TILE, 1);
}

KERNEL_FN void marks_put_down(const Canvas *canvas, HeldMarks *held) {
    add_mark(canvas, held->pixel, held->own);
    add_mark(canvas, held->pixel + 1, held->next);
    held->own = held->next = 0;
}

// A side descends by `drop` steps within a pixel, at a mean of `inset` from the pixel's left.
KERNEL_FN void hold_marks(const Canvas *canvas, HeldMarks *held, uint32_t pixel, int32_t drop, double inset) {
    if (pixel == held->pixel + 1) {
        add_mark(canvas, held->pixel, held->own);
        held->own = held->next;
        held->next = 0;
    } else if (pixel != held->pixel) {
        marks_put_down(canvas, held);
    }
    int32_t steps = (int32_t)(CLAMP(inset, 0.0, 1.0) * CANVAS_STEPS + 0.5);
    held->pixel = pixel;
    held->own += (uint32_t)(drop * (CANVAS_STEPS - steps));
    held->next += (uint32_t)(drop * steps);
}

// The part of a side that is within one row, between x = `low` and `high`.
KERNEL_FN void mark_side_row(const Canvas *canvas, LinePiece piece, int row, double low, double high,
                             int32_t drop, HeldMarks *held) {
    if (!(low < canvas->width))
        return;
    uint32_t start = row_start(canvas, row);
    int first = (int)MAX(low, 0.0);
    if (high <= 0 || (low >= 0 && high <= first + 1)) {
        if (piece.skip == 0)
            hold_marks(canvas, held, start + first, drop, (low + high) / 2 - first);
        return;
    }
    int begin = first + piece.skip, end = (int)CLAMP(high, 0.0, canvas->width - 1.0) + 1;
    end = MIN(end, begin + piece.take);
    if (begin >= end)
        return;
    double slope = drop / (high - low), enters = MAX(low, (double)begin);
    int32_t done = math_round(slope * (enters - low));
    if (begin == 0)
        hold_marks(canvas, held, start, done, 0);
    for (int column = begin; column < end; column++) {
        double leaves = MIN(high, column + 1.0);
        int32_t reached = math_round(slope * (leaves - low));
        hold_marks(canvas, held, start + column, reached - done, (enters + leaves) / 2 - column);
        done = reached;
        enters = leaves;
    }
}

KERNEL_FN int32_t height_in_steps(const Canvas *canvas, double y) {
    return (int32_t)(CLAMP(y, 0.0, (double)canvas->height) * CANVAS_STEPS + 0.5);
}

KERNEL_FN void mark_side(const Canvas *canvas, PixelLine line, LinePiece piece, HeldMarks *held) {
    int32_t from = height_in_steps(canvas, line.from.y), to = height_in_steps(canvas, line.to.y);
    int32_t enters = MAX(MIN(from, to), piece.top * CANVAS_STEPS);
    int32_t bottom = MIN(MAX(from, to), piece.bottom * CANVAS_STEPS), sign = to > from ? 1 : -1;
    if (enters >= bottom)
        return;
    double run = (line.to.x - line.from.x) / (line.to.y - line.from.y);
    double left = MIN(line.from.x, line.to.x), right = MAX(line.from.x, line.to.x);
    double x = line.from.x + (enters * (1.0 / CANVAS_STEPS) - line.from.y) * run;
    x = CLAMP(x, left, right);
    for (int row = enters >> CANVAS_STEP_BITS; enters < bottom; row++) {
        int32_t leaves = MIN(bottom, (row + 1) * CANVAS_STEPS);
        double next_x = line.from.x + (leaves * (1.0 / CANVAS_STEPS) - line.from.y) * run;
        next_x = CLAMP(next_x, left, right);
        mark_side_row(canvas, piece, row, MIN(x, next_x), MAX(x, next_x), sign * (leaves - enters), held);
        enters = leaves;
        x = next_x;
    }
}

// A stroke with round ends, as seen from its first point.
typedef struct {
    double along_x, along_y, length; // a unit vector, and how far the line goes that way
    double reach, strength;
} StrokeAxis;

KERNEL_FN uint32_t stroke_share(const StrokeAxis *axis, double x, double y) {
    double along = x * axis->along_x + y * axis->along_y, aside = x * axis->along_y - y * axis->along_x;
    double beyond = MAX(-along, along - axis->length);
    double inside = axis->reach - (beyond > 0 ? sqrt(aside * aside + beyond * beyond) : fabs(aside));
    return (uint32_t)(int32_t)(axis->strength * CLAMP(inside, 0.0, 1.0) + 0.5);
}

KERNEL_FN void mark_stroke(const Coat *coat, PixelLine line, LinePiece piece) {
    const Canvas *canvas = &coat->canvas;
    const double least_length = 1e-6; // a shorter line is a dot, and a flatter one is level
    double across = line.to.x - line.from.x, down = line.to.y - line.from.y, reach = coat_reach(coat);
    double length = sqrt(across * across + down * down), inverse = length > least_length ? 1 / length : 0;
    StrokeAxis axis = {inverse > 0 ? across * inverse : 1, down * inverse, length, reach,
                       255 * MIN(2 * coat->radius, 1.0)};
    double per_row = fabs(down) > least_length ? 1 / down : 0;
    double spread = per_row != 0 ? reach * length * fabs(per_row) : INFINITY;
    double left = MIN(line.from.x, line.to.x) - reach, right = MAX(line.from.x, line.to.x) + reach;
    int top = pixel_after(MIN(line.from.y, line.to.y) - reach, canvas->height);
    int bottom = pixel_after(MAX(line.from.y, line.to.y) + reach, canvas->height);
    for (int row = MAX(top, piece.top); row < MIN(bottom, piece.bottom); row++) {
        double y = row + 0.5 - line.from.y, centre = line.from.x + y * across * per_row;
        int begin = pixel_after(MAX(centre - spread, left), canvas->width) + piece.skip;
        int end = pixel_after(MIN(centre + spread, right), canvas->width);
        end = MIN(end, begin + piece.take);
        if (begin >= end)
            continue;
        uint32_t start = row_start(canvas, row);
        for (int column = begin; column < end; column++)
            atomic_max_u32(canvas->coverage + start + column,
                           stroke_share(&axis, column + 0.5 - line.from.x, y));
        for (uint32_t tile = (start + begin) / CANVAS_TILE; tile * CANVAS_TILE < start + end; tile++)
            atomic_max_u32(canvas->touched + tile, 1);
    }
}

// Call marks_put_down after the last line.
KERNEL_FN void line_mark(const Coat *coat, PixelLine line, LinePiece piece, HeldMarks *held) {
    if (coat->is_fill)
        mark_side(&coat->canvas, line, piece, held);
    else
        mark_stroke(coat, line, piece);
}
