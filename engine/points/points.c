#include "engine/points/points.h"

#define ROUGH_BOX_POINTS 2048
#define EASY_EXPONENT 100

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

PointBox points_box_of_keys(const uint64_t keys[6]) {
    return (PointBox){{-ordered_value(keys[0]), -ordered_value(keys[1]), -ordered_value(keys[2])},
                      {ordered_value(keys[3]), ordered_value(keys[4]), ordered_value(keys[5])}};
}

PointBox points_box(Context *context, const Points *points, uint32_t stride) {
    uint64_t keys[6];
    BoundArgs args = {*points, stride, CONTEXT_NEW_ZEROED(context, uint64_t, COUNT_OF(keys))};
    points_bound(context, points->count / stride, &args);
    context_download(context, keys, args.keys, sizeof keys);
    context_free(context, args.keys);
    return context_ok(context) ? points_box_of_keys(keys) : (PointBox){0};
}

PointBox points_rough_box(Context *context, const Points *points) {
    return points_box(context, points, MAX(points->count / ROUGH_BOX_POINTS, 1));
}

static double largest_coordinate(Point3 point) {
    return MAX(fabs(point.x), MAX(fabs(point.y), fabs(point.z)));
}

static Point3 scaled(Point3 point, double factor) {
    return (Point3){point.x * factor, point.y * factor, point.z * factor};
}

Points points_at_easy_scale(Context *context, const Points *points, PointBox *box) {
    double size = MAX(largest_coordinate(box->low), largest_coordinate(box->high));
    int exponent = (int)(math_to_bits(size) >> 52) - 1023;
    if (size == 0 || (exponent > -EASY_EXPONENT && exponent < EASY_EXPONENT))
        return *points;
    size_t values = (size_t)points->count * (size_t)points->dimensions;
    ScaleArgs args = {points->coordinates, exact_power_of_two(CLAMP(-exponent, -1000, 1000)),
                      CONTEXT_NEW(context, double, values), CONTEXT_NEW_ZEROED(context, uint32_t, 1)};
    points_scale(context, values, &args);
    uint32_t rounded;
    context_download(context, &rounded, args.rounded, sizeof rounded);
    if (rounded) {
        context_free(context, args.out);
        return *points;
    }
    *box = (PointBox){scaled(box->low, args.factor), scaled(box->high, args.factor)};
    return (Points){args.out, points->count, points->dimensions};
}

Points points_gather(Context *context, const Points *points, const uint32_t *indices, uint32_t count) {
    GatherArgs args = {*points, indices, -1,
                       CONTEXT_NEW(context, double, (size_t)count *(size_t)points->dimensions)};
    points_copy(context, count, &args);
    return (Points){args.out, count, points->dimensions};
}
