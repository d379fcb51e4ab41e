#include "engine/points/camera.h"

#include "engine/render/bearing.h"

// A segment is cut this many pixels from the middle of the picture, where its ends cannot be seen.
#define SEGMENT_REACH (2.0 * PICTURE_MAX_SIDE)
#define CUTTING_PLANES 5

PlotCamera camera_facing(int dimensions, double azimuth, double elevation) {
    if (dimensions == 2)
        return (PlotCamera){.right = {1, 0, 0}, .down = {0, -1, 0}, .zoom = 1};
    double turn_sine, turn_cosine, tilt_sine, tilt_cosine;
    math_sincos(azimuth * MATH_DEGREE, &turn_sine, &turn_cosine);
    math_sincos(elevation * MATH_DEGREE, &tilt_sine, &tilt_cosine);
    return (PlotCamera){.right = {turn_cosine, 0, -turn_sine},
                        .down = {turn_sine * tilt_sine, -tilt_cosine, turn_cosine * tilt_sine},
                        .away = {-turn_sine * tilt_cosine, -tilt_sine, -turn_cosine * tilt_cosine},
                        .zoom = 1};
}

void camera_aim(PlotCamera *camera, Point3 from, Point3 to) {
    camera->origin = from;
    camera->unit = 1;
    camera->is_halved = false;
    for (int attempt = 0; attempt < 2; attempt++) {
        double longest = point3_reach(camera_offset(camera, to));
        if (longest <= DBL_MAX) {
            camera->unit = longest > 0 ? longest : 1;
            return;
        }
        camera->is_halved = true;
    }
}

static PlotCamera camera_looking(Context *context, Point3 eye, Point3 target) {
    PlotCamera ruler = {0};
    camera_aim(&ruler, target, eye);
    Point3 back = camera_offset(&ruler, eye);
    Bearing bearing = bearing_of_eye(context, (double[]){back.x, back.y, back.z});
    return camera_facing(3, bearing.azimuth, bearing.elevation);
}

PlotCamera camera_at_eye(Context *context, const Perspective *perspective, PointBox box, int width,
                         int height) {
    const double *given = perspective->look_at;
    Point3 eye = {perspective->eye[0], perspective->eye[1], perspective->eye[2]};
    // Halving first keeps the sum from overflowing.
    Point3 middle = point3_plus(point3_times(box.low, 0.5), point3_times(box.high, 0.5));
    Point3 farthest = {eye.x < middle.x ? box.high.x : box.low.x, eye.y < middle.y ? box.high.y : box.low.y,
                       eye.z < middle.z ? box.high.z : box.low.z};
    PlotCamera camera =
        camera_looking(context, eye, isnan(given[0]) ? middle : (Point3){given[0], given[1], given[2]});
    camera_aim(&camera, eye, farthest);
    double sine, cosine;
    math_sincos(perspective->fov / 2 * MATH_DEGREE, &sine, &cosine);
    camera.zoom = 0.5 * height * cosine / sine;
    camera.centre = (Point2){width / 2.0, height / 2.0};
    camera.has_perspective = true;
    return camera;
}

// Not negative on the side of the plane that is kept.
static double height_over_plane(Point3 seen, int plane) {
    double reach = SEGMENT_REACH * seen.z;
    const double heights[CUTTING_PLANES] = {seen.z - PLOT_NEAREST_DEPTH, reach - seen.x, reach + seen.x,
                                            reach - seen.y, reach + seen.y};
    return heights[plane];
}

static bool cut_at_plane(Point3 seen[2], int plane) {
    const double heights[] = {height_over_plane(seen[0], plane), height_over_plane(seen[1], plane)};
    if ((heights[0] < 0) == (heights[1] < 0))
        return heights[0] >= 0;
    double share = heights[0] / (heights[0] - heights[1]);
    seen[heights[1] < 0] = point3_mix(seen[0], seen[1], share);
    return true;
}

bool camera_place_segment(const PlotCamera *camera, Point3 from, Point3 to, Point2 ends[2]) {
    ends[0] = camera_place(camera, from);
    ends[1] = camera_place(camera, to);
    if (!camera->has_perspective)
        return true;
    Point3 seen[] = {camera_project(camera, from), camera_project(camera, to)};
    for (int plane = 0; plane < CUTTING_PLANES; plane++)
        if (!cut_at_plane(seen, plane))
            return false;
    for (int end = 0; end < 2; end++)
        ends[end] = (Point2){camera->centre.x + seen[end].x / seen[end].z,
                             camera->centre.y + seen[end].y / seen[end].z};
    return true;
}
