// Where the kerbs of the plain model's roads run. Two roads that are neighbours round a node share a corner,
// where their kerbs meet. But existing roads may have edges too short for their corners. At such a cramped
// node the roads end square, and overlap.
#pragma once

#include "kernels/city_model/fans.h"

typedef struct {
    double x, y;
    double z; // as the graph has it
} KerbPoint;

KERNEL_FN KerbPoint kerb_near(const City *city, uint32_t half, Vec offset) {
    KerbPoint point = {city_tail(city, half)[0] + offset.x, city_tail(city, half)[1] + offset.y,
                       city_tail(city, half)[2]};
    return point;
}

KERNEL_FN KerbPoint kerb_mix(KerbPoint from, KerbPoint to, double share) {
    KerbPoint point = {math_mix(from.x, to.x, share), math_mix(from.y, to.y, share),
                       math_mix(from.z, to.z, share)};
    return point;
}

// A point's metres along a half-edge, and to the left of it.
KERNEL_FN Vec kerb_in_frame(const City *city, uint32_t half, KerbPoint point) {
    const double *tail = city_tail(city, half);
    return vec_in_frame(vec((float)(point.x - tail[0]), (float)(point.y - tail[1])),
                        city_direction(city, half));
}

// The height of the graph abreast of a point.
KERNEL_FN double graph_height(const City *city, uint32_t half, KerbPoint point) {
    double share = kerb_in_frame(city, half, point).x / city_edge_length(city, half / 2);
    return math_mix(city_tail(city, half)[2], city_tail(city, half ^ 1)[2], CLAMP(share, 0.0, 1.0));
}

// Where a half-edge crosses the line between its two kerbs. Without a junction that is at its node.
KERNEL_FN KerbPoint kerbs_crossing(const City *city, uint32_t half, KerbPoint left, KerbPoint right) {
    if (fan_after(city, fan_after(city, half)) == half)
        return kerb_near(city, half, vec(0, 0));
    float beside = kerb_in_frame(city, half, left).y, width = beside - kerb_in_frame(city, half, right).y;
    KerbPoint crossing = kerb_mix(left, right, width > 0 ? CLAMP(beside / width, 0.0F, 1.0F) : 0.5F);
    crossing.z = graph_height(city, half, crossing);
    return kerb_in_frame(city, half, crossing).x > 0 ? crossing : kerb_near(city, half, vec(0, 0));
}

typedef struct {
    KerbPoint point;
    float squeeze; // how many times further out the kerbs would meet, if the edges were long enough
} KerbCorner;

// The corner to the right of `one` and to the left of `other`, which is next to it clockwise.
KERNEL_FN KerbCorner kerb_corner(const City *city, uint32_t one, uint32_t other) {
    const double most_of_edge = 0.48;
    const float most_half_widths = 1.5F, least_sine = 1e-5F;
    Vec first = city_direction(city, one), second = city_direction(city, other);
    float first_width = (float)city_half_width(city, one / 2),
          second_width = (float)city_half_width(city, other / 2);
    float cosine = vec_dot(first, second), sine = vec_cross(second, first),
          widest = MAX(first_width, second_width);
    if (fabsf(sine) < 0.5F && cosine < 0) {
        Vec outward = vec_unit(vec_sub(vec_left(second), vec_left(first)), first);
        KerbCorner straight = {kerb_near(city, one, vec_scale(outward, widest)), 1};
        return straight;
    }
    // Existing roads may leave a node so close together that floats cannot tell them apart.
    sine = fabsf(sine) < least_sine ? least_sine : sine;
    Vec corner = vec_step(vec_scale(first, (second_width + first_width * cosine) / sine), vec_left(first),
                          -first_width);
    // It may not reach past the middle of a short edge, nor stand far out from a sharp bend.
    double along_first = vec_dot(corner, first) / (most_of_edge * city_edge_length(city, one / 2));
    double along_second = vec_dot(corner, second) / (most_of_edge * city_edge_length(city, other / 2));
    float outward = sine < 0 ? vec_length(corner) / (most_half_widths * widest) : 0;
    float excess = MAX((float)MAX(along_first, along_second), outward);
    KerbCorner held = {kerb_near(city, one, vec_scale(corner, 1 / MAX(excess, 1))),
                       (float)MAX(along_first, along_second)};
    return held;
}

// A bridge's deck is flat, so a corner that it has keeps to its plane.
KERNEL_FN KerbPoint kerb_between(const City *city, uint32_t one, uint32_t other) {
    KerbPoint point = kerb_corner(city, one, other).point;
    double share = is_on_bridge(city, one) == is_on_bridge(city, other) ? 0.5 : is_on_bridge(city, other);
    point.z = math_mix(graph_height(city, one, point), graph_height(city, other, point), share);
    return point;
}

// Whether shared corners would pinch an existing road at the tail of this half-edge.
KERNEL_FN bool node_is_cramped(const City *city, uint32_t first) {
    const float most_squeeze = 1.3F;
    if (!city->junctions)
        return false;
    for (uint32_t half = first, after; (after = fan_after(city, half)) != half; half = after) {
        if ((city->flags[half / 2] | city->flags[after / 2]) & EDGE_EXISTING &&
            kerb_corner(city, half, after).squeeze > most_squeeze)
            return true;
        if (after == first)
            break;
    }
    return false;
}

KERNEL_FN void kerbs_at_tail(const City *city, uint32_t half, KerbPoint *left, KerbPoint *right) {
    uint32_t beside = fan_after(city, half);
    if (beside != half && !node_is_cramped(city, half)) {
        *left = kerb_between(city, fan_before(city, half), half);
        *right = kerb_between(city, half, beside);
        return;
    }
    Vec across = vec_scale(vec_left(city_direction(city, half)), (float)city_half_width(city, half / 2));
    *left = kerb_near(city, half, across);
    *right = kerb_near(city, half, vec_scale(across, -1));
}

// An edge's two kerbs, each from its tail to its head.
typedef struct {
    KerbPoint left[2], right[2];
} RoadStrip;

KERNEL_FN RoadStrip road_strip(const City *city, uint32_t edge) {
    RoadStrip strip;
    kerbs_at_tail(city, 2 * edge, &strip.left[0], &strip.right[0]);
    kerbs_at_tail(city, 2 * edge + 1, &strip.right[1], &strip.left[1]);
    return strip;
}
