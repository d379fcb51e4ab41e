#include "engine/points/points.h"

#define ROUGH_BOX_POINTS 2048
#define EASY_EXPONENT 100 // sizes within 2 to this power of 1 need no scaling

Points points_fetch(Context *context, const PointSource *source) {
    Points points = source->points;
    size_t values = (size_t)points.count * (size_t)points.dimensions;
    if (points.coordinates) {
        points.coordinates = context_import(context, points.coordinates, values * sizeof(double));
        return points;
    }
    DrawArgs args = {source->distribution, source->seed, points.dimensions,
                     CONTEXT_NEW(context, double, values)};
    points_draw(context, points.count, &args);
    points.coordinates = args.out;
    return points;
}

PointBox points_box(Context *context, const Points *points, uint32_t stride) {
    uint64_t keys[BOX_KEYS];
    BoundArgs args = {*points, stride, CONTEXT_NEW_ZEROED(context, uint64_t, COUNT_OF(keys))};
    points_bound(context, points->count / stride, &args);
    context_download(context, keys, args.keys, sizeof keys);
    context_free(context, args.keys);
    return context_ok(context) ? box_of_keys(keys) : (PointBox){0};
}

PointBox points_rough_box(Context *context, const Points *points) {
    return points_box(context, points, MAX(points->count / ROUGH_BOX_POINTS, 1));
}

Points points_at_easy_scale(Context *context, const Points *points, PointBox *box) {
    double size = MAX(point3_reach(box->low), point3_reach(box->high));
    int exponent = exponent_of_size(size);
    if (size == 0 || (exponent > -EASY_EXPONENT && exponent < EASY_EXPONENT))
        return *points;
    size_t values = (size_t)points->count * (size_t)points->dimensions;
    ScaleArgs args = {points->coordinates, scale_to_unit(size), CONTEXT_NEW(context, double, values),
                      CONTEXT_NEW_ZEROED(context, uint32_t, 1)};
    points_scale(context, values, &args);
    uint32_t rounded;
    context_download(context, &rounded, args.rounded, sizeof rounded);
    if (rounded) {
        context_free(context, args.out);
        return *points;
    }
    *box = (PointBox){point3_times(box->low, args.factor), point3_times(box->high, args.factor)};
    return (Points){args.out, points->count, points->dimensions};
}

Points points_gather(Context *context, const Points *points, const uint32_t *indices, uint32_t count) {
    GatherArgs args = {*points, indices, -1,
                       CONTEXT_NEW(context, double, (size_t)count *(size_t)points->dimensions)};
    points_copy(context, count, &args);
    return (Points){args.out, count, points->dimensions};
}
