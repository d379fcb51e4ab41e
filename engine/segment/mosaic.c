#include "engine/segment/mosaic.h"

#include "engine/segment/outline.h"
#include "kernels/math/math.h"
#include "kernels/math/random.h"
#include "kernels/segment/mosaic.h"

#include <stdlib.h>

#define STRETCH_SAMPLES 16384
#define CLIPPED_SHARE 0.02 // of the pixels, at each end of a stretch
#define MAX_SUBSAMPLES 4   // along each side of a pixel, in a reduced picture
#define MS_PER_SUBSAMPLE 3e-6
#define SENSOR_BITS 14 // the most that a sensor is taken to keep in a sample of 16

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

// Finds the range of samples to show, from pixels picked at random. The image itself is not stored, so each
// pixel's value is drawn from its region's mean and deviation. That keeps the contrast much the same at every
// scale. Leaves `range` alone if the band is the same everywhere.
static void find_stretch(const Regions *regions, size_t band, double *samples, double range[2]) {
    size_t count = 0;
    for (size_t i = 0; i < STRETCH_SAMPLES; i++) {
        int32_t label = regions_label(regions, random_hash(0, i) % (regions->width * regions->height));
        if (label < 0)
            continue;
        size_t index = (size_t)label * regions->bands + band;
        // An even spread from -√3 to √3 has a deviation of 1.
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
    return regions->white == UINT16_MAX && brightest < 1 << SENSOR_BITS;
}

void mosaic_find_ranges(Context *context, Mosaic *mosaic, ContrastStretch stretch, const double range[2]) {
    const Regions *regions = &mosaic->regions;
    double *samples = CONTEXT_NEW_HOST(context, double, STRETCH_SAMPLES);
    bool stretches = stretch == STRETCH_AUTO ? needs_stretch(regions) : stretch == STRETCH_PERCENTILE;
    for (int channel = 0; channel < 3 && context_ok(context); channel++) {
        double *shown = mosaic->ranges[channel];
        shown[0] = regions->white ? 0 : range[0];
        shown[1] = regions->white ? regions->white : range[1];
        if (stretches)
            find_stretch(regions, mosaic->bands[channel], samples, shown);
    }
    context_free(context, samples);
}

typedef struct {
    const Mosaic *mosaic;
    const Image *image;
    Color *colors;
} Original;

static void color_original_row(void *state, size_t row, int thread) {
    const Original *original = state;
    const Mosaic *mosaic = original->mosaic;
    size_t width = mosaic->regions.width;
    for (size_t pixel = row * width; pixel < (row + 1) * width; pixel++) {
        Color color = 0;
        // A pixel without data is not shown, and its samples may be NaN.
        for (int channel = 0; channel < 3 && mosaic->regions.labels[pixel] >= 0; channel++) {
            double sample = image_sample(original->image, pixel, (int)mosaic->bands[channel]);
            color = (color | mosaic_channel(sample, mosaic->ranges[channel])) << 8;
        }
        original->colors[pixel] = color | 0xff;
    }
}

void mosaic_show_original(Context *context, Mosaic *mosaic, const Image *image) {
    const Regions *regions = &mosaic->regions;
    // A job may have been stored by a release that read its image differently.
    if (image->width != regions->width || image->height != regions->height ||
        (size_t)image->bands != regions->bands)
        context_fail(context, STATUS_INVALID,
                     "the image no longer reads as it did for this job; run it again");
    Original original = {mosaic, image, CONTEXT_NEW_HOST(context, Color, image_pixels(image))};
    if (context_ok(context))
        context_parallel(context, regions->height, color_original_row, &original);
    mosaic->original = original.colors;
}

// A colour for each region, in the back end's memory.
static const Color *region_colors(Context *context, const Mosaic *mosaic) {
    const Regions *regions = &mosaic->regions;
    RegionColorArgs args = {.band_count = regions->bands,
                            .colors = CONTEXT_NEW(context, Color, regions->count)};
    memcpy(args.bands, mosaic->bands, sizeof args.bands);
    memcpy(args.ranges, mosaic->ranges, sizeof args.ranges);
    uint64_t mark = context_mark(context);
    args.means = context_import(context, regions->means, regions->count * regions->bands * sizeof(double));
    mosaic_color_regions(context, regions->count, &args);
    context_release(context, mark);
    return args.colors;
}

static size_t colors_memory(const Regions *regions) {
    return regions->count * sizeof(Color) + STRETCH_SAMPLES * sizeof(double);
}

static size_t pixels_in(const Viewport *viewport) {
    return (size_t)viewport->width * (size_t)viewport->height;
}

static int subsamples_of(const Viewport *viewport) {
    return (int)CLAMP(ceil(viewport->pixel), 1, MAX_SUBSAMPLES);
}

Picture mosaic_paint(Context *context, const Mosaic *mosaic, const Viewport *viewport) {
    const Regions *regions = &mosaic->regions;
    MosaicArgs args = {.width = regions->width,
                       .height = regions->height,
                       .is_by_pixel = mosaic->original != NULL,
                       .border = mosaic->border,
                       .viewport = *viewport,
                       .subsamples = subsamples_of(viewport),
                       .pixels = CONTEXT_NEW(context, uint32_t, pixels_in(viewport))};
    uint64_t mark = context_mark(context);
    size_t pixels = regions->width * regions->height;
    args.colors = mosaic->original ? context_import(context, mosaic->original, pixels * sizeof(Color))
                                   : region_colors(context, mosaic);
    args.labels = context_import(context, regions->labels, pixels * sizeof(int32_t));
    if (regions->ancestors)
        args.ancestors = context_import(context, regions->ancestors, regions->finest_count * sizeof(int32_t));
    mosaic_paint_tiles(context, (size_t)mosaic_row_tiles(viewport) * viewport->height, &args);
    context_release(context, mark);
    return (Picture){viewport->width, viewport->height, (uint8_t *)args.pixels,
                     .has_flat_colors = !mosaic->original};
}

size_t mosaic_paint_memory(const Regions *regions, const Viewport *viewport) {
    return colors_memory(regions) + pixels_in(viewport) * sizeof(uint32_t);
}

double mosaic_paint_cpu_ms(const Viewport *viewport) {
    return MS_PER_SUBSAMPLE * (double)pixels_in(viewport) * subsamples_of(viewport) * subsamples_of(viewport);
}

// The arrays of a Shapes, while the outlines are added to them.
typedef struct {
    double *points;
    uint32_t *ring_starts, *shape_starts;
    uint32_t point_count, ring_count;
} OutlineArrays;

static void add_outline(OutlineArrays *arrays, const Outline *outline) {
    memcpy(arrays->points + 2 * (size_t)arrays->point_count, outline->points,
           2 * outline->count * sizeof(double));
    for (size_t ring = 0; ring < outline->ring_count; ring++) {
        arrays->point_count += outline->ring_sizes[ring];
        arrays->ring_starts[++arrays->ring_count] = arrays->point_count;
    }
    arrays->shape_starts[outline->region + 1] = arrays->ring_count;
}

// An outline has at most one point for each side of a pixel that is on it.
static size_t most_outline_points(const Regions *regions) {
    size_t sides = 0;
    for (size_t i = 0; i < regions->count; i++)
        sides += regions->perimeters[i];
    return sides;
}

Drawing mosaic_draw(Context *context, const Mosaic *mosaic, const Viewport *viewport, double tolerance) {
    const Regions *regions = &mosaic->regions;
    size_t most_points = most_outline_points(regions);
    OutlineArrays arrays = {CONTEXT_NEW(context, double, 2 * most_points),
                            CONTEXT_NEW(context, uint32_t, most_points / LEAST_RING_SIDES + 1),
                            CONTEXT_NEW(context, uint32_t, regions->count + 1)};
    Drawing drawing = {*viewport};
    if (!context_ok(context))
        return drawing;
    arrays.ring_starts[0] = arrays.shape_starts[0] = 0;
    uint64_t mark = context_mark(context);
    OutlineTracer *tracer = outlines_open(context, regions, 0, tolerance);
    for (size_t id = 0; id < regions->count && context_ok(context); id++) {
        Outline outline = outlines_get(tracer, id);
        add_outline(&arrays, &outline);
    }
    context_release(context, mark);
    Shapes shapes = {(uint32_t)regions->count, arrays.points, .ring_starts = arrays.ring_starts,
                     .shape_starts = arrays.shape_starts};
    LayerStyle style = {"regions", .stroke = mosaic->border, .width = MIN(viewport->pixel, 1.0)};
    drawing_add(&drawing, (Layer){style, SHAPE_AREA, .shapes = shapes,
                                  .palette = region_colors(context, mosaic), .palette_size = shapes.count});
    return drawing;
}

size_t mosaic_draw_memory(const Regions *regions, double tolerance) {
    size_t most_points = most_outline_points(regions);
    size_t starts = most_points / LEAST_RING_SIDES + regions->count + 2;
    return 2 * most_points * sizeof(double) + starts * sizeof(uint32_t) +
           outlines_memory(regions, tolerance) + colors_memory(regions);
}
