#include "kernels/steer/paint.h"

#include "kernels/blocks/land_use.h"
#include "kernels/land/ramp.h"

#define HALF_DIAGONAL 0.7072F // of a square with sides of 1

KERNEL_FN uint8_t base_pixel(const RefineArgs *a, uint32_t pixel) {
    if (!a->base.pixels)
        return 0;
    int32_t row = (int32_t)pixel / a->target.width / (a->target.height / a->base.height);
    int32_t column = (int32_t)pixel % a->target.width / (a->target.width / a->base.width);
    return ((const uint8_t *)a->base.pixels)[row * a->base.width + column];
}

// A ramp is a few pixels wide whatever their size, so it gets steeper as they get finer.
KERNEL_FN uint8_t smooth_pixel(const RefineArgs *a, uint32_t pixel) {
    float value = raster_smooth(&a->base, raster_pixel_centre(&a->target, pixel), false);
    float steepening = ramp_width(&a->base) / ramp_width(&a->target);
    return (uint8_t)CLAMP(GROUND_SOLID + (value - GROUND_SOLID) * steepening, 0.0F, (float)UINT8_MAX);
}

KERNEL(steer_refine, RefineArgs) {
    a->pixels[i] = a->is_smooth ? smooth_pixel(a, i) : base_pixel(a, i);
}

KERNEL(steer_keep_new_solid, RefineArgs) {
    bool is_solid = ((const uint8_t *)a->target.pixels)[i] >= GROUND_SOLID;
    a->pixels[i] = is_solid && base_pixel(a, i) < GROUND_SOLID ? UINT8_MAX : 0;
}

// Columns of one row. There are none if `first` is beyond `last`.
typedef struct {
    int32_t first, last;
} Columns;

// A dab as one row sees it: the row runs along y = 0.
typedef struct {
    Vec a, b;
} RowDab;

KERNEL_FN Vec span_including(Vec span, float x) {
    return vec(MIN(span.x, x), MAX(span.y, x));
}

// The columns whose centres are within `radius` of the dab's line. That shape is convex, and its outline is
// two circles and two straight sides.
KERNEL_FN Columns columns_within(const Raster *map, RowDab dab, float radius) {
    Vec span = vec(INFINITY, -INFINITY), aside = vec_left(vec_unit(vec_sub(dab.b, dab.a), vec(1, 0)));
    for (int side = 0; side < 2 && radius > 0; side++) {
        Vec centre = side ? dab.b : dab.a;
        if (fabsf(centre.y) <= radius) {
            float half = sqrtf(radius * radius - centre.y * centre.y);
            span = span_including(span_including(span, centre.x - half), centre.x + half);
        }
        Vec from = vec_step(dab.a, aside, side ? radius : -radius),
            to = vec_step(dab.b, aside, side ? radius : -radius);
        if ((from.y < 0) != (to.y < 0))
            span = span_including(span, from.x + (to.x - from.x) * from.y / (from.y - to.y));
    }
    Columns columns = {-math_floor(-CLAMP(span.x * map->columns_per_metre - 0.5, 0.0, (double)map->width)),
                       math_floor(CLAMP(span.y * map->columns_per_metre - 0.5, -1.0, map->width - 1.0))};
    return columns;
}

KERNEL_FN void fill_columns(uint8_t *row, Columns columns, uint8_t shade) {
    for (int32_t column = columns.first; column <= columns.last; column++)
        row[column] = shade;
}

// Only the rim needs a distance for each pixel.
KERNEL_FN void paint_ramp(const Raster *map, uint8_t *row, RowDab dab, float radius, bool draws) {
    float width = ramp_width(map);
    Columns outer = columns_within(map, dab, radius + width),
            inner = columns_within(map, dab, radius - width);
    fill_columns(row, inner, draws ? UINT8_MAX : 0);
    bool is_dot = dab.a.x == dab.b.x && dab.a.y == dab.b.y;
    for (int32_t column = outer.first; column <= outer.last; column++) {
        if (column >= inner.first && column <= inner.last) {
            column = inner.last;
            continue;
        }
        Vec point = vec((float)((column + 0.5) / map->columns_per_metre), 0);
        float inside =
            radius - vec_length(vec_sub(is_dot ? dab.a : segment_nearest(dab.a, dab.b, point), point));
        uint8_t value = ramp_value(draws ? inside : -inside, width);
        row[column] = draws ? MAX(row[column], value) : MIN(row[column], value);
    }
}

KERNEL_FN void paint_dab(const PaintArgs *a, uint8_t *row, RowDab dab, float radius, uint8_t shade) {
    const Raster *map = &a->target;
    bool is_solid = shade >= GROUND_SOLID;
    float corner = HALF_DIAGONAL / (float)MIN(map->columns_per_metre, map->rows_per_metre);
    if (a->brush == BRUSH_FLAT) // however fine it is, it covers a pixel
        fill_columns(row, columns_within(map, dab, MAX(radius, corner)), shade);
    else if (a->brush == BRUSH_AREA)
        fill_columns(row, columns_within(map, dab, radius), UINT8_MAX);
    else if (a->brush == BRUSH_CAUTIOUS)
        fill_columns(row, columns_within(map, dab, radius + (is_solid ? corner : -corner)), shade);
    else if (a->brush == BRUSH_RAMP)
        paint_ramp(map, row, dab, radius, is_solid);
    else if (shade >= UINT8_MAX * BUILT_UP_DENSITY)
        paint_ramp(map, row, dab, radius, false);
}

KERNEL_HEAVY(steer_paint, PaintArgs) {
    uint32_t first = i * (uint32_t)a->target.width;
    Spot west = spot_from_metres(vec(0, raster_pixel_centre(&a->target, first).y));
    float rim = ramp_width(&a->target);
    for (const Dab *dab = a->dabs; dab < a->dabs + a->dab_count; dab++) {
        RowDab seen = {spot_to(west, dab->a), spot_to(west, dab->b)};
        float radius = dab->radius + a->spread;
        if ((dab->map == a->map || a->brush == BRUSH_AREA) && MIN(seen.a.y, seen.b.y) <= radius + rim &&
            MAX(seen.a.y, seen.b.y) >= -radius - rim)
            paint_dab(a, a->pixels + first, seen, radius, dab->shade);
    }
}
