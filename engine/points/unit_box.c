#include "engine/points/unit_box.h"

#define HUGE_COORDINATE 1e300
#define FARTHEST_CAMERA 1e30 // in the unit box's coordinates

UnitBox unit_box_of(PointBox box) {
    double reach =
        fmax(fmax(fmax(-box.low.x, box.high.x), fmax(-box.low.y, box.high.y)), fmax(-box.low.z, box.high.z));
    double share = reach > HUGE_COORDINATE ? 0.25 : 1;
    Point3 low = point3_times(box.low, share), span = point3_minus(point3_times(box.high, share), low);
    double side = fmax(span.x, fmax(span.y, span.z));
    return (UnitBox){
        share, {low.x + span.x / 2, low.y + span.y / 2, low.z + span.z / 2}, side > 0 ? side : 1};
}

// A point that is not given stays so.
static void move_into(const UnitBox *box, double point[3]) {
    if (isnan(point[0]))
        return;
    Point3 placed = unit_box_place(box, (Point3){point[0], point[1], point[2]});
    const double values[] = {placed.x, placed.y, placed.z};
    for (int axis = 0; axis < 3; axis++)
        point[axis] = CLAMP(values[axis], -FARTHEST_CAMERA, FARTHEST_CAMERA);
}

void unit_box_move_camera(const UnitBox *box, Perspective *perspective) {
    move_into(box, perspective->eye);
    move_into(box, perspective->look_at);
}
