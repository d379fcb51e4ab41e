// What runs along the side of a road: a kerb and a pavement, or a shoulder, and then a verge that slopes into
// the ground, a wall down to it, or a bridge's parapet. Sides run with the road on their left.
#pragma once

#include "kernels/street_model/rims.h"
#include "kernels/street_model/turf.h"

// All of these are metres.
#define KERB_WIDTH 0.16F
#define VERGE_WIDTH 2.4F
#define VERGE_FALL 1.2F      // from the pavement to its foot, unless the ground is lower still
#define MOST_VERGE_FALL 2.8F // where it would fall further, a wall takes its place
#define VERGE_FOOTING 0.25F  // how deep a verge's foot is buried
#define APRON_DIP 0.03F      // under another road
#define WALL_FOOTING 1.5F    // below the ground at its ends, which may dip between them
#define SIDE_PIECE 6.0F      // the ground is looked at this often
#define FINE_SIDE_PIECE 1.3F
#define LEAST_SIDE 0.002F
#define PARAPET_HEIGHT 1.0F
#define PARAPET_WIDTH 0.3F
#define GIRDER_DEPTH 1.1F // from a bridge's road to its underside

// The asphalt is laid on from above, so it has no seams, and roads that overlap look the same.
KERNEL_FN SoupVertex road_vertex(Vec3 position, float facing) {
    return soup_vertex(position, vec3(0, facing, 0), position.x, position.z, NO_TINT);
}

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
    Vec3 outward = rim_outward(rim),
         position = vec3_step(point.is_from_back ? rim->back : rim->kerb, outward, point.out);
    position.y += point.up + (is_raised ? rim->rise : 0);
    return soup_vertex(position, vec3(outward.x * point.normal.x, point.normal.y, outward.z * point.normal.x),
                       rim->along, point.v, NO_TINT);
}

// The surface between two points of the profile, of which `inner` comes first from the road. Only the foot of
// the kerb is not raised by it.
KERNEL_RARE_FN void add_band(const RoadPen *pen, int sheet, const Rim *from, const Rim *to,
                             ProfilePoint inner, ProfilePoint outer, bool starts_at_road) {
    const SoupVertex corners[4] = {profile_vertex(from, inner, !starts_at_road),
                                   profile_vertex(from, outer, true), profile_vertex(to, outer, true),
                                   profile_vertex(to, inner, !starts_at_road)};
    soup_quad(pen->cursor, sheet, corners);
}

KERNEL_FN void add_pavement(const RoadPen *pen, const Rim *from, const Rim *to) {
    const Vec up = vec(0, 1);
    ProfilePoint foot = profile_point(false, 0, 0, vec(-1, 0), 0),
                 back = profile_point(true, 0, 0, up, PAVEMENT_WIDTH);
    if (from->rise + to->rise == 0) {
        back.v = SHOULDER_WIDTH;
        add_band(pen, road_sheet(pen->part, ROAD_ASPHALT), from, to, profile_point(false, 0, 0, up, 0), back,
                 true);
        return;
    }
    // The kerb's edge has one slanted normal, which makes it look worn round.
    ProfilePoint edge = profile_point(false, 0, 0, vec(-0.6F, 0.8F), KERB_HEIGHT), joint = edge;
    int concrete = road_sheet(pen->part, ROAD_CONCRETE);
    add_band(pen, concrete, from, to, foot, edge, true);
    if (!pen->cursor->soup->is_plain) {
        float room = vec3_length(vec3_sub(from->back, from->kerb)) / 2;
        joint = profile_point(false, MIN(KERB_WIDTH, room), 0, up, KERB_HEIGHT + KERB_WIDTH);
        add_band(pen, concrete, from, to, edge, joint, false);
    }
    joint.normal = up;
    joint.v = 0;
    add_band(pen, road_sheet(pen->part, ROAD_PAVING), from, to, joint, back, false);
}

// The point of a bridge's outline with this number: over the parapet, down the girder, and in under the road.
KERNEL_FN ProfilePoint parapet_point(int number) {
    const float outs[] = {0, 0, PARAPET_WIDTH, PARAPET_WIDTH, 0};
    const float ups[] = {0, PARAPET_HEIGHT, PARAPET_HEIGHT, -GIRDER_DEPTH / 2, -GIRDER_DEPTH - KERB_HEIGHT};
    return profile_point(number < 4, outs[number], ups[number], vec(0, 0), outs[number] - ups[number]);
}

KERNEL_FN void add_parapet(const RoadPen *pen, const Rim *from, const Rim *to) {
    const Vec normals[] = {{-1, 0}, {0, 1}, {1, 0}, {0.3F, -0.95F}};
    for (int face = 0; face < 4; face++) {
        ProfilePoint inner = parapet_point(face), outer = parapet_point(face + 1);
        inner.normal = outer.normal = normals[face];
        outer.v -= face == 3 ? PAVEMENT_WIDTH : 0;
        add_band(pen, road_sheet(pen->part, ROAD_CONCRETE), from, to, inner, outer, false);
    }
}

// Closes a parapet at its start, or else at its end.
KERNEL_FN void add_parapet_end(const RoadPen *pen, const Rim *rim, bool is_start) {
    Vec3 outward = rim_outward(rim),
         normal = vec3_scale(vec3(-outward.z, 0, outward.x), is_start ? 1.0F : -1.0F);
    SoupVertex corners[4];
    for (int at = 0; at < 4; at++) {
        ProfilePoint point = parapet_point(is_start ? 3 - at : at);
        point.up = point.up == 0 ? -GIRDER_DEPTH / 2 : point.up;
        corners[at] =
            soup_vertex(profile_vertex(rim, point, true).position, normal, point.out, -point.up, NO_TINT);
    }
    soup_quad(pen->cursor, road_sheet(pen->part, ROAD_CONCRETE), corners);
}

// Straight down from the back of the pavement.
KERNEL_FN void add_wall(const RoadPen *pen, const Rim *from, const Rim *to) {
    SoupVertex corners[4];
    for (int at = 0; at < 4; at++) {
        const Rim *rim = at < 2 ? from : to;
        corners[at] = profile_vertex(rim, profile_point(true, 0, 0, vec(1, 0), 0), true);
        Vec3 *position = &corners[at].position;
        if (at == 1 || at == 2) {
            float ground = world_height(pen->world, position->x, -position->z);
            position->y = MIN(position->y, ground) - WALL_FOOTING;
        }
        corners[at].uv.v = -position->y;
    }
    soup_quad(pen->cursor, SHEET_WALL, corners);
}

// Where the verge ends if the ground is high enough.
KERNEL_FN Vec3 verge_usual_foot(const RoadPen *pen, const Rim *rim) {
    float width = VERGE_WIDTH * edge_width_scale((float)pen->world->city.street_length);
    return profile_vertex(rim, profile_point(true, width, -VERGE_FALL, vec(0, 1), 0), true).position;
}

// How much further it must go down to reach the ground.
KERNEL_RARE_FN float verge_shortfall(const RoadPen *pen, Vec3 foot) {
    float shortfall = foot.y + VERGE_FOOTING - world_height(pen->world, foot.x, -foot.z);
    return MAX(shortfall, 0.0F);
}

KERNEL_FN Vec3 verge_foot(const RoadPen *pen, const Rim *rim) {
    Vec3 foot = verge_usual_foot(pen, rim);
    foot.y -= verge_shortfall(pen, foot);
    return foot;
}

KERNEL_FN Vec3 pavement_back(const Rim *rim) {
    return vec3(rim->back.x, rim->back.y + rim->rise, rim->back.z);
}

// It is lit as level ground is, so that it does not stand out from that.
KERNEL_FN void add_verge(const RoadPen *pen, const Rim *from, const Rim *to, Turf turf) {
    const Vec3 positions[4] = {pavement_back(from), verge_foot(pen, from), verge_foot(pen, to),
                               pavement_back(to)};
    SoupVertex corners[4];
    for (int at = 0; at < 4; at++)
        corners[at] = turf_vertex(pen->world, turf, positions[at], vec3(0, 1, 0));
    soup_quad(pen->cursor, turf.sheet, corners);
}

// Closes the start or else the end of a verge, and of its pavement.
KERNEL_RARE_FN void add_side_end(const RoadPen *pen, const Rim *rim, bool is_start, bool has_verge) {
    Vec3 outward = rim_outward(rim),
         normal = vec3_scale(vec3(-outward.z, 0, outward.x), is_start ? 1.0F : -1.0F);
    Vec3 foot = verge_foot(pen, rim), top = pavement_back(rim);
    const Vec3 outline[] = {vec3(rim->kerb.x, foot.y, rim->kerb.z),
                            has_verge ? foot : vec3(top.x, foot.y, top.z), top,
                            vec3(rim->kerb.x, top.y, rim->kerb.z)};
    SoupVertex corners[4];
    for (int at = 0; at < 4; at++) {
        Vec3 position = outline[is_start ? at : 3 - at];
        corners[at] =
            soup_vertex(position, normal, vec3_dot(vec3_sub(position, top), outward), -position.y, NO_TINT);
    }
    soup_quad(pen->cursor, SHEET_WALL, corners);
}

// Asphalt in place of a pavement, which slips under the road that is in its way.
KERNEL_FN void add_apron(const RoadPen *pen, const Rim *from, const Rim *to, float dip) {
    const Vec3 down = vec3(0, 2 * dip + APRON_DIP, 0);
    Rim start = {from->kerb, vec3_sub(from->back, down), 0, from->along};
    Rim end = {to->kerb, vec3_sub(to->back, down), 0, to->along};
    const Vec3 positions[4] = {start.kerb, start.back, end.back, end.kerb};
    SoupVertex corners[4];
    for (int at = 0; at < 4; at++)
        corners[at] = road_vertex(positions[at], 1);
    soup_quad(pen->cursor, road_sheet(pen->part, ROAD_ASPHALT), corners);
    if (pen->part != PART_BRIDGES)
        add_wall(pen, &start, &end);
}

typedef enum {
    SIDE_APRON,
    SIDE_PARAPET,
    SIDE_WALL,
    SIDE_VERGE,
} SideKind;

typedef struct {
    SideKind kind;
    Turf turf;    // of a verge
    float dip;    // metres that an apron's road stands over the other
    bool is_even; // nothing in it follows the ground, so it can be drawn in one with the next piece
} SideStyle;

KERNEL_FN void style_verge(const RoadPen *pen, const Rim *rim, bool takes_turf, SideStyle *style) {
    Vec3 foot = verge_usual_foot(pen, rim);
    float shortfall = verge_shortfall(pen, foot);
    float fall = VERGE_FALL + shortfall;
    if (fall > MOST_VERGE_FALL ||
        height_over_other_road(pen, point_between(pavement_back(rim), foot, 0.4F), -VERGE_FALL / 2, fall) >
            -INFINITY ||
        height_over_other_road(pen, foot, -VERGE_FALL / 2, fall) > -INFINITY)
        style->kind = SIDE_WALL;
    style->is_even = style->is_even && shortfall == 0 && style->kind == SIDE_VERGE;
    if (!takes_turf || pen->cursor->soup->is_plain)
        return;
    Turf turf = turf_at(pen->world, foot.x, -foot.z);
    style->turf.sheet = turf.sheet == SHEET_FIELD ? (uint8_t)SHEET_GRASS : turf.sheet;
}

KERNEL_RARE_FN SideStyle side_style(const RoadPen *pen, const Rim *from, const Rim *to) {
    SideStyle style = {pen->part == PART_BRIDGES ? SIDE_PARAPET : SIDE_VERGE, {SHEET_GRASS, 0}, 0, true};
    for (int probe = 0; probe < 3; probe++) {
        Rim rim = rim_between(from, to, 0.05F + 0.45F * (float)probe);
        float over =
            height_over_other_road(pen, point_between(rim.kerb, rim.back, 0.5F), -SAME_LEVEL, SAME_LEVEL);
        if (over > -INFINITY) {
            style.kind = SIDE_APRON;
            style.dip = MAX(style.dip, over);
            style.is_even = false;
        } else if (style.kind == SIDE_VERGE) {
            style_verge(pen, &rim, probe == 1, &style);
        }
    }
    return style;
}

// The pieces that have been styled, and are still to be drawn.
typedef struct {
    Rim start, end;
    SideStyle style;
    bool is_empty;
} SideRun;

KERNEL_RARE_FN void add_side_run(const RoadPen *pen, const SideRun *run) {
    if (run->style.kind == SIDE_APRON) {
        add_apron(pen, &run->start, &run->end, run->style.dip);
        return;
    }
    add_pavement(pen, &run->start, &run->end);
    if (run->style.kind == SIDE_PARAPET)
        add_parapet(pen, &run->start, &run->end);
    else if (run->style.kind == SIDE_VERGE)
        add_verge(pen, &run->start, &run->end, run->style.turf);
    else
        add_wall(pen, &run->start, &run->end);
}

// Where the kind changes, the side that reaches further out gets an end.
KERNEL_RARE_FN void extend_side_run(const RoadPen *pen, SideRun *run, const Rim *end, const SideStyle *style,
                                    bool may_join) {
    bool joins = may_join && style->is_even && run->style.is_even && turf_equal(style->turf, run->style.turf);
    if (!run->is_empty && !joins) {
        add_side_run(pen, run);
        if (style->kind != run->style.kind && pen->part != PART_BRIDGES)
            add_side_end(pen, &run->end, style->kind > run->style.kind,
                         MAX(style->kind, run->style.kind) == SIDE_VERGE);
        run->start = run->end;
    }
    run->end = *end;
    run->style = *style;
    run->is_empty = false;
}

// The world knows the ground no further out than its margin, so a run is shorter than that. Where another
// road is in the way the pieces are cut finer, so that the pavement runs right up to it.
KERNEL_RARE_FN void add_side(const RoadPen *pen, const Rim *from, const Rim *to) {
    const int longest_run = (int)((WORLD_MARGIN - 2 * VERGE_WIDTH) / SIDE_PIECE) - 1;
    float length =
        (vec3_length(vec3_sub(to->back, from->back)) + vec3_length(vec3_sub(to->kerb, from->kerb))) / 2;
    if (length < LEAST_SIDE)
        return;
    int pieces = 1 + (int)(length / SIDE_PIECE);
    SideRun run = {*from, *from, {SIDE_APRON, {0, 0}, 0, false}, true};
    for (int piece = 0; piece < pieces; piece++) {
        Rim end = rim_between(from, to, (float)(piece + 1) / (float)pieces);
        SideStyle style = side_style(pen, &run.end, &end);
        int bits = style.kind == SIDE_APRON ? 1 + (int)(length / (float)pieces / FINE_SIDE_PIECE) : 1;
        for (int bit = 0; bit < bits; bit++) {
            if (bits > 1) {
                end = rim_between(from, to, ((float)piece + (float)(bit + 1) / (float)bits) / (float)pieces);
                style = side_style(pen, &run.end, &end);
            }
            extend_side_run(pen, &run, &end, &style, piece % longest_run != 0);
        }
    }
    add_side_run(pen, &run);
}
