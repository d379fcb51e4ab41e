#include "engine/segment/mosaic.h"

#include "engine/segment/outline.h"
#include "kernels/math.h"
#include "kernels/random.h"

#include <stdlib.h>

#define STRETCH_SAMPLES 16384
#define CLIPPED_SHARE 0.02 // of the pixels, at each end of a stretch
#define MAX_SUBSAMPLES 4   // along each side of a pixel, in a reduced picture

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void find_extremes(const Regions *regions, size_t band, double range[2]) {
    range[0] = INFINITY;
    range[1] = -INFINITY;
    for (size_t i = 0; i < regions->count; i++) {
        range[0] = MIN(range[0], regions->means[i * regions->bands + band]);
        range[1] = MAX(range[1], regions->means[i * regions->bands + band]);
    }
}

// From scattered pixels, each imitated by its region's mean and deviation, so that the contrast is much the
// same at every scale. Leaves `range` alone if the band is the same everywhere.
static void find_stretch(const Regions *regions, size_t band, double *samples, double range[2]) {
    size_t count = 0;
    for (size_t i = 0; i < STRETCH_SAMPLES; i++) {
        int32_t label = regions->labels[random_hash(0, i) % (regions->width * regions->height)];
        if (label < 0)
            continue;
        size_t index = (size_t)label * regions->bands + band;
        samples[count] = regions->means[index] + sqrt(3) * random_signed(1, i) * regions->deviations[index];
        count += isfinite(samples[count]) != 0;
    }
    qsort(samples, count, sizeof *samples, compare_doubles);
    size_t clipped = (size_t)(CLIPPED_SHARE * (double)count);
    double found[2];
    if (count > 0 && samples[clipped] < samples[count - 1 - clipped]) {
        found[0] = samples[clipped];
        found[1] = samples[count - 1 - clipped];
    } else {
        find_extremes(regions, band, found);
    }
    if (found[0] < found[1])
        memcpy(range, found, sizeof found);
}

// Grey and colour pictures are shown as they are, unless they keep a sensor's 12 or 14 bits in 16.
static bool needs_stretch(const Regions *regions) {
    if (regions->white == 0 || (regions->bands != 1 && regions->bands != 3))
        return true;
    double brightest = 0;
    for (size_t i = 0; i < regions->count * regions->bands; i++)
        brightest = MAX(brightest, regions->means[i]);
    return regions->white == UINT16_MAX && brightest < 1 << 14;
}

Color *mosaic_colors(Context *context, const Regions *regions, const size_t bands[3], Stretch stretch,
                     const double range[2]) {
    Color *colors = CONTEXT_NEW_ZEROED(context, Color, regions->count);
    double *samples = CONTEXT_NEW(context, double, STRETCH_SAMPLES);
    bool stretches = stretch == STRETCH_AUTO ? needs_stretch(regions) : stretch == STRETCH_PERCENTILE;
    for (int channel = 0; channel < 3 && context_ok(context); channel++) {
        double shown[] = {regions->white ? 0 : range[0], regions->white ? regions->white : range[1]};
        if (stretches)
            find_stretch(regions, bands[channel], samples, shown);
        for (size_t i = 0; i < regions->count; i++) {
            double mean = regions->means[i * regions->bands + bands[channel]];
            double value = shown[0] < shown[1] ? (mean - shown[0]) * 255 / (shown[1] - shown[0]) + 0.5 : 128;
            colors[i] |= (Color)CLAMP(value, 0.0, 255.0) << (24 - 8 * channel) | 0xff;
        }
    }
    context_free(context, samples);
    return colors;
}

size_t mosaic_colors_memory(const Regions *regions) {
    return regions->count * sizeof(Color) + STRETCH_SAMPLES * sizeof(double);
}

typedef struct {
    const Mosaic *mosaic;
    const Viewport *viewport;
    int subsamples;
    uint8_t *pixels;
} Painter;

// The image's column or row under a subsample; -1 before the image.
static int64_t source_of(const Painter *painter, double origin, int subsample) {
    double place = origin + (subsample + 0.5) * painter->viewport->pixel / painter->subsamples;
    return place < 0 ? -1 : (int64_t)place;
}

// A border is one subsample wide, and lies left of or above the line between two regions.
static Color subsample_color(const Painter *painter, int x, int y) {
    const Mosaic *mosaic = painter->mosaic;
    const Viewport *viewport = painter->viewport;
    int64_t column = source_of(painter, viewport->left, x), row = source_of(painter, viewport->top, y);
    int32_t label = regions_label_at(mosaic->regions, column, row);
    if (label < 0)
        return viewport->background;
    if (!mosaic->border)
        return mosaic->colors[label];
    int32_t right = regions_label_at(mosaic->regions, source_of(painter, viewport->left, x + 1), row);
    int32_t below = regions_label_at(mosaic->regions, column, source_of(painter, viewport->top, y + 1));
    if ((right == label || right < 0) && (below == label || below < 0))
        return mosaic->colors[label];
    return color_mix(mosaic->colors[label], mosaic->border | 0xff, color_channel(mosaic->border, 3) / 255.0);
}

static Color pixel_color(const Painter *painter, int x, int y) {
    int side = painter->subsamples;
    if (side == 1)
        return subsample_color(painter, x, y);
    uint32_t sums[3] = {0}, alpha = 0;
    for (int i = 0; i < side * side; i++) {
        Color color = subsample_color(painter, x * side + i % side, y * side + i / side);
        alpha += color_channel(color, 3);
        for (int channel = 0; channel < 3; channel++)
            sums[channel] += (uint32_t)color_channel(color, channel) * color_channel(color, 3);
    }
    Color mean = 0;
    for (int channel = 0; channel < 3 && alpha > 0; channel++)
        mean = (mean | (sums[channel] + alpha / 2) / alpha) << 8;
    return mean | alpha / (uint32_t)(side * side);
}

static void paint_row(void *state, size_t row, int thread) {
    const Painter *painter = state;
    uint8_t *out = painter->pixels + 4 * row * (size_t)painter->viewport->width;
    for (int x = 0; x < painter->viewport->width; x++) {
        Color color = pixel_color(painter, x, (int)row);
        for (int channel = 0; channel < 4; channel++)
            *out++ = color_channel(color, channel);
    }
}

Picture mosaic_paint(Context *context, const Mosaic *mosaic, const Viewport *viewport) {
    Painter painter = {mosaic, viewport, (int)CLAMP(ceil(viewport->pixel), 1, MAX_SUBSAMPLES),
                       context_alloc(context, (size_t)viewport->width * (size_t)viewport->height, 4)};
    context_parallel(context, (size_t)viewport->height, paint_row, &painter);
    return (Picture){viewport->width, viewport->height, painter.pixels};
}

typedef struct {
    const Mosaic *mosaic;
    const DrawingSink *sink;
} Drafter;

static void draw_region(void *state, const Outline *outline) {
    const Drafter *drafter = state;
    Shape shape = {SHAPE_AREA,          outline->points,
                   outline->count,      outline->ring_sizes,
                   outline->ring_count, .fill = drafter->mosaic->colors[outline->region]};
    drafter->sink->take(drafter->sink->state, &shape);
}

static void emit_regions(Context *context, const void *model, const Viewport *viewport,
                         const DrawingSink *sink) {
    const Mosaic *mosaic = model;
    drawing_layer(sink, (Layer){"regions", .stroke = mosaic->border, .width = MIN(viewport->pixel, 1.0)});
    outlines_trace(context, mosaic->regions, 0, draw_region, &(Drafter){mosaic, sink});
}

Drawing mosaic_drawing(const Mosaic *mosaic, Viewport viewport) {
    return (Drawing){emit_regions, mosaic, viewport};
}
