#include "engine/collider/frame.h"

#define LEAST_SIDE 1e-290
#define GREATEST_SIDE 1e290
#define FARTHEST 1e13   // sides from the origin; beyond it doubles are too coarse for a part
#define NEAR_ORIGIN 1.0 // sides; a mesh that begins farther off along an axis is moved

static double centre_along(double low, double high, double side) {
    return low > NEAR_ORIGIN * side ? low : high < -NEAR_ORIGIN * side ? high : 0;
}

MeshFrame frame_of_points(Context *context, const Point3 *points, size_t count) {
    Point3 low = points[0], high = low;
    for (size_t i = 1; i < count; i++) {
        low = point3_least(low, points[i]);
        high = point3_greatest(high, points[i]);
    }
    double side = point3_reach(point3_minus(high, low));
    if (side == 0)
        context_fail(context, STATUS_INVALID, "params.mesh has no size: all of it is at one point");
    if (side < LEAST_SIDE || side > GREATEST_SIDE) {
        context_fail(context, STATUS_INVALID, "params.mesh must be from %g to %g across", LEAST_SIDE,
                     GREATEST_SIDE);
        return (MeshFrame){.unit = 1};
    }
    if (point3_reach(low) > FARTHEST * side)
        context_fail(context, STATUS_INVALID,
                     "params.mesh lies more than %g times its size from the origin; move it nearer",
                     FARTHEST);
    MeshFrame frame = {{centre_along(low.x, high.x, side), centre_along(low.y, high.y, side),
                        centre_along(low.z, high.z, side)},
                       power_of_two_above(side)};
    frame.box = (PointBox){frame_place(&frame, low), frame_place(&frame, high)};
    frame.side = side / frame.unit;
    return frame;
}
