// A pitched roof is the lowest of a few planes over the outline: two for a gable, or one for each open wall
// and a level one for hips. That fits any convex outline, and a wall with no plane of its own rises to meet
// the others.
#pragma once

#include "kernels/street_model/style.h"

// All metres.
#define ROOF_THICKNESS 0.18F
#define HIGHEST_ROOF 4.0F // above the eaves
#define LEAST_GABLE 0.03F

enum {
    MOST_SLOPES = MOST_PITCHED_WALLS + 1,
};

// Its underside is dot(rise, place) + base above the eaves.
typedef struct {
    Vec rise;
    float base;
} Slope;

typedef struct {
    Slope slopes[MOST_SLOPES];
    int count;
    float eaves;
    Polygon edge; // the outline with its overhangs
} Roof;

KERNEL_FN float slope_height(const Slope *slope, Vec place) {
    return vec_dot(slope->rise, place) + slope->base;
}

KERNEL_FN float roof_rise(const Roof *roof, Vec place) {
    float least = INFINITY;
    for (int at = 0; at < roof->count; at++)
        least = MIN(least, slope_height(&roof->slopes[at], place));
    return least;
}

// It starts where dot(inward, place) is `start`.
KERNEL_FN void roof_add_slope(Roof *roof, Vec inward, float start, float pitch) {
    Slope slope = {vec_scale(inward, pitch), -start * pitch};
    roof->slopes[roof->count++] = slope;
}

// The ridge runs along the street, unless the building stands free and is deeper than it is wide.
KERNEL_FN void roof_add_gable(Roof *roof, const Plot *plot, const Style *style, float pitch) {
    const Wall *front = &plot->walls[plot->front];
    Vec depth = outline_span(&plot->outline, front->outward),
        width = outline_span(&plot->outline, front->along);
    bool is_turned =
        (style->is_house || style->wall == MATERIAL_SHED_WALL) && depth.y - depth.x > width.y - width.x;
    Vec across = is_turned ? front->along : front->outward, span = is_turned ? width : depth;
    pitch = MIN(pitch, 2 * HIGHEST_ROOF / (span.y - span.x));
    roof_add_slope(roof, across, span.x, pitch);
    roof_add_slope(roof, vec_scale(across, -1), -span.y, pitch);
}

KERNEL_FN void roof_add_hips(Roof *roof, const Plot *plot, float pitch, float top) {
    for (const Wall *wall = plot->walls; wall < plot->walls + plot->outline.count; wall++)
        if (!wall_is_shared(wall))
            roof_add_slope(roof, vec_scale(wall->outward, -1), -vec_dot(wall->outward, wall->from), pitch);
    Slope level = {vec(0, 0), top};
    roof->slopes[roof->count++] = level;
}

KERNEL_FN void roof_plan(Roof *roof, const Plot *plot, const Style *style) {
    const float shed_pitch = 0.14F, mansard_pitch = 1.7F, mansard_top = 2.6F;
    const float usual_overhang = 0.42F, mansard_overhang = 0.16F;
    float pitch = (float)math_mix(0.5, 0.8, style_chance(style, STYLE_DRAW_PITCH)),
          overhangs[MAX_CORNERS] = {0};
    roof->count = 0;
    roof->eaves = style_eaves(style);
    if (style->roof == ROOF_GABLED)
        roof_add_gable(roof, plot, style, style->wall == MATERIAL_SHED_WALL ? shed_pitch : pitch);
    else if (style->roof == ROOF_MANSARD)
        roof_add_hips(roof, plot, mansard_pitch, mansard_top);
    else
        roof_add_hips(roof, plot, pitch, HIGHEST_ROOF);
    for (int side = 0; side < plot->outline.count; side++)
        overhangs[side] = wall_is_shared(&plot->walls[side]) ? 0
                          : style->roof == ROOF_MANSARD      ? mansard_overhang
                                                             : usual_overhang;
    roof->edge = outline_grown(&plot->outline, overhangs);
}

KERNEL_FN Vec place_between(Vec from, Vec to, float share) {
    return vec_step(from, vec_sub(to, from), share);
}

// The share of the way from one place to another at which the roof next bends after `share`; 1 if it does
// not.
KERNEL_FN float roof_next_bend(const Roof *roof, Vec from, Vec to, float share) {
    const float slack = 0.01F; // of the way, within which two bends are one
    Vec way = vec_sub(to, from), beyond = place_between(from, to, share + slack);
    const Slope *over = roof->slopes;
    for (const Slope *slope = roof->slopes + 1; slope < roof->slopes + roof->count; slope++)
        over = slope_height(slope, beyond) < slope_height(over, beyond) ? slope : over;
    float next = 1;
    for (const Slope *slope = roof->slopes; slope < roof->slopes + roof->count; slope++) {
        float gain = vec_dot(vec_sub(over->rise, slope->rise), way);
        if (gain > LEAST_GABLE)
            next = MIN(next, (slope_height(slope, from) - slope_height(over, from)) / gain);
    }
    next = MAX(next, share + slack);
    return next > 1 - slack ? 1 : next;
}

KERNEL_FN void roof_build_face(Pen *pen, const Roof *roof, const Style *style, const Slope *slope) {
    const Color lead = 0x989ca4ff;
    const float least_area = 0.01F;
    Polygon face = roof->edge;
    for (const Slope *other = roof->slopes; other < roof->slopes + roof->count; other++)
        if (other != slope)
            polygon_clip(&face, vec_sub(other->rise, slope->rise), slope->base - other->base);
    if (polygon_area(&face) < least_area)
        return;
    float pitch = vec_length(slope->rise);
    pen_choose(pen,
               pitch == 0 || style->wall == MATERIAL_SHED_WALL ? MATERIAL_SHEET_METAL : MATERIAL_ROOF_TILES,
               pitch == 0 ? lead : style->roof_tint);
    Vec uphill = vec_unit(slope->rise, vec_left(outline_direction(&roof->edge, 0)));
    float metres = material_metres(pen->material), stretch = sqrtf(1 + pitch * pitch);
    uint32_t mark = pen_mark(pen);
    for (int at = 0; at < face.count; at++) {
        Vec place = face.corners[at], local = vec_in_frame(vec_sub(place, face.corners[0]), uphill);
        if (vec_length(vec_sub(polygon_after(&face, at), place)) > LEAST_GABLE)
            pen_vertex(pen, raised(place, roof->eaves + ROOF_THICKNESS + slope_height(slope, place)),
                       vec3(-slope->rise.x, -slope->rise.y, 1),
                       vec(-local.y / metres, stretch * local.x / metres));
    }
    pen_fill(pen, mark);
}

KERNEL_FN void gable_vertex(Pen *pen, const Roof *roof, const Wall *wall, float share, float rise) {
    float metres = material_metres(pen->material);
    pen_vertex(pen, raised(place_between(wall->from, wall->to, share), roof->eaves + rise),
               raised(wall->outward, 0), vec(share * wall->length / metres, rise / metres));
}

// The wall between the eaves and the roof, if there is any. A shared one has no boards, so it rises to the
// tiles.
KERNEL_FN void roof_build_gable(Pen *pen, const Roof *roof, const Wall *wall) {
    float more = wall_is_shared(wall) ? ROOF_THICKNESS : 0;
    if (more + roof_rise(roof, place_between(wall->from, wall->to, 0.5F)) <= LEAST_GABLE)
        return;
    uint32_t mark = pen_mark(pen);
    gable_vertex(pen, roof, wall, 0, 0);
    gable_vertex(pen, roof, wall, 1, 0);
    float back = 0;
    for (int bend = 0; bend <= MOST_SLOPES; bend++) {
        float rise = more + roof_rise(roof, place_between(wall->to, wall->from, back));
        if (rise > LEAST_GABLE)
            gable_vertex(pen, roof, wall, 1 - back, rise);
        if (back == 1)
            break;
        back = roof_next_bend(roof, wall->to, wall->from, back);
    }
    pen_fill(pen, mark);
}

// One place on the way round the roof: at the wall, and below and above the roof's edge.
KERNEL_FN void boards_vertices(Pen *pen, const Roof *roof, Vec inner, Vec outer, Vec outward) {
    const float sunk = 0.05F; // metres into the wall's top, so that no crack shows
    float edge = roof->eaves + roof_rise(roof, outer);
    pen_vertex(pen, raised(inner, roof->eaves + roof_rise(roof, inner) - sunk), vec3(0, 0, -1), vec(0, 0));
    pen_vertex(pen, raised(outer, edge), raised(outward, -0.5F), vec(0, 0));
    pen_vertex(pen, raised(outer, edge + ROOF_THICKNESS), raised(outward, 0), vec(0, 0));
}

// On the tiles above the wall, to close the end of the boards.
KERNEL_FN void boards_end_vertex(Pen *pen, const Roof *roof, Vec inner, Vec outward) {
    pen_vertex(pen, raised(inner, roof->eaves + roof_rise(roof, inner) + ROOF_THICKNESS), raised(outward, 0),
               vec(0, 0));
}

// At the corner between two walls.
KERNEL_FN Vec boards_normal(const Wall *wall, const Wall *other) {
    return wall_is_shared(other) ? wall->outward : vec_blend(wall->outward, other->outward, 0.5F);
}

// Carries the boards on from the last place to another.
KERNEL_FN void boards_extend(Pen *pen, const Roof *roof, Vec inner, Vec outer, Vec outward) {
    uint32_t mark = pen_mark(pen);
    boards_vertices(pen, roof, inner, outer, outward);
    pen_join(pen, mark - 3, mark, 3);
}

// The boards round the roof's edge and under its overhang. They share their vertices, to save bytes, and stop
// at a shared wall.
KERNEL_FN void roof_build_boards(Pen *pen, const Roof *roof, const Plot *plot) {
    int count = plot->outline.count;
    for (int side = 0; side < count; side++) {
        const Wall *wall = &plot->walls[side], *before = &plot->walls[outline_before(&plot->outline, side)];
        const Wall *after = &plot->walls[(side + 1) % count];
        Vec from = roof->edge.corners[side], to = polygon_after(&roof->edge, side);
        if (wall_is_shared(wall))
            continue;
        if (side == 0 || wall_is_shared(before)) {
            uint32_t mark = pen_mark(pen);
            if (wall_is_shared(before))
                boards_end_vertex(pen, roof, wall->from, wall->outward);
            boards_vertices(pen, roof, wall->from, from, boards_normal(wall, before));
            pen_fill(pen, mark);
        }
        float share = roof_next_bend(roof, from, to, 0);
        for (int bend = 0; bend < MOST_SLOPES && share < 1; bend++) {
            Vec outer = place_between(from, to, share);
            boards_extend(pen, roof, segment_nearest(wall->from, wall->to, outer), outer, wall->outward);
            share = roof_next_bend(roof, from, to, share);
        }
        boards_extend(pen, roof, wall->to, to, boards_normal(wall, after));
        if (wall_is_shared(after)) {
            uint32_t last = pen_mark(pen);
            boards_end_vertex(pen, roof, wall->to, wall->outward);
            pen_triangle(pen, last - 1, last - 2, last - 3);
            pen_triangle(pen, last - 1, last - 3, last);
        }
    }
}

KERNEL_FN void roof_build_chimney(Pen *pen, const Roof *roof, const Plot *plot, const Style *style) {
    const float share = 0.5F;                               // of the roofs have one
    const float above = 1.2F, below = 0.6F, least_rise = 1; // metres
    float chance = style_chance(style, STYLE_DRAW_CHIMNEY);
    Vec ridge = vec_left(vec_unit(roof->slopes[0].rise, vec(1, 0)));
    Vec place = vec_step(outline_middle(&plot->outline), ridge,
                         (chance / share - 0.5F) * 0.6F * outline_breadth(&plot->outline));
    float rise = roof_rise(roof, place);
    if (chance > share || style->wall == MATERIAL_SHED_WALL || rise < least_rise)
        return;
    pen_choose(pen, MATERIAL_BRICK, style->wall == MATERIAL_BRICK_WALL ? style->tint : NO_TINT);
    pen_box(pen, place, ridge, vec(style->is_house ? 0.375F : 0.75F, 0.25F), roof->eaves + rise - below,
            roof->eaves + rise + above, false);
}

KERNEL_FN void roof_build_pitched(Pen *pen, const Plot *plot, const Style *style) {
    Roof roof;
    roof_plan(&roof, plot, style);
    for (int at = 0; at < roof.count; at++)
        roof_build_face(pen, &roof, style, &roof.slopes[at]);
    pen_choose(pen, style_blank(style), style->tint);
    for (int side = 0; side < plot->outline.count; side++)
        roof_build_gable(pen, &roof, &plot->walls[side]);
    pen_choose(pen, MATERIAL_PLASTER, style->wall == MATERIAL_COTTAGE_WALL ? 0x8c7460ff : NO_TINT);
    roof_build_boards(pen, &roof, plot);
    roof_build_chimney(pen, &roof, plot, style);
}
