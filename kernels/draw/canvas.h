// The picture that is being painted, and the kernels that put paint on it.
//
// Paint goes on in coats of one colour. The shapes of a coat first leave their marks in `coverage`, in any
// order, and note which tiles they touched. A tile is a short stretch of one row. Then the coat is blended
// into the pixels, which clears the marks again. A tile that nothing touched costs next to nothing.
//
// A stroke's mark is its share of the pixel, out of 255. A fill's mark is how much more of the pixel is
// covered than of the one on its left, out of CANVAS_FULL, so the sum along the row gives the share.
#pragma once

#include "kernels/math/color.h"

enum {
    CANVAS_TILE = 32,      // pixels
    CANVAS_STEP_BITS = 10, // the corners of an area are rounded to a 1024th of a pixel
    CANVAS_STEPS = 1 << CANVAS_STEP_BITS,
    CANVAS_FULL = CANVAS_STEPS * CANVAS_STEPS,
};

typedef struct {
    int width, height;
    uint32_t row_tiles; // enough for one more pixel than the width
    uint32_t *pixels;   // those of a Picture, so red is the low byte
    uint32_t *coverage; // CANVAS_TILE for each tile
    uint32_t *touched;  // 0 or 1 for each tile
    uint32_t *carries;  // for each tile, the sum of a fill's marks to its left
} Canvas;

// Coloured squares from the picture's top left corner, enough of them to cover it.
typedef struct {
    const Color *colors; // row by row; 0 for none
    int columns, rows;
    int side; // pixels
} SquareGrid;

typedef struct {
    Canvas canvas;
    Color color;
} CanvasArgs;

typedef struct {
    Canvas canvas;
    SquareGrid squares;
} SquareArgs;

// The word whose bytes in memory are red, green, blue and alpha.
KERNEL_FN uint32_t canvas_pixel_of(Color color) {
    return color >> 24 | (color >> 8 & 0xff00) | (color & 0xff00) << 8 | color << 24;
}

// Each of these takes an index for each tile, but for canvas_carry, which takes one for each row. A fill
// needs canvas_sum and then canvas_carry before it is blended.
KERNEL_DECLARE(canvas_clear, CanvasArgs);
KERNEL_DECLARE(canvas_sum, CanvasArgs);
KERNEL_DECLARE(canvas_carry, CanvasArgs);
KERNEL_DECLARE(canvas_blend_fill, CanvasArgs);
KERNEL_DECLARE(canvas_blend_stroke, CanvasArgs);
KERNEL_DECLARE(canvas_blend_squares, SquareArgs);
