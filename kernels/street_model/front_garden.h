// What lies between a building and its street: a path to the door, and perhaps a hedge.
#pragma once

#include "kernels/street_model/style.h"

#define HEDGE_SHARE 0.55F // of the houses that have the room
// All metres.
#define LEAST_PATH 1.0F
#define LONGEST_PATH 12.0F
#define PATH_HALF_WIDTH 0.7F
#define PATH_END_RISE 0.24F // above the ground, which is nearly the pavement's height
#define LEAST_HEDGED_GARDEN 2.2F
#define HEDGE_HALF_WIDTH 0.35F
#define HEDGE_OVERRUN 2.0F // beyond the house's sides, which is still within its lot

// Makes a bar of two ends with four vertices each. Seen from beyond the first, they run counter-clockwise.
KERNEL_FN void garden_close_bar(Pen *pen, uint32_t mark) {
    pen_triangle(pen, mark, mark + 1, mark + 2);
    pen_triangle(pen, mark, mark + 2, mark + 3);
    pen_join(pen, mark, mark + 4, 4);
    pen_triangle(pen, mark + 4, mark + 7, mark + 6);
    pen_triangle(pen, mark + 4, mark + 6, mark + 5);
}

// A strip with sides that slope into the ground. `from` and `to` are on the middle of its top.
KERNEL_FN void garden_path(Pen *pen, Vec3 from, Vec3 to, Vec side, float half_width) {
    const float verge = 0.25F, depth = 0.5F; // metres
    float metres = material_metres(MATERIAL_CONCRETE), length = vec3_length(vec3_sub(to, from));
    uint32_t mark = pen_mark(pen);
    for (int end = 0; end < 2; end++) {
        for (int at = 0; at < 4; at++) {
            bool is_foot = at % 3 == 0;
            float across = (at < 2 ? 1.0F : -1.0F) * (half_width + (is_foot ? verge : 0));
            pen_vertex(pen, vec3_add(end ? to : from, raised(vec_scale(side, across), is_foot ? -depth : 0)),
                       raised(vec_scale(side, is_foot ? across : 0), 1),
                       vec(across / metres, end ? length / metres : 0));
        }
    }
    garden_close_bar(pen, mark);
}

// It is left out if it would stand on a road, as at a corner.
KERNEL_FN void garden_hedge(Pen *pen, const Plot *plot, Vec from, Vec to, float height) {
    const float shortest = 1, sunk = 0.4F; // metres
    Vec along = vec_unit(vec_sub(to, from), vec(1, 0)), side = vec(along.y, -along.x);
    float length = vec_length(vec_sub(to, from)), metres = material_metres(MATERIAL_HEDGE);
    if (length < shortest || plot_road_gap(plot, from) < HEDGE_HALF_WIDTH ||
        plot_road_gap(plot, to) < HEDGE_HALF_WIDTH)
        return;
    uint32_t mark = pen_mark(pen);
    for (int end = 0; end < 2; end++) {
        Vec place = end ? to : from;
        float ground = plot_height(plot, place), onward = end ? 1.0F : -1.0F;
        for (int at = 0; at < 4; at++) {
            bool is_foot = at % 3 == 0;
            float across = (at < 2 ? 1.0F : -1.0F) * HEDGE_HALF_WIDTH;
            // The texture runs over the top from foot to foot, and is skewed so that the ends have some too.
            float over = across + (is_foot ? across / HEDGE_HALF_WIDTH * (height + sunk) : 0);
            pen_vertex(pen, raised(vec_step(place, side, across), ground + (is_foot ? -sunk : height)),
                       raised(vec_step(vec_scale(side, across), along, 0.1F * onward), is_foot ? 0 : 0.4F),
                       vec(((end ? length : 0) + (is_foot ? onward * height : 0)) / metres, over / metres));
        }
    }
    garden_close_bar(pen, mark);
}

KERNEL_FN void garden_build(Pen *pen, const Plot *plot, const Style *style) {
    const float gate_half_width = 2.4F, hedge_back = 0.6F; // metres
    const Wall *front = &plot->walls[plot->front];
    float door = front->length * ((float)style->door_bay + 0.5F) / (float)style_bays(style, front);
    float gap = front->road_gap, half = style->wall == MATERIAL_SHED_WALL ? gate_half_width : PATH_HALF_WIDTH;
    Vec gate = wall_point(front, door, gap);
    if (gap < LEAST_PATH || gap > LONGEST_PATH || fabsf(plot_road_gap(plot, gate)) > LEAST_PATH / 2)
        return;
    pen_choose(pen, MATERIAL_CONCRETE, NO_TINT);
    garden_path(pen, raised(gate, plot_height(plot, gate) + PATH_END_RISE),
                raised(wall_point(front, door, 0), style->floor), front->along, half);
    float chance = style_chance(style, STYLE_DRAW_HEDGE) / HEDGE_SHARE;
    if (!style->is_house || gap < LEAST_HEDGED_GARDEN || chance >= 1)
        return;
    float out = gap - hedge_back, height = (float)math_mix(0.9, 1.4, chance);
    pen_choose(pen, MATERIAL_HEDGE, color_mix(NO_TINT, 0xb8d0c8ff, chance));
    garden_hedge(pen, plot, wall_point(front, -HEDGE_OVERRUN, out), wall_point(front, door - half, out),
                 height);
    garden_hedge(pen, plot, wall_point(front, door + half, out),
                 wall_point(front, front->length + HEDGE_OVERRUN, out), height);
}
