#include "engine/hull/curve.h"

#include "kernels/hull/curve.h"
#include "kernels/runtime/primitives.h"

uint32_t *curve_order_points(Context *context, const Points *points, PointBox box, const uint32_t *kept,
                             uint32_t count, const PointGroups *groups) {
    Point3 size = point3_minus(box.high, box.low);
    double cells = 1 << CURVE_BITS;
    CurveArgs args = {*points,
                      kept,
                      groups ? groups->ids : NULL,
                      box.low,
                      {cells / size.x, cells / size.y, cells / size.z},
                      CONTEXT_NEW(context, uint64_t, count),
                      CONTEXT_NEW(context, uint32_t, count)};
    curve_keys(context, count, &args);
    primitive_sort(context, args.keys, args.places, count,
                   3 * CURVE_BITS + (groups ? bits_needed(groups->count - 1) : 0));
    context_free(context, args.keys);
    return args.places;
}
