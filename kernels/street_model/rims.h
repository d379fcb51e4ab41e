// The outlines of roads. A rim is a cross-section of a road's side. Strips, bends and junctions are all drawn
// between rims, and take those that they share from the same functions, so they meet exactly.
#pragma once

#include "kernels/street_model/sheets.h"

#define MOST_CORNER_RIMS 12
#define SAME_LEVEL 2.5F // metres; roads that are nearer in height are in each other's way

typedef struct {
    Vec3 kerb, back; // both at the height of the road's surface
    float rise;      // of the kerb
    float along;     // metres, for the textures
} Rim;

// Two rims that face each other across a road, as seen in the direction of travel.
typedef struct {
    Rim left, right;
} RoadSection;

// What draws one strip, bend or corner.
typedef struct {
    const StreetWorld *world;
    SoupCursor *cursor;
    CityPart part;
    uint32_t edges[2]; // that it is drawn for
} RoadPen;

// How far a point is above the carriageway of another road, between two bounds; -INFINITY if there is none.
// Only existing roads lie so close, or ones that meet at a sharp angle.
KERNEL_RARE_FN float height_over_other_road(const RoadPen *pen, Vec3 point, float least, float limit) {
    NearEdges near = road_grid_near(&pen->world->grid, point.x, -point.z);
    float most = -INFINITY;
    for (uint32_t at = 0; at < near.count; at++) {
        uint32_t edge = near.edges[at];
        const Arm *arm = &pen->world->arms[2 * (size_t)edge];
        Vec local = arm_frame(arm, point.x, -point.z);
        float over = point.y - arm_height(arm, local.x);
        if (edge != pen->edges[0] && edge != pen->edges[1] && local.x >= 0 && local.x <= arm->length &&
            fabsf(local.y) < arm->half_width && over > least && over < limit)
            most = MAX(most, over);
    }
    return most;
}

// A junction is a bridge's if all its arms are, and else a highway's if any is.
KERNEL_FN CityPart junction_part(const Arm *arms, uint32_t first) {
    unsigned all = arms[first].flags, any = all;
    for (uint32_t half = arms[first].after; half != first; half = arms[half].after) {
        all &= arms[half].flags;
        any |= arms[half].flags;
    }
    return all & EDGE_BRIDGE ? PART_BRIDGES : any & EDGE_HIGHWAY ? PART_HIGHWAYS : PART_STREETS;
}

// Whether anything of the edge, or else of the junction at the arm's node, can be in the window.
KERNEL_FN bool arm_is_in_sight(const Arm *arm, const Arm *end, Extent window) {
    const double most_reach = 60; // metres: a long trim, the widest road and its verge
    Extent box = extent_with(extent_around(arm->x, arm->y), end->x, end->y);
    return arm->degree > 0 && extent_touches(extent_widen(box, most_reach), window);
}

// A point beside the arm, measured from its node. `left` is negative on the arm's right.
KERNEL_FN Vec arm_offset(const Arm *arm, float along, float left) {
    return vec_step(vec_scale(arm->direction, along), vec_left(arm->direction), left);
}

KERNEL_FN Vec3 node_point(const Arm *arm, Vec offset, float height) {
    return model_point(arm->x + offset.x, arm->y + offset.y, height);
}

KERNEL_FN Rim rim_at_node(const Arm *arm, Vec kerb, Vec back, float height, float rise) {
    Rim rim = {node_point(arm, kerb, height), node_point(arm, back, height), rise, 0};
    return rim;
}

// `side` is 1 for the arm's left, and -1 for its right.
KERNEL_FN Rim arm_rim(const Arm *arm, float along, float side) {
    return rim_at_node(arm, arm_offset(arm, along, side * arm->half_width),
                       arm_offset(arm, along, side * arm_reach(arm)), arm_height(arm, along), arm->kerb);
}

KERNEL_FN Vec3 point_between(Vec3 from, Vec3 to, float share) {
    return share >= 1 ? to : vec3_step(from, vec3_sub(to, from), share);
}

KERNEL_FN Rim rim_between(const Rim *from, const Rim *to, float share) {
    Rim rim = {point_between(from->kerb, to->kerb, share), point_between(from->back, to->back, share),
               (float)math_mix(from->rise, to->rise, share), (float)math_mix(from->along, to->along, share)};
    return rim;
}

// The level direction away from the road.
KERNEL_FN Vec3 rim_outward(const Rim *rim) {
    return vec3_unit(vec3(rim->back.x - rim->kerb.x, 0, rim->back.z - rim->kerb.z), vec3(1, 0, 0));
}

// Where the strip meets the arm's junction, as seen leaving the node or else arriving at it.
KERNEL_FN RoadSection arm_mouth(const Arm *arm, bool is_arriving) {
    float left = is_arriving ? -1.0F : 1.0F;
    RoadSection section = {arm_rim(arm, arm->trim, left), arm_rim(arm, arm->trim, -left)};
    return section;
}

// A quadratic Bézier curve.
KERNEL_FN Vec curve_point(Vec from, Vec control, Vec to, float share) {
    float rest = 1 - share;
    return vec_step(vec_step(vec_scale(from, rest * rest), control, 2 * rest * share), to, share * share);
}

// Where the lines `left` metres beside a road meet, as it arrives by one arm and leaves by another.
KERNEL_FN Vec mitre_offset(const Arm *in, const Arm *out, float left) {
    Vec sum = vec_sub(vec_left(out->direction), vec_left(in->direction));
    return vec_scale(sum, left / (1 - vec_dot(in->direction, out->direction)));
}

// Their number is even, so that one section lies on the node. A piece of a bend that climbs is twisted, and
// its two triangles stray from the graph by more the further it turns.
KERNEL_FN int bend_pieces(const Arm *in, const Arm *out) {
    const float most_turn = 0.22F, least_turn = 0.03F; // radians, of a pair of pieces
    const float most_twist = 0.07F;                    // metres
    float climb = MAX(fabsf(in->grade), fabsf(out->grade)) * MAX(in->half_width, out->half_width);
    float turn = climb * most_turn > most_twist ? MAX(most_twist / climb, least_turn) : most_turn;
    return 2 + 2 * (int)(vec_length(vec_add(in->direction, out->direction)) / turn);
}

KERNEL_FN Vec bend_offset(const Arm *in, const Arm *out, float left_in, float left_out, float share) {
    return curve_point(arm_offset(in, in->trim, -left_in), mitre_offset(in, out, (left_in + left_out) / 2),
                       arm_offset(out, out->trim, left_out), share);
}

// Each section of a bend is level, at the height that the graph has where it crosses that section.
KERNEL_FN RoadSection bend_section(const Arm *in, const Arm *out, int piece, int pieces) {
    if (piece == 0 || piece == pieces)
        return arm_mouth(piece == 0 ? in : out, piece == 0);
    float share = (float)piece / (float)pieces, rise = (float)math_mix(in->kerb, out->kerb, share);
    Vec left = bend_offset(in, out, in->half_width, out->half_width, share);
    Vec right = bend_offset(in, out, -in->half_width, -out->half_width, share);
    const Arm *near = 2 * piece < pieces ? in : out;
    Vec from = vec_in_frame(left, near->direction), to = vec_in_frame(right, near->direction);
    float along = from.x + (to.x - from.x) * from.y / (from.y - to.y);
    float height = arm_height(near, 2 * piece == pieces ? 0 : CLAMP(along, 0.0F, near->trim));
    RoadSection section = {
        rim_at_node(in, left, bend_offset(in, out, arm_reach(in), arm_reach(out), share), height, rise),
        rim_at_node(in, right, bend_offset(in, out, -arm_reach(in), -arm_reach(out), share), height, rise)};
    return section;
}

// The rims round the gap between two arms of a junction, from the left of `in` to the right of `out`, which
// is next to it counter-clockwise.
typedef struct {
    Rim rims[MOST_CORNER_RIMS];
    int count;
} CornerRims;

// Where two lines beside the arms meet, or as near to that as `ends` metres along each allow.
KERNEL_FN Vec corner_control(const Arm *in, const Arm *out, float beside_in, float beside_out, Vec ends) {
    float along_in = arms_meet(in, out, beside_in, beside_out),
          along_out = arms_meet(out, in, beside_out, beside_in);
    return vec_scale(vec_add(arm_offset(in, MIN(along_in, ends.x), beside_in),
                             arm_offset(out, MIN(along_out, ends.y), -beside_out)),
                     0.5F);
}

// The corner of a block. Its heights pass from the plane of one arm to that of the other.
KERNEL_FN void corner_round_inward(CornerRims *corner, const Arm *in, const Arm *out) {
    const int pieces = 4;
    float wanted_in = arms_rounding_end(in, out), wanted_out = arms_rounding_end(out, in);
    Vec ends = vec(CLAMP(wanted_in, 0.0F, in->trim), CLAMP(wanted_out, 0.0F, out->trim));
    Vec kerb_control = corner_control(in, out, in->half_width, out->half_width, ends);
    Vec back_control = corner_control(in, out, arm_reach(in), arm_reach(out), ends);
    corner->rims[corner->count++] = arm_rim(in, ends.x, 1);
    for (int piece = 1; piece < pieces; piece++) {
        float share = (float)piece / (float)pieces;
        Vec kerb = curve_point(arm_offset(in, ends.x, in->half_width), kerb_control,
                               arm_offset(out, ends.y, -out->half_width), share);
        Vec back = curve_point(arm_offset(in, ends.x, arm_reach(in)), back_control,
                               arm_offset(out, ends.y, -arm_reach(out)), share);
        double height = math_mix(arm_height(in, vec_dot(kerb, in->direction)),
                                 arm_height(out, vec_dot(kerb, out->direction)), share);
        corner->rims[corner->count++] =
            rim_at_node(in, kerb, back, (float)height, (float)math_mix(in->kerb, out->kerb, share));
    }
    corner->rims[corner->count++] = arm_rim(out, ends.y, -1);
}

// The outside of a sharp turn, or a dead end: a level arc round the node.
KERNEL_FN void corner_round_outward(CornerRims *corner, const Arm *in, const Arm *out) {
    const double piece_angle = 21 * MATH_DEGREE;
    Vec first = vec_left(in->direction), last = vec_scale(vec_left(out->direction), -1);
    double angle = math_atan2(fabsf(vec_cross(first, last)), vec_dot(first, last));
    int pieces = 1 + (int)(angle / piece_angle);
    for (int piece = 0; piece <= pieces; piece++) {
        double share = (double)piece / pieces;
        Vec outward = vec_rotate(first, vec_of_angle(angle * share));
        corner->rims[corner->count++] =
            rim_at_node(in, vec_scale(outward, (float)math_mix(in->half_width, out->half_width, share)),
                        vec_scale(outward, (float)math_mix(arm_reach(in), arm_reach(out), share)), in->z,
                        (float)math_mix(in->kerb, out->kerb, share));
    }
}

KERNEL_FN void corner_rims(CornerRims *corner, const Arm *in, const Arm *out) {
    corner->rims[0] = arm_rim(in, in->trim, 1);
    corner->count = 1;
    if (arms_enclose_corner(out, in))
        corner_round_inward(corner, in, out);
    else if (vec_dot(in->direction, out->direction) >= -BEND_COSINE)
        corner_round_outward(corner, in, out);
    else
        corner->rims[corner->count++] = rim_at_node(
            in, mitre_offset(in, out, -(in->half_width + out->half_width) / 2),
            mitre_offset(in, out, -(arm_reach(in) + arm_reach(out)) / 2), in->z, (in->kerb + out->kerb) / 2);
    corner->rims[corner->count++] = arm_rim(out, out->trim, -1);
}
