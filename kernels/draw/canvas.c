#include "kernels/draw/canvas.h"

#include "kernels/math/math.h"

#define TILE_GRAIN 1024
#define EVEN_BYTES 0x00ff00ffU

// The part of a tile that is in the picture.
typedef struct {
    uint32_t *pixels;
    int column, row, size;
} TilePixels;

KERNEL_FN TilePixels pixels_of_tile(const Canvas *canvas, uint32_t tile) {
    int row = (int)(tile / canvas->row_tiles), column = (int)(tile % canvas->row_tiles) * CANVAS_TILE;
    TilePixels found = {canvas->pixels + (size_t)row * canvas->width + column, column, row,
                        MIN(canvas->width - column, (int)CANVAS_TILE)};
    return found;
}

KERNEL_FN uint32_t *marks_of_tile(const Canvas *canvas, uint32_t tile) {
    return canvas->coverage + (size_t)tile * CANVAS_TILE;
}

KERNEL_FN void clear_marks(const Canvas *canvas, uint32_t tile) {
    uint32_t *marks = marks_of_tile(canvas, tile);
    for (int x = 0; x < CANVAS_TILE; x++)
        marks[x] = 0;
    canvas->touched[tile] = 0;
}

// Mixes bytes 0 and 2 of two words at once, rounding to the nearest. `share` is out of 255.
KERNEL_FN uint32_t mix_even_bytes(uint32_t from, uint32_t to, uint32_t share) {
    uint32_t sum = (from & EVEN_BYTES) * (255 - share) + (to & EVEN_BYTES) * share + 0x00800080;
    return (sum + (sum >> 8 & EVEN_BYTES)) >> 8 & EVEN_BYTES;
}

KERNEL_FN uint32_t blend_on_translucent(uint32_t pixel, uint32_t paint, uint32_t over) {
    uint32_t under = ((pixel >> 24) * (255 - over) + 127) / 255, alpha = over + under, blended = alpha << 24;
    if (under == 0)
        return blended | (paint & 0xffffff);
    for (int shift = 0; shift < 24; shift += 8)
        blended |= ((paint >> shift & 255) * over + (pixel >> shift & 255) * under + alpha / 2) / alpha
                   << shift;
    return blended;
}

// `paint` is laid out as a pixel, and `share` is out of 255.
KERNEL_FN void blend(uint32_t *pixel, uint32_t paint, uint32_t share) {
    uint32_t over = (share * (paint >> 24) + 127) / 255;
    if (over == 255)
        *pixel = paint;
    else if (over > 0 && *pixel >> 24 < 255)
        *pixel = blend_on_translucent(*pixel, paint, over);
    else if (over > 0)
        *pixel = mix_even_bytes(*pixel, paint, over) | mix_even_bytes(*pixel >> 8, paint >> 8, over) << 8 |
                 0xff000000;
}

// By the even-odd rule, the share rises for one full pixel of the sum and falls for the next.
KERNEL_FN uint32_t share_of_sum(uint32_t sum) {
    uint32_t covered = sum % (2 * CANVAS_FULL);
    return (MIN(covered, 2 * CANVAS_FULL - covered) * 255 + CANVAS_FULL / 2) / CANVAS_FULL;
}

KERNEL_FN void set_pixels(TilePixels tile, uint32_t paint) {
    if (tile.size == CANVAS_TILE) // a compiler makes better code of a loop whose length it knows
        for (int x = 0; x < CANVAS_TILE; x++)
            tile.pixels[x] = paint;
    else
        for (int x = 0; x < tile.size; x++)
            tile.pixels[x] = paint;
}

KERNEL_WITH_GRAIN(canvas_clear, CanvasArgs, TILE_GRAIN) {
    set_pixels(pixels_of_tile(&a->canvas, i), canvas_pixel_of(a->color));
    clear_marks(&a->canvas, i);
}

KERNEL(canvas_sum, CanvasArgs) {
    const uint32_t *marks = marks_of_tile(&a->canvas, i);
    uint32_t sum = 0;
    if (a->canvas.touched[i])
        for (int x = 0; x < CANVAS_TILE; x++)
            sum += marks[x];
    a->canvas.carries[i] = sum;
}

KERNEL_WITH_GRAIN(canvas_carry, CanvasArgs, 256) {
    uint32_t *carries = a->canvas.carries + (size_t)i * a->canvas.row_tiles, sum = 0;
    for (uint32_t tile = 0; tile < a->canvas.row_tiles; tile++) {
        uint32_t own = carries[tile];
        carries[tile] = sum;
        sum += own;
    }
}

KERNEL_WITH_GRAIN(canvas_blend_fill, CanvasArgs, TILE_GRAIN) {
    uint32_t sum = a->canvas.carries[i], paint = canvas_pixel_of(a->color), share = share_of_sum(sum);
    if (!a->canvas.touched[i] && share == 0)
        return;
    TilePixels tile = pixels_of_tile(&a->canvas, i);
    if (a->canvas.touched[i]) {
        const uint32_t *marks = marks_of_tile(&a->canvas, i);
        for (int x = 0; x < tile.size; x++) {
            sum += marks[x];
            if (sum)
                blend(tile.pixels + x, paint, share_of_sum(sum));
        }
        clear_marks(&a->canvas, i);
    } else if (share == 255 && paint >> 24 == 255) {
        set_pixels(tile, paint);
    } else {
        for (int x = 0; x < tile.size; x++)
            blend(tile.pixels + x, paint, share);
    }
}

KERNEL_WITH_GRAIN(canvas_blend_stroke, CanvasArgs, TILE_GRAIN) {
    if (!a->canvas.touched[i])
        return;
    TilePixels tile = pixels_of_tile(&a->canvas, i);
    const uint32_t *marks = marks_of_tile(&a->canvas, i), paint = canvas_pixel_of(a->color);
    for (int x = 0; x < tile.size; x++)
        if (marks[x])
            blend(tile.pixels + x, paint, marks[x]);
    clear_marks(&a->canvas, i);
}

KERNEL_WITH_GRAIN(canvas_blend_squares, SquareArgs, TILE_GRAIN) {
    TilePixels tile = pixels_of_tile(&a->canvas, i);
    int side = a->squares.side, into_square = tile.column % side;
    const Color *color =
        a->squares.colors + (size_t)(tile.row / side) * a->squares.columns + tile.column / side;
    for (int x = 0; x < tile.size; x++) {
        blend(tile.pixels + x, canvas_pixel_of(*color), 255);
        if (++into_square == side) {
            into_square = 0;
            color++;
        }
    }
}
