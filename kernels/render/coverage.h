// Which samples a triangle covers, by edge functions in homogeneous coordinates (Olano and Greer 1997).
//
// No triangle is ever cut: one that passes behind the eye needs no special case, and each sample is clipped
// by its own depth. Two triangles compute exactly opposite values along an edge that they share, so they
// leave no gap. A sample's values never depend on where a scan began, so the work may be split in any way.
#pragma once

#include "kernels/render/camera.h"

#define BOX_SLACK 0.02F // samples; it covers the rounding of a corner's place
#define SHORT_ROW 8     // samples; a row this short is tested whole

// Samples, with both ends included.
typedef struct {
    int left, top, right, bottom;
} SampleBox;

// A corner's weight at the sample (x, y), counted from the middle of the view.
typedef struct {
    double per_x, per_y, base;
} EdgeFunction;

typedef struct {
    EdgeFunction weights[3]; // all are at least 0 inside the triangle
    bool faces_away;
} Coverage;

// Widens a box by the place where the edge between two corners crosses the near plane, if it does.
KERNEL_FN Box3 coverage_add_crossing(Box3 box, Vec3 from, Vec3 to, float near) {
    if ((from.z < near) == (to.z < near))
        return box;
    double share = ((double)near - from.z) / ((double)to.z - from.z);
    return box3_with(box, vec3((float)(math_mix(from.x, to.x, share) / near),
                               (float)(math_mix(from.y, to.y, share) / near), near));
}

// The box on the view of what lies beyond the near plane.
KERNEL_FN Box3 coverage_in_perspective(const Camera *camera, const Vec3 seen[3]) {
    Box3 box = box3_empty();
    for (int corner = 0; corner < 3; corner++) {
        Vec3 at = seen[corner];
        if (at.z >= camera->near)
            box = box3_with(box, vec3(at.x / at.z, at.y / at.z, at.z));
        box = coverage_add_crossing(box, at, seen[corner == 2 ? 0 : corner + 1], camera->near);
    }
    return box;
}

// The samples from `low` to `high` along an axis that has `count` of them. Returns false if there are none.
KERNEL_FN bool coverage_find_range(float low, float high, int count, int *first, int *last) {
    float middle = 0.5F * (float)count - 0.5F, end = (float)count;
    low += middle - BOX_SLACK;
    high += middle + BOX_SLACK;
    if (!(high >= 0 && low < end))
        return false;
    *first = low < 0 ? 0 : (int)low + 1;
    *last = high < end ? (int)high : count - 1;
    return *first <= *last;
}

// Returns false if the triangle, whose corners are from camera_see, can cover no sample.
KERNEL_FN bool coverage_find_box(const Camera *camera, const Vec3 seen[3], SampleBox *samples) {
    Box3 box = {seen[0], seen[0]};
    box = camera->has_perspective ? coverage_in_perspective(camera, seen)
                                  : box3_with(box3_with(box, seen[1]), seen[2]);
    return coverage_find_range(box.low.x, box.high.x, camera->width, &samples->left, &samples->right) &&
           coverage_find_range(box.low.y, box.high.y, camera->height, &samples->top, &samples->bottom);
}

KERNEL_FN EdgeFunction coverage_edge(const Camera *camera, Vec3 from, Vec3 to) {
    double from_w = camera->has_perspective ? from.z : 1, to_w = camera->has_perspective ? to.z : 1;
    EdgeFunction edge = {from.y * to_w - to.y * from_w, to.x * from_w - from.x * to_w,
                         (double)from.x * to.y - (double)to.x * from.y};
    return edge;
}

KERNEL_FN EdgeFunction coverage_flip_if(EdgeFunction edge, bool flips) {
    EdgeFunction flipped = {-edge.per_x, -edge.per_y, -edge.base};
    return flips ? flipped : edge;
}

// Returns false for a triangle that is seen edge on.
KERNEL_FN bool coverage_begin(Coverage *coverage, const Camera *camera, const Vec3 seen[3]) {
    EdgeFunction opposite = coverage_edge(camera, seen[1], seen[2]);
    double area = opposite.per_x * seen[0].x + opposite.per_y * seen[0].y +
                  opposite.base * (camera->has_perspective ? seen[0].z : 1);
    coverage->faces_away = area > 0; // rows run down, which mirrors the winding
    coverage->weights[0] = coverage_flip_if(opposite, area < 0);
    coverage->weights[1] = coverage_flip_if(coverage_edge(camera, seen[2], seen[0]), area < 0);
    coverage->weights[2] = coverage_flip_if(coverage_edge(camera, seen[0], seen[1]), area < 0);
    return area != 0;
}

// Whether a box lies wholly outside one of the triangle's edges, by more than a sample so that rounding
// cannot matter.
KERNEL_FN bool coverage_misses(const Coverage *coverage, const Camera *camera, SampleBox box) {
    for (int corner = 0; corner < 3; corner++) {
        EdgeFunction edge = coverage->weights[corner];
        double x = (edge.per_x > 0 ? box.right + 1 : box.left - 1) - (0.5 * camera->width - 0.5);
        double y = (edge.per_y > 0 ? box.bottom + 1 : box.top - 1) - (0.5 * camera->height - 0.5);
        if (edge.per_x * x + edge.per_y * y + edge.base < 0)
            return true;
    }
    return false;
}

// Narrows the columns from `first` to `last` to those that may be inside an edge, with one to spare. Its
// weight in this row is `at_middle` in the column `middle`. Long thin triangles cover little of their box.
KERNEL_FN void coverage_narrow(double per_x, double at_middle, double middle, int *first, int *last) {
    if (*last - *first < SHORT_ROW || per_x == 0)
        return;
    double crossing = middle - at_middle / per_x;
    int column = (int)CLAMP(crossing, *first - 2.0, *last + 2.0);
    if (per_x > 0)
        *first = MAX(*first, column - 1);
    else
        *last = MIN(*last, column + 1);
}
