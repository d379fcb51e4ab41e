#include "kernels/segment/mosaic.h"

#include "kernels/draw/canvas.h"
#include "kernels/math/math.h"

KERNEL(mosaic_color_regions, RegionColorArgs) {
    Color color = 0;
    for (int channel = 0; channel < 3; channel++) {
        double mean = a->means[i * a->band_count + a->bands[channel]];
        color = (color | mosaic_channel(mean, a->ranges[channel])) << 8;
    }
    a->colors[i] = color | 0xff;
}

// The image's column or row under a subsample; -1 before the image.
KERNEL_FN int64_t source_of(const MosaicArgs *a, double origin, int subsample) {
    double place = origin + (subsample + 0.5) * a->viewport.pixel / a->subsamples;
    return place < 0 ? -1 : (int64_t)place;
}

// -1 outside the image too.
KERNEL_FN int32_t label_at(const MosaicArgs *a, int64_t column, int64_t row) {
    bool is_inside = (size_t)column < a->width && (size_t)row < a->height;
    int32_t finest = is_inside ? a->labels[(size_t)row * a->width + (size_t)column] : -1;
    return a->ancestors && finest >= 0 ? a->ancestors[finest] : finest;
}

// A border is one pixel of the picture wide, so that it does not fade when a large image is reduced. It lies
// left of or above the line between two regions. A pixel's first subsample decides for all of them.
KERNEL_FN bool is_on_border(const MosaicArgs *a, int x, int y) {
    const Viewport *viewport = &a->viewport;
    int side = a->subsamples;
    int64_t column = source_of(a, viewport->left, x * side), row = source_of(a, viewport->top, y * side);
    int32_t label = label_at(a, column, row);
    int32_t right = label_at(a, source_of(a, viewport->left, (x + 1) * side), row);
    int32_t below = label_at(a, column, source_of(a, viewport->top, (y + 1) * side));
    return label >= 0 && ((right != label && right >= 0) || (below != label && below >= 0));
}

KERNEL_FN Color subsample_color(const MosaicArgs *a, int x, int y, bool has_border) {
    const Viewport *viewport = &a->viewport;
    int64_t column = source_of(a, viewport->left, x), row = source_of(a, viewport->top, y);
    int32_t label = label_at(a, column, row);
    if (label < 0)
        return viewport->background;
    Color color = a->colors[a->is_by_pixel ? (size_t)row * a->width + (size_t)column : (size_t)label];
    return has_border ? color_mix(color, a->border | 0xff, color_channel(a->border, 3) / 255.0) : color;
}

KERNEL_FN Color pixel_color(const MosaicArgs *a, int x, int y) {
    int side = a->subsamples;
    bool has_border = a->border && is_on_border(a, x, y);
    if (side == 1)
        return subsample_color(a, x, y, has_border);
    uint32_t sums[3] = {0, 0, 0}, alpha = 0;
    for (int row = y * side; row < (y + 1) * side; row++) {
        for (int column = x * side; column < (x + 1) * side; column++) {
            Color color = subsample_color(a, column, row, has_border);
            alpha += color_channel(color, 3);
            for (int channel = 0; channel < 3; channel++)
                sums[channel] += (uint32_t)color_channel(color, channel) * color_channel(color, 3);
        }
    }
    Color mean = 0;
    for (int channel = 0; channel < 3 && alpha > 0; channel++)
        mean = (mean | (sums[channel] + alpha / 2) / alpha) << 8;
    return mean | alpha / (uint32_t)(side * side);
}

KERNEL(mosaic_paint_tiles, MosaicArgs) {
    uint32_t row_tiles = mosaic_row_tiles(&a->viewport);
    int y = (int)(i / row_tiles), begin = (int)(i % row_tiles) * MOSAIC_TILE;
    uint32_t *pixels = a->pixels + (size_t)y * a->viewport.width;
    for (int x = begin; x < MIN(begin + MOSAIC_TILE, a->viewport.width); x++)
        pixels[x] = canvas_pixel_of(pixel_color(a, x, y));
}
