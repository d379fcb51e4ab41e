// A building's walls. The texture carries the windows, so a wall of any size is one face, stretched to a
// whole number of bays. Only its foundation, its doors and its shops are faces of their own.
#pragma once

#include "kernels/street_model/style.h"

// All metres.
#define FOOTING 0.3F           // that a wall reaches below the lowest ground that was measured
#define LEAST_FOUNDATION 0.75F // a wall that is less far above the ground just goes on down
#define SILL_HEIGHT 0.7F       // the ground may rise so far above a floor before its windows go
#define LEAST_WINDOWED_WALL 2.0F
#define LEAST_SHOP_STEP 0.75F // that the ground must fall below the floor before shops follow it

#define AWNING_SHARE 0.45F
#define BAYS_FOR_A_DOOR 5 // of a terrace

// Windows on the bays from `first` up to `end`, and from the height `bottom` up to the floor of `top_storey`.
KERNEL_FN void facade_windows(Pen *pen, const Plot *plot, const Style *style, int side, int first, int end,
                              float bottom, int top_storey) {
    if (first >= end || bottom >= style_level(style, top_storey))
        return;
    const Wall *wall = &plot->walls[side];
    int bays = style_bays(style, wall);
    float bay = wall->length / (float)bays;
    float repeats = style->wall == MATERIAL_SHED_WALL ? 1 : 0.5F;    // of the texture, in a bay or a storey
    uint32_t luck = style_pick(style, STYLE_DRAW_WINDOWS + side, 4); // which of the four windows comes first
    float across = (float)(luck & 1), up = (float)(luck >> 1);
    pen_choose(pen, style->wall, style->tint);
    pen_wall(pen, wall_point(wall, bay * (float)first, 0),
             end == bays ? wall->to : wall_point(wall, bay * (float)end, 0), bottom,
             style_level(style, top_storey),
             patch(repeats * (across + (float)first),
                   repeats * (up + (bottom - style->floor) / style->storey), repeats * (across + (float)end),
                   repeats * (up + (float)top_storey)));
}

KERNEL_FN void facade_foundation(Pen *pen, const Style *style, const Wall *wall, float top) {
    pen_choose(pen, style->wall >= MATERIAL_PANEL_WALL ? MATERIAL_CONCRETE : MATERIAL_STONE, NO_TINT);
    pen_tiled_wall(pen, wall->from, wall->to, wall->low - FOOTING, top);
}

// Cells of MATERIAL_FRONTS on the ground floor, between two distances along the wall.
KERNEL_FN void facade_front(Pen *pen, const Style *style, const Wall *wall, Vec span, Patch cells) {
    pen_choose(pen, MATERIAL_FRONTS, style->tint);
    pen_wall(pen, wall_point(wall, span.x, 0), wall_point(wall, span.y, 0), style->floor,
             style_level(style, 1), cells);
}

// Further doors come at even steps from the first, where the street is level enough.
KERNEL_FN bool bay_has_door(const Style *style, const Wall *wall, int bay) {
    const float level_enough = 0.15F; // metres
    bool has_more = !style->is_house && style->use != USE_CIVIC && wall->high - wall->low < level_enough;
    return bay == style->door_bay || (has_more && (bay - style->door_bay) % BAYS_FOR_A_DOOR == 0);
}

KERNEL_FN void facade_entrance(Pen *pen, const Plot *plot, const Style *style) {
    const Wall *wall = &plot->walls[plot->front];
    int bays = style_bays(style, wall), done = 0;
    int cell = style->wall == MATERIAL_SHED_WALL    ? FRONT_GATE
               : style->wall == MATERIAL_GLASS_WALL ? FRONT_LOBBY
                                                    : FRONT_DOORS + (style->wall - MATERIAL_COTTAGE_WALL);
    float width = wall->length / (float)bays;
    facade_foundation(pen, style, wall, style->floor);
    for (int bay = 0; bay < bays; bay++) {
        if (!bay_has_door(style, wall, bay))
            continue;
        facade_windows(pen, plot, style, plot->front, done, bay, style->floor, 1);
        facade_front(pen, style, wall, vec(width * (float)bay, width * (float)(bay + 1)),
                     front_cells(cell, 1));
        done = bay + 1;
    }
    facade_windows(pen, plot, style, plot->front, done, bays, style->floor, 1);
}

// It slopes from `top` out over the pavement, and has a hem and an underside.
KERNEL_FN void facade_awning(Pen *pen, const Wall *wall, Vec span, float top) {
    const float reach = 1.1F, fall = 0.35F, hem = 0.16F; // metres
    Patch cloth = front_strip(STRIP_AWNING);
    Vec left = wall_point(wall, span.x, reach), right = wall_point(wall, span.y, reach);
    Vec3 back_left = raised(wall_point(wall, span.x, 0), top),
         back_right = raised(wall_point(wall, span.y, 0), top);
    pen_quad(pen, raised(left, top - fall), raised(right, top - fall), back_right, back_left, cloth);
    pen_wall(pen, left, right, top - fall - hem, top - fall, cloth);
    pen_quad(pen, raised(right, top - fall - hem), raised(left, top - fall - hem), back_left, back_right,
             cloth);
}

// `ground_floor` is the style with its floor at this shop's.
KERNEL_FN void facade_shop(Pen *pen, const Style *ground_floor, const Wall *wall, int kind, int sign,
                           uint64_t key) {
    const Color paints[] = {0xfff4d8ff, 0xe05848ff, 0x68a880ff, 0x6898d0ff,
                            0xf8c858ff, 0xffffffff, 0xe89058ff};
    const float sign_bottom = 0.8F, sign_top = 0.95F, awning_top = 0.79F; // shares of the storey
    const float sign_half_width = 1.55F, sign_out = 0.06F;                // metres
    float pier = 0.05F * wall->length;
    float floor = ground_floor->floor, storey = ground_floor->storey;
    facade_front(pen, ground_floor, wall, vec(0, wall->length), front_cells(FRONT_SHOPS + 2 * kind, 2));
    float middle = wall->length / 2, half = MIN(sign_half_width, middle - pier);
    pen_choose(pen, MATERIAL_FRONTS, paints[random_hash(key, 0) % COUNT_OF(paints)]);
    pen_wall(pen, wall_point(wall, middle - half, sign_out), wall_point(wall, middle + half, sign_out),
             floor + sign_bottom * storey, floor + sign_top * storey, front_strip(sign));
    if (random_unit(key, 1) < AWNING_SHARE)
        facade_awning(pen, wall, vec(pier, wall->length - pier), floor + awning_top * storey);
}

// On a slope each shop steps down with the street, and bare wall fills the room above it. Returns its style.
KERNEL_FN Style facade_step_down(Pen *pen, const Plot *plot, const Style *style, Wall *stretch) {
    Style stepped = *style;
    wall_measure_ground(plot, stretch);
    float own_floor = floor_behind(stretch);
    if (own_floor < style->floor - DOORSTEP) {
        stepped.floor = own_floor;
        pen_choose(pen, style_blank(style), style->tint);
        pen_tiled_wall(pen, stretch->from, stretch->to, style_level(&stepped, 1), style_level(style, 1));
    }
    facade_foundation(pen, style, stretch, stepped.floor);
    return stepped;
}

// Picks one of `count` things, but not the `last` one picked, which is -1 at first.
KERNEL_FN int pick_another(int last, int count, uint64_t luck) {
    return (last + 1 + (int)(luck % (uint64_t)(last < 0 ? count : count - 1))) % count;
}

// No shop looks like its neighbour. A glass tower has its lobby among them.
KERNEL_FN void facade_shops(Pen *pen, const Plot *plot, const Style *style, int side) {
    const float shop_width = 7.5F; // metres
    const Wall *wall = &plot->walls[side];
    int count = MAX(math_round(wall->length / shop_width), 1), kind = -1, sign = -1;
    bool is_level = wall->low > style->floor - LEAST_SHOP_STEP;
    if (is_level)
        facade_foundation(pen, style, wall, style->floor);
    for (int shop = 0; shop < count; shop++) {
        uint64_t key =
            random_hash(random_hash(style->key, (uint64_t)STYLE_DRAW_SHOPS + (uint64_t)side), (uint64_t)shop);
        Wall stretch = *wall;
        stretch.length = wall->length / (float)count;
        stretch.from = wall_point(wall, stretch.length * (float)shop, 0);
        stretch.to = wall_point(wall, stretch.length * (float)(shop + 1), 0);
        Style own = is_level ? *style : facade_step_down(pen, plot, style, &stretch);
        kind = pick_another(kind, SHOP_KINDS, key);
        sign = pick_another(sign, SIGN_KINDS, key >> 32);
        if (style->wall != MATERIAL_GLASS_WALL || side != plot->front || shop != 1) {
            facade_shop(pen, &own, &stretch, kind, sign, key);
            continue;
        }
        facade_front(pen, &own, &stretch, vec(0, stretch.length / 2), front_cells(FRONT_LOBBY, 1));
        facade_front(pen, &own, &stretch, vec(stretch.length / 2, stretch.length),
                     front_cells(FRONT_LOBBY, 1));
    }
}

// Shops go on round a corner, unless the street there climbs above their floor.
KERNEL_FN bool wall_has_shops(const Plot *plot, const Style *style, int side) {
    const Wall *wall = &plot->walls[side];
    return style->use == USE_COMMERCIAL &&
           (side == plot->front ||
            (wall->length >= NARROW_FRONT && wall->road_gap < STREET_SIDE_GAP && wall->high <= style->floor));
}

// A wall between two houses of a terrace has no windows. One that may stand high above its neighbour, at the
// back, on a hill or on a tall building, keeps them.
KERNEL_FN bool wall_is_blank(const Plot *plot, const Style *style, const Wall *wall) {
    const float back_cosine = -0.7F;
    bool may_show = vec_dot(wall->outward, plot->walls[plot->front].outward) < back_cosine ||
                    plot->high - plot->low > style->storey || style->storeys >= TOWER_STOREYS;
    return wall->length < LEAST_WINDOWED_WALL || (wall_is_shared(wall) && !may_show);
}

// Its windows begin at the lowest storey that is clear of the ground, which downhill is below the door's.
KERNEL_FN void facade_plain(Pen *pen, const Plot *plot, const Style *style, int side) {
    const Wall *wall = &plot->walls[side];
    int lowest = -math_floor((style->floor + SILL_HEIGHT - wall->high) / style->storey);
    float bottom = style_level(style, style->wall == MATERIAL_SHED_WALL ? 0 : MIN(lowest, style->storeys));
    if (bottom - wall->low < LEAST_FOUNDATION - FOOTING) {
        bottom = MIN(bottom, wall->low - FOOTING);
    } else if (lowest > 0 && style->wall != MATERIAL_SHED_WALL &&
               wall->low > style->floor - DOORSTEP - FOOTING) {
        pen_choose(pen, style_blank(style), style->tint);
        pen_tiled_wall(pen, wall->from, wall->to, wall->low - FOOTING, bottom);
    } else {
        facade_foundation(pen, style, wall, bottom);
    }
    facade_windows(pen, plot, style, side, 0, style_bays(style, wall), bottom, style->storeys);
}

// Many houses in a terrace have their ground floor painted darker. One that shows a side is of one colour.
KERNEL_FN Style style_of_ground_floor(const Plot *plot, const Style *style) {
    const Color bases[] = {0x9c9890ff, 0xa87c68ff, 0x88949cff, 0xb8a484ff};
    Style base = *style;
    uint32_t pick = style_pick(style, STYLE_DRAW_BASE, 2 * COUNT_OF(bases));
    if (pick < COUNT_OF(bases) && style->storeys > HOUSE_STOREYS && style->wall != MATERIAL_BRICK_WALL &&
        wall_is_shared(&plot->walls[outline_before(&plot->outline, plot->front)]) &&
        wall_is_shared(&plot->walls[(plot->front + 1) % plot->outline.count]))
        base.tint = color_mix(style->tint, bases[pick], 0.6);
    return base;
}

KERNEL_FN void facade_build(Pen *pen, const Plot *plot, const Style *style, int side) {
    const Wall *wall = &plot->walls[side];
    bool has_shops = wall_has_shops(plot, style, side);
    if (has_shops || side == plot->front) {
        Style base = style_of_ground_floor(plot, style);
        if (has_shops)
            facade_shops(pen, plot, &base, side);
        else
            facade_entrance(pen, plot, &base);
        facade_windows(pen, plot, style, side, 0, style_bays(style, wall), style_level(style, 1),
                       style->storeys);
    } else if (wall_is_blank(plot, style, wall)) {
        pen_choose(pen, style_blank(style), style->tint);
        pen_tiled_wall(pen, wall->from, wall->to, wall->low - FOOTING, style_eaves(style));
    } else {
        facade_plain(pen, plot, style, side);
    }
}
