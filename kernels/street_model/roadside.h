// What runs along the side of a road: a kerb and a pavement, or a shoulder, and then a verge that slopes into
// the ground, a wall down to it, or a bridge's parapet. Sides run with the road on their left.
#pragma once

#include "kernels/street_model/rims.h"
#include "kernels/street_model/turf.h"

// All of these are metres.
#define KERB_WIDTH 0.16F
#define VERGE_WIDTH 2.4F
#define VERGE_FALL 1.2F
#define WALL_FOOTING 1.5F // below the ground at its ends, which may dip between them
#define SIDE_PIECE 6.0F   // the ground is looked at this often
#define SAME_LEVEL 2.5F   // roads that are nearer in height are in each other's way
#define PARAPET_HEIGHT 1.0F
#define PARAPET_WIDTH 0.3F
#define GIRDER_DEPTH 1.1F // from a bridge's road to its underside

typedef struct {
    const StreetWorld *world;
    SoupCursor *cursor;
    CityPart part;
    uint32_t edges[2]; // that it belongs to
} Roadside;

// A point of a side's profile.
typedef struct {
    bool is_from_back; // or else from the kerb
    float out, up;
    Vec normal; // outward, and up
    float v;    // metres across the texture
} ProfilePoint;

KERNEL_FN ProfilePoint profile_point(bool is_from_back, float out, float up, Vec normal, float v) {
    ProfilePoint point = {is_from_back, out, up, normal, v};
    return point;
}

KERNEL_FN SoupVertex profile_vertex(const Rim *rim, ProfilePoint point, bool is_raised) {
    Vec3 outward = rim_outward(rim), position = vec3_step(point.is_from_back ? rim->back : rim->kerb, outward, point.out);
    position.y += point.up + (is_raised ? rim->rise : 0);
    return soup_vertex(position, vec3(outward.x * point.normal.x, point.normal.y, outward.z * point.normal.x),
                       rim->along, point.v, UNTINTED);
}

// The surface between two points of the profile, of which `inner` comes first from the road. Only the foot of
// the kerb is not raised by it.
KERNEL_RARE_FN void add_band(const Roadside *side, int sheet, const Rim *from, const Rim *to, ProfilePoint inner,
                             ProfilePoint outer, bool starts_at_road) {
    const SoupVertex corners[4] = {profile_vertex(from, inner, !starts_at_road), profile_vertex(from, outer, true),
                                   profile_vertex(to, outer, true), profile_vertex(to, inner, !starts_at_road)};
    soup_quad(side->cursor, sheet, corners);
}

KERNEL_FN void add_pavement(const Roadside *side, const Rim *from, const Rim *to) {
    const Vec up = vec(0, 1);
    ProfilePoint foot = profile_point(false, 0, 0, vec(-1, 0), 0), back = profile_point(true, 0, 0, up, PAVEMENT_WIDTH);
    if (from->rise + to->rise == 0) {
        back.v = SHOULDER_WIDTH;
        add_band(side, road_sheet(side->part, ROAD_ASPHALT), from, to, profile_point(false, 0, 0, up, 0), back, true);
        return;
    }
    // The kerb's edge has one slanted normal, which makes it look worn round.
    ProfilePoint edge = profile_point(false, 0, 0, vec(-0.6F, 0.8F), KERB_HEIGHT), joint = edge;
    int concrete = road_sheet(side->part, ROAD_CONCRETE);
    add_band(side, concrete, from, to, foot, edge, true);
    if (!side->cursor->soup->is_plain) {
        float room = vec3_length(vec3_sub(from->back, from->kerb)) / 2;
        joint = profile_point(false, MIN(KERB_WIDTH, room), 0, up, KERB_HEIGHT + KERB_WIDTH);
        add_band(side, concrete, from, to, edge, joint, false);
    }
    joint.normal = up;
    joint.v = 0;
    add_band(side, road_sheet(side->part, ROAD_PAVING), from, to, joint, back, false);
}

// The point of a bridge's outline with this number: over the parapet, down the girder, and in under the road.
KERNEL_FN ProfilePoint parapet_point(int number) {
    const float outs[] = {0, 0, PARAPET_WIDTH, PARAPET_WIDTH, 0};
    const float ups[] = {0, PARAPET_HEIGHT, PARAPET_HEIGHT, -GIRDER_DEPTH / 2, -GIRDER_DEPTH - KERB_HEIGHT};
    return profile_point(number < 4, outs[number], ups[number], vec(0, 0), outs[number] - ups[number]);
}

KERNEL_FN void add_parapet(const Roadside *side, const Rim *from, const Rim *to) {
    const Vec normals[] = {{-1, 0}, {0, 1}, {1, 0}, {0.3F, -0.95F}};
    for (int face = 0; face < 4; face++) {
        ProfilePoint inner = parapet_point(face), outer = parapet_point(face + 1);
        inner.normal = outer.normal = normals[face];
        outer.v -= face == 3 ? PAVEMENT_WIDTH : 0;
        add_band(side, road_sheet(side->part, ROAD_CONCRETE), from, to, inner, outer, false);
    }
}

// Closes a parapet at its start, or else at its end.
KERNEL_FN void add_parapet_end(const Roadside *side, const Rim *rim, bool is_start) {
    Vec3 outward = rim_outward(rim), normal = vec3_scale(vec3(-outward.z, 0, outward.x), is_start ? 1.0F : -1.0F);
    SoupVertex corners[4];
    for (int at = 0; at < 4; at++) {
        ProfilePoint point = parapet_point(is_start ? 3 - at : at);
        point.up = point.up == 0 ? -GIRDER_DEPTH / 2 : point.up;
        corners[at] = soup_vertex(profile_vertex(rim, point, true).position, normal, point.out, -point.up, UNTINTED);
    }
    soup_quad(side->cursor, road_sheet(side->part, ROAD_CONCRETE), corners);
}

// Straight down from the back of the pavement, or else from the edge of the road itself.
KERNEL_FN void add_wall(const Roadside *side, const Rim *from, const Rim *to, bool is_at_back) {
    SoupVertex corners[4];
    for (int at = 0; at < 4; at++) {
        const Rim *rim = at < 2 ? from : to;
        corners[at] = profile_vertex(rim, profile_point(is_at_back, 0, 0, vec(1, 0), 0), is_at_back);
        Vec3 *position = &corners[at].position;
        if (at == 1 || at == 2) {
            float ground = world_height(side->world, position->x, -position->z);
            position->y = MIN(position->y, ground) - WALL_FOOTING;
        }
        corners[at].uv.v = -position->y;
    }
    soup_quad(side->cursor, SHEET_WALL, corners);
}

KERNEL_FN Vec3 verge_foot(const Rim *rim) {
    return profile_vertex(rim, profile_point(true, VERGE_WIDTH, -VERGE_FALL, vec(0, 1), 0), true).position;
}

// It is lit as level ground is, so that it does not stand out from that.
KERNEL_FN void add_verge(const Roadside *side, const Rim *from, const Rim *to, Turf turf) {
    SoupVertex corners[4];
    for (int at = 0; at < 4; at++) {
        const Rim *rim = at < 2 ? from : to;
        Vec3 top = vec3(rim->back.x, rim->back.y + rim->rise, rim->back.z);
        corners[at] = turf_vertex(side->world, turf, at == 1 || at == 2 ? verge_foot(rim) : top, vec3(0, 1, 0));
    }
    soup_quad(side->cursor, turf.sheet, corners);
}

// Whether a point is on the carriageway of another road. Only existing roads lie so close, or ones that meet at a
// sharp angle.
KERNEL_RARE_FN bool is_on_other_road(const Roadside *side, Vec3 point) {
    NearEdges near = road_grid_near(&side->world->grid, point.x, -point.z);
    for (uint32_t at = 0; at < near.count; at++) {
        uint32_t edge = near.edges[at];
        const Arm *arm = &side->world->arms[2 * (size_t)edge];
        Vec local = arm_frame(arm, point.x, -point.z);
        if (edge != side->edges[0] && edge != side->edges[1] && local.x >= 0 && local.x <= arm->length &&
            fabsf(local.y) < arm->half_width && fabsf(arm_height(arm, local.x) - point.y) < SAME_LEVEL)
            return true;
    }
    return false;
}

typedef enum {
    SIDE_BARE,    // another road is where its pavement would be
    SIDE_PARAPET,
    SIDE_WALL,
    SIDE_VERGE,
} SideKind;

typedef struct {
    SideKind kind;
    Turf turf; // of a verge
} SideStyle;

KERNEL_FN SideStyle side_style(const Roadside *side, const Rim *from, const Rim *to) {
    SideStyle style = {side->part == PART_BRIDGES ? SIDE_PARAPET : SIDE_VERGE, {SHEET_GRASS, 0}};
    for (int probe = 0; probe < 3; probe++) {
        Rim rim = rim_between(from, to, 0.05F + 0.45F * (float)probe);
        Vec3 foot = verge_foot(&rim);
        if (is_on_other_road(side, point_between(rim.kerb, rim.back, 0.5F))) {
            style.kind = SIDE_BARE;
            return style;
        }
        if (style.kind == SIDE_VERGE &&
            (world_height(side->world, foot.x, -foot.z) < foot.y || (probe == 1 && is_on_other_road(side, foot))))
            style.kind = SIDE_WALL;
        if (style.kind == SIDE_VERGE && probe == 2 && !side->cursor->soup->is_plain) {
            Turf turf = turf_at(side->world, foot.x, -foot.z);
            style.turf = turf.sheet == SHEET_FIELD ? style.turf : turf;
            style.turf.crop = 0;
        }
    }
    return style;
}

KERNEL_RARE_FN void add_side_run(const Roadside *side, const Rim *from, const Rim *to, SideStyle style) {
    if (style.kind != SIDE_BARE)
        add_pavement(side, from, to);
    if (style.kind == SIDE_PARAPET)
        add_parapet(side, from, to);
    else if (style.kind == SIDE_VERGE)
        add_verge(side, from, to, style.turf);
    else if (side->part != PART_BRIDGES)
        add_wall(side, from, to, style.kind == SIDE_WALL);
}

// Pieces of one style are drawn as one, but for walls, which follow the ground. The world knows no more than its
// margin, so a run is also no longer than that.
KERNEL_RARE_FN void add_side(const Roadside *side, const Rim *from, const Rim *to) {
    const int longest_run = (int)((WORLD_MARGIN - 2 * VERGE_WIDTH) / SIDE_PIECE) - 1;
    float length = vec3_length(vec3_sub(to->back, from->back)) + vec3_length(vec3_sub(to->kerb, from->kerb));
    if (length == 0)
        return;
    int pieces = 1 + (int)(length / 2 / SIDE_PIECE);
    Rim run_start = *from, start = *from;
    SideStyle run = {SIDE_BARE, {0, 0}};
    for (int piece = 0; piece < pieces; piece++) {
        Rim end = rim_between(from, to, (float)(piece + 1) / (float)pieces);
        SideStyle style = side_style(side, &start, &end);
        bool goes_on = style.kind == run.kind && (style.kind == SIDE_PARAPET || style.kind == SIDE_VERGE) &&
                       turf_equal(style.turf, run.turf) && piece % longest_run != 0;
        if (piece > 0 && !goes_on) {
            add_side_run(side, &run_start, &start, run);
            run_start = start;
        }
        run = style;
        start = end;
    }
    add_side_run(side, &run_start, to, run);
}
