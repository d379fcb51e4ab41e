// A flat roof is a deck behind a parapet, with a hut on it if there is room.
#pragma once

#include "kernels/street_model/style.h"

#define ROOF_PARAPET 0.8F // metres above the eaves

// It houses the top of the stairs and the lifts.
KERNEL_FN void roof_build_hut(Pen *pen, const Plot *plot, const Style *style) {
    const float least_breadth = 8, height = 2.6F; // metres
    float breadth = outline_breadth(&plot->outline), chance = style_chance(style, STYLE_DRAW_CHIMNEY);
    if (breadth < least_breadth)
        return;
    Vec axis = plot->walls[plot->front].along;
    float half = MIN(breadth * (style->storeys < TOWER_STOREYS ? 0.1F : 0.17F), 2 * height);
    pen_choose(pen, MATERIAL_SHEET_METAL, style->tint);
    pen_box(pen, vec_step(outline_middle(&plot->outline), axis, half * (chance - 0.5F)), axis,
            vec(half * (1 + chance / 2), half), style_eaves(style), style_eaves(style) + height, true);
}

// A plain face between one side of two outlines.
KERNEL_FN void roof_build_band(Pen *pen, const Polygon *from, float from_height, const Polygon *to,
                               float to_height, int side) {
    pen_quad(pen, raised(from->corners[side], from_height), raised(polygon_after(from, side), from_height),
             raised(polygon_after(to, side), to_height), raised(to->corners[side], to_height),
             patch(0, 0, 0, 0));
}

// The parapet leans out over open walls, as a cornice does.
KERNEL_FN void roof_build_flat(Pen *pen, const Plot *plot, const Style *style) {
    const float cornice = 0.25F, thickness = 0.25F, deck_rise = 0.3F; // metres
    float outs[MAX_CORNERS] = {0}, ins[MAX_CORNERS] = {0}, eaves = style_eaves(style);
    bool is_narrow = outline_breadth(&plot->outline) < 8 * thickness;
    for (int side = 0; side < plot->outline.count; side++) {
        outs[side] = style->wall < MATERIAL_PANEL_WALL && !wall_is_shared(&plot->walls[side]) ? cornice : 0;
        ins[side] = is_narrow ? 0 : -thickness;
    }
    Polygon top = outline_grown(&plot->outline, outs), deck = outline_grown(&plot->outline, ins);
    pen_choose(pen, MATERIAL_PLASTER, style->wall == MATERIAL_BRICK_WALL ? 0xe0d8c8ff : style->tint);
    for (int side = 0; side < top.count; side++)
        roof_build_band(pen, &plot->outline, eaves, &top, eaves + ROOF_PARAPET, side);
    for (int side = 0; side < top.count; side++)
        roof_build_band(pen, &top, eaves + ROOF_PARAPET, &deck, eaves + deck_rise, side);
    pen_choose(pen, MATERIAL_CONCRETE, style->roof_tint);
    uint32_t mark = pen_mark(pen);
    for (int at = 0; at < deck.count; at++)
        pen_vertex(pen, raised(deck.corners[at], eaves + deck_rise), vec3(0, 0, 1),
                   vec_scale(deck.corners[at], 1 / material_metres(MATERIAL_CONCRETE)));
    pen_fill(pen, mark);
    roof_build_hut(pen, plot, style);
}
