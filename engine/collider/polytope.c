#include "engine/collider/polytope.h"

#define ON_PLANE 1e-13 // a corner that is no farther before a plane stays

void polytope_make_box(Polytope *polytope, const Point3 axes[3], Point3 low, Point3 high) {
    static const uint16_t links[8][3] = {{1, 4, 3}, {2, 5, 0}, {3, 6, 1}, {0, 7, 2},
                                         {7, 0, 5}, {4, 1, 6}, {5, 2, 7}, {6, 3, 4}};
    polytope->count = 8;
    for (int i = 0; i < 8; i++) {
        Point3 at = point3_times(axes[0], i % 4 == 1 || i % 4 == 2 ? high.x : low.x);
        at = point3_step(point3_step(at, axes[1], i % 4 >= 2 ? high.y : low.y), axes[2],
                         i >= 4 ? high.z : low.z);
        polytope->corners[i] = (PolytopeCorner){at, {links[i][0], links[i][1], links[i][2]}, .depth = NAN};
    }
}

void polytope_copy(Polytope *to, const Polytope *from) {
    to->count = from->count;
    memcpy(to->corners, from->corners, from->count * sizeof *from->corners);
}

// Going round a face, the link by which to leave a corner that was reached from another.
static int onward_link(const PolytopeCorner *corner, uint32_t from) {
    return corner->links[0] == from ? 1 : corner->links[1] == from ? 2 : 0;
}

// Each new corner finds the next by going round the face that the plane has cut. Returns whether all did.
static bool close_cut(Polytope *polytope, uint32_t old_count) {
    PolytopeCorner *corners = polytope->corners;
    for (uint32_t start = old_count; start < polytope->count; start++) {
        uint32_t from = start, at = corners[start].links[0];
        for (uint32_t steps = 0; at < old_count; steps++) {
            if (steps > old_count)
                return false;
            uint32_t next = corners[at].links[onward_link(&corners[at], from)];
            from = at;
            at = next;
        }
        if (corners[at].links[1] != at)
            return false;
        corners[start].links[2] = (uint16_t)at;
        corners[at].links[1] = (uint16_t)start;
    }
    return true;
}

void polytope_clip(Polytope *polytope, Plane plane) {
    PolytopeCorner *corners = polytope->corners;
    uint32_t old_count = polytope->count, kept = 0;
    double heights[POLYTOPE_MAX_CORNERS];
    uint16_t numbers[POLYTOPE_MAX_CORNERS];
    for (uint32_t i = 0; i < old_count; i++)
        heights[i] = plane_height(plane, corners[i].at);
    for (uint32_t i = 0; i < old_count; i++) {
        for (int link = 0; link < 3 && heights[i] <= ON_PLANE; link++) {
            uint16_t other = corners[i].links[link], made = (uint16_t)polytope->count;
            if (other >= old_count || heights[other] <= ON_PLANE)
                continue;
            Point3 at = point3_mix(corners[i].at, corners[other].at,
                                   MAX(heights[i] / (heights[i] - heights[other]), 0));
            corners[polytope->count++] = (PolytopeCorner){at, {(uint16_t)i, made, made}, .depth = NAN};
            corners[i].links[link] = made;
        }
    }
    uint32_t count = close_cut(polytope, old_count) ? polytope->count : 0;
    for (uint32_t i = 0; i < count; i++) {
        numbers[i] = (uint16_t)kept;
        if (i >= old_count || heights[i] <= ON_PLANE)
            corners[kept++] = corners[i];
    }
    for (uint32_t i = 0; i < kept; i++)
        for (int link = 0; link < 3; link++)
            corners[i].links[link] = corners[i].links[link] < count ? numbers[corners[i].links[link]] : 0;
    polytope->count = kept;
}

double polytope_volume(const Polytope *polytope) {
    const PolytopeCorner *corners = polytope->corners;
    uint8_t passed[POLYTOPE_MAX_CORNERS] = {0}; // a bit for each link
    double sum = 0;
    for (uint32_t edge = 0; edge < 3 * polytope->count; edge++) {
        Point3 first = corners[edge / 3].at;
        for (uint32_t at = edge / 3, link = edge % 3; !(passed[at] >> link & 1);) {
            uint32_t next = corners[at].links[link];
            passed[at] |= (uint8_t)(1 << link);
            sum += point3_dot(point3_minus(first, corners[0].at),
                              point3_normal(first, corners[at].at, corners[next].at));
            link = (uint32_t)onward_link(&corners[next], at);
            at = next;
        }
    }
    return fabs(sum) / 6;
}
