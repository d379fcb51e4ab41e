// Small convex polygons, counter-clockwise, which lots and buildings are cut from.
#pragma once

#include "kernels/road/geometry.h"

enum {
    MAX_CORNERS = 10,
};

typedef struct {
    Vec corners[MAX_CORNERS];
    int count;
} Polygon;

// Keeps the part where normal . point >= least. One with too many corners is dropped.
KERNEL_FN void polygon_clip(Polygon *polygon, Vec normal, float least) {
    Polygon old = *polygon;
    polygon->count = 0;
    for (int i = 0; i < old.count; i++) {
        Vec from = old.corners[i], to = old.corners[i + 1 < old.count ? i + 1 : 0];
        float at_from = vec_dot(normal, from) - least, at_to = vec_dot(normal, to) - least;
        bool stays = at_from >= 0, crosses = stays != (at_to >= 0);
        if (polygon->count + stays + crosses > MAX_CORNERS) {
            polygon->count = 0;
            return;
        }
        if (stays)
            polygon->corners[polygon->count++] = from;
        if (crosses)
            polygon->corners[polygon->count++] =
                vec_step(from, vec_sub(to, from), at_from / (at_from - at_to));
    }
}

KERNEL_FN Vec polygon_after(const Polygon *polygon, int corner) {
    return polygon->corners[corner + 1 < polygon->count ? corner + 1 : 0];
}

KERNEL_FN float polygon_area(const Polygon *polygon) {
    float twice = 0;
    for (int i = 0; i < polygon->count; i++)
        twice += vec_cross(vec_sub(polygon->corners[i], polygon->corners[0]),
                           vec_sub(polygon_after(polygon, i), polygon->corners[0]));
    return twice / 2;
}

// Drops corners that rounding to centimetres could fold over.
KERNEL_FN void polygon_tidy(Polygon *polygon) {
    const float shortest_side = 0.2F; // metres
    Polygon old = *polygon;
    polygon->count = 0;
    for (int i = 0; i < old.count; i++)
        if (vec_length(vec_sub(polygon_after(&old, i), old.corners[i])) > shortest_side)
            polygon->corners[polygon->count++] = old.corners[i];
}

// The least and the greatest x at which a level line meets it. The first is the greater if the line misses.
KERNEL_FN Vec polygon_span(const Polygon *polygon, float y) {
    Vec span = vec(INFINITY, -INFINITY);
    for (int i = 0; i < polygon->count; i++) {
        Vec from = polygon->corners[i], to = polygon_after(polygon, i);
        if ((from.y > y) == (to.y > y))
            continue;
        float x = from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
        span = vec(MIN(span.x, x), MAX(span.y, x));
    }
    return span;
}

KERNEL_FN Polygon polygon_rectangle(Vec low, Vec high) {
    Polygon rectangle = {{low, {high.x, low.y}, high, {low.x, high.y}}, 4};
    return rectangle;
}
