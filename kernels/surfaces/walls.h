// Walls and their windows. A window is drawn in its own bay, with its shadows, since the mesh is flat there.
#pragma once

#include "kernels/surfaces/grounds.h"

#define PLASTER_WHITE 0xeceae4ffU
#define WHITE_PAINT 0xf6f5f0ffU
#define DRESSED_STONE 0xe4e0d6ffU
#define DARK_METAL 0x34383cffU
#define GLASS_ALPHA 0.12F // its share of the wall's roughness

// Noise keeps its size in metres on a texture of one, two or four bays.
KERNEL_FN int32_t bays_across(const DrawnTexel *texel) {
    return (int32_t)(texel->side / BAY_METRES);
}

KERNEL_FN void draw_plaster(DrawnTexel *texel) {
    int32_t bays = bays_across(texel);
    texel_coat(texel, PLASTER_WHITE, 1);
    texel_shade(texel, 0.015F * texel_grain(texel) + 0.014F * texel_noise(texel, 8 * bays, 2 * bays));
}

KERNEL_FN void draw_brick(DrawnTexel *texel) {
    int32_t bays = bays_across(texel);
    Bond brick = bond_at(texel, 12 * bays, 36 * bays, 0.012F);
    texel_coat(texel, 0xb07056ff, 1);
    texel_coat(texel, 0xc4946cff, 0.3F + 0.3F * brick.other_luck);
    texel_shade(texel, 0.1F * brick.luck + 0.04F * texel_grain(texel));
    texel_coat(texel, 0xc4bcacff, 0.85F * brick.joint);
}

KERNEL_FN void draw_panels(DrawnTexel *texel) {
    float upright = texel_on_lines(texel, texel->x, BAY_METRES, 0.025F);
    float level = texel_on_lines(texel, texel->y, BAY_METRES, 0.025F);
    draw_plaster(texel);
    texel_shade(texel, -0.35F * MAX(upright, level));
}

KERNEL_FN void draw_sheet_metal(DrawnTexel *texel) {
    const float rib_pitch = 0.375F; // metres
    texel_coat(texel, 0xdadddeff, 1);
    texel_shade(texel, 0.1F * texel_on_lines(texel, texel->x, rib_pitch, 0.07F) -
                           0.2F * texel_on_lines(texel, texel->x - 0.07F, rib_pitch, 0.06F) +
                           0.02F * texel_noise(texel, 8, 2));
}

KERNEL_FN void draw_roof_tiles(DrawnTexel *texel) {
    Bond tile = bond_at(texel, 10, 8, 0.016F);
    texel_coat(texel, 0xe0dcd8ff, 1);
    texel_coat(texel, 0xd0d4c4ff, 0.4F + 0.4F * tile.other_luck);
    // Each course lies in the shade of the one above.
    texel_shade(texel, 0.09F * tile.luck + 0.04F * texel_grain(texel) + 0.03F * texel_noise(texel, 4, 4) -
                           0.4F * unit_clamp(4 * tile.up - 3) - 0.28F * tile.joint);
}

// Moves the origin to the corner of the texel's cell, and gives that cell luck of its own.
KERNEL_FN void texel_enter_cell(DrawnTexel *texel, float width, float height) {
    int32_t column = noise_floor(texel->x / width), row = noise_floor(texel->y / height);
    texel->x -= (float)column * width;
    texel->y -= (float)row * height;
    texel->cell = column + 4 * row;
    texel->seed += (uint32_t)texel->cell * 0x632be5abU;
}

// Upright bars, with one at each side, that cut a patch into `columns`, and level ones for `rows`.
KERNEL_FN void draw_bars(DrawnTexel *texel, Patch shape, int columns, int rows, float width, Color color) {
    float upright =
        texel_on_lines(texel, texel->x - shape.left, (shape.right - shape.left) / (float)columns, width);
    float level =
        texel_on_lines(texel, texel->y - shape.bottom, (shape.top - shape.bottom) / (float)rows, width);
    float share = MAX(upright, level) * texel_cover(texel, patch_grown(shape, width / 2));
    texel_coat(texel, color, share);
    texel->alpha += (1 - texel->alpha) * share;
}

// A dark room behind a hint of the sky, for viewers that mirror none.
KERNEL_FN void draw_glass(DrawnTexel *texel, Patch pane) {
    float share = texel_cover(texel, pane), up = (texel->y - pane.bottom) / (pane.top - pane.bottom);
    texel_coat(texel, 0x222c34ff, share);
    texel_coat(texel, 0x6c879cff, share * unit_clamp(0.2F + 0.45F * up + 0.12F * texel_luck(texel, 4, 0, 0)));
    texel->alpha += (GLASS_ALPHA - texel->alpha) * share;
}

// Of four windows, two have curtains, one has a blind and one is bare.
KERNEL_FN void draw_curtains(DrawnTexel *texel, Patch pane) {
    float luck = texel_luck(texel, 5, 0, 0), width = pane.right - pane.left;
    if (texel->cell == 1) {
        float hem = pane.top - (0.38F + 0.15F * luck) * (pane.top - pane.bottom);
        texel_coat(texel, 0xc8c4b4ff, 0.7F * texel_cover(texel, patch(pane.left, hem, pane.right, pane.top)));
    } else if (texel->cell != 4) {
        float from_side = MIN(texel->x - pane.left, pane.right - texel->x);
        float drawn = width * (0.18F + 0.05F * luck) + 0.05F * (texel->y - pane.bottom);
        float fold = fabsf(fraction_of(from_side / 0.08F) - 0.5F);
        texel_coat(texel, texel->cell == 0 ? 0xd4d0c4ff : 0xb0a48cff,
                   texel_inside(texel, drawn - from_side) * texel_cover(texel, pane) * (0.45F + 0.5F * fold));
    }
}

// The shade that a wall casts into an opening, mostly from above.
KERNEL_FN void draw_reveal(DrawnTexel *texel, Patch opening) {
    float from_top = unit_clamp(1 - (opening.top - texel->y) / 0.2F);
    float from_side = unit_clamp(1 - MIN(texel->x - opening.left, opening.right - texel->x) / 0.07F);
    texel_shade(texel, -texel_cover(texel, opening) * MAX(0.55F * from_top, 0.4F * from_side));
}

KERNEL_FN void draw_window(DrawnTexel *texel, Patch opening, int columns, int rows, Color frame) {
    const float frame_width = 0.08F;
    if (texel_cover(texel, opening) == 0)
        return;
    Patch pane = patch_grown(opening, -frame_width);
    texel_fill(texel, opening, frame);
    draw_glass(texel, pane);
    draw_curtains(texel, pane);
    draw_bars(texel, pane, columns, rows, 0.04F, frame);
    draw_reveal(texel, opening);
}

// With the streaks that rain leaves under it.
KERNEL_FN void draw_sill(DrawnTexel *texel, Patch opening, Color color) {
    const float streak = 0.7F; // metres
    Patch sill = patch(opening.left - 0.1F, opening.bottom - 0.08F, opening.right + 0.1F, opening.bottom);
    if (texel_cover(texel, patch(sill.left, sill.bottom - streak, sill.right, sill.bottom)) > 0)
        texel_shade(texel,
                    -0.04F * (1 + texel_noise(texel, 64, 2)) * (1 - (sill.bottom - texel->y) / streak));
    texel_ledge(texel, sill, color, 0.1F);
}

KERNEL_FN void draw_shutter(DrawnTexel *texel, Patch leaf) {
    texel_ledge(texel, leaf, 0x5c7870ff, 0.05F);
    float louvres = texel_cover(texel, patch_grown(leaf, -0.06F));
    if (louvres > 0)
        texel_shade(texel, -0.4F * louvres * texel_on_lines(texel, texel->y, 0.075F, 0.028F));
}

KERNEL_FN void draw_cottage_bay(DrawnTexel *texel) {
    const float shutter = 0.48F; // metres
    Patch opening = patch(1, 0.95F, 2, 2.3F);
    draw_sill(texel, opening, DRESSED_STONE);
    draw_shutter(texel,
                 patch(opening.left - shutter, opening.bottom + 0.02F, opening.left - 0.02F, opening.top));
    draw_shutter(texel,
                 patch(opening.right + 0.02F, opening.bottom + 0.02F, opening.right + shutter, opening.top));
    draw_window(texel, opening, 2, 3, WHITE_PAINT);
}

// The moulding that runs round a stucco building at each floor.
KERNEL_FN void draw_string_course(DrawnTexel *texel) {
    texel_ledge(texel, patch(-1, 2.88F, BAY_METRES + 1, BAY_METRES + 1), 0xfaf9f4ff, 0.09F);
}

KERNEL_FN void draw_stucco_bay(DrawnTexel *texel) {
    Patch opening = patch(0.92F, 0.75F, 2.08F, 2.4F);
    texel_shade(texel, -0.14F * texel_cover(texel, patch_grown(opening, 0.15F)));
    texel_fill(texel, patch_grown(opening, 0.13F), 0xfdfcf8ff);
    texel_ledge(texel, patch(0.7F, 2.56F, 2.3F, 2.65F), 0xfdfcf8ff, 0.09F);
    draw_sill(texel, patch(0.82F, opening.bottom, 2.18F, opening.top), 0xfdfcf8ff);
    draw_string_course(texel);
    draw_window(texel, opening, 2, 1, WHITE_PAINT);
    texel_fill(texel, patch(1, 1.88F, 2, 1.95F), WHITE_PAINT);
}

KERNEL_FN void draw_brick_bay(DrawnTexel *texel) {
    Patch opening = patch(0.9F, 0.83F, 2.1F, 2.42F);
    texel_fill(texel, patch(0.76F, opening.top, 2.24F, 2.66F), 0xd8d0c0ff);
    draw_sill(texel, opening, DRESSED_STONE);
    draw_window(texel, opening, 3, 4, WHITE_PAINT);
    texel_fill(texel, patch(0.98F, 1.59F, 2.02F, 1.66F), WHITE_PAINT);
}

// Every other bay of a block of flats has a tall window behind a railing.
KERNEL_FN void draw_panel_bay(DrawnTexel *texel) {
    if (texel->cell % 2 == 0) {
        Patch opening = patch(0.45F, 0.95F, 2.55F, 2.5F);
        texel_fill(texel, patch(opening.left, 0.2F, opening.right, opening.bottom), 0xb4b0a8ff);
        draw_sill(texel, patch(0.52F, opening.bottom, 2.48F, opening.top), 0xc8ccccff);
        draw_window(texel, opening, 3, 1, 0x50565aff);
        return;
    }
    draw_window(texel, patch(0.55F, 0.25F, 2.45F, 2.5F), 2, 1, 0x50565aff);
    draw_bars(texel, patch(0.45F, 0.33F, 2.55F, 1.2F), 16, 1, 0.028F, 0xd8dadaff);
    texel_ledge(texel, patch(0.38F, 0.14F, 2.62F, 0.27F), 0xf4f4f0ff, 0.14F);
}

KERNEL_FN void draw_glass_bay(DrawnTexel *texel) {
    const float spandrel = 0.8F; // metres, which hide the floor
    float luck = texel_luck(texel, 4, noise_floor(texel->x / 1.5F), 0);
    texel_coat(texel, 0x6c8ca0ff, 1);
    texel_shade(texel, 0.08F * luck + 0.06F * (texel->y - 2));
    texel_coat(texel, 0xb8c4c8ff, 0.4F * texel_inside(texel, texel->y - 2.9F + luck));
    texel->alpha = GLASS_ALPHA;
    texel_coat(texel, 0x485c6cff, texel_inside(texel, spandrel - texel->y));
    draw_bars(texel, patch(0, 0, BAY_METRES, BAY_METRES), 2, 1, 0.08F, 0xc4c8ccff);
    texel_fill(texel, patch(-1, spandrel - 0.03F, BAY_METRES + 1, spandrel + 0.03F), 0xc4c8ccff);
}

KERNEL_FN void draw_shed_wall(DrawnTexel *texel) {
    Patch strip = patch(0.75F, 4.1F, 5.25F, 5.05F);
    draw_sheet_metal(texel);
    texel_fill(texel, patch(-1, -1, texel->side + 1, 0.7F), 0xa4a29cff);
    texel_ledge(texel, patch(-1, 5.65F, texel->side + 1, texel->side + 1), 0x8c9498ff, 0.12F);
    draw_glass(texel, strip);
    draw_bars(texel, strip, 5, 1, 0.07F, 0xb8bcc0ff);
}

// What a wall with windows has between them.
KERNEL_FN void draw_masonry(DrawnTexel *texel, MaterialKind wall) {
    if (wall == MATERIAL_BRICK_WALL)
        draw_brick(texel);
    else if (wall == MATERIAL_PANEL_WALL)
        draw_panels(texel);
    else if (wall != MATERIAL_GLASS_WALL)
        draw_plaster(texel);
}

KERNEL_FN void draw_storeys(DrawnTexel *texel, MaterialKind wall) {
    draw_masonry(texel, wall);
    texel_enter_cell(texel, BAY_METRES, BAY_METRES);
    if (wall == MATERIAL_COTTAGE_WALL)
        draw_cottage_bay(texel);
    else if (wall == MATERIAL_STUCCO_WALL)
        draw_stucco_bay(texel);
    else if (wall == MATERIAL_BRICK_WALL)
        draw_brick_bay(texel);
    else if (wall == MATERIAL_PANEL_WALL)
        draw_panel_bay(texel);
    else
        draw_glass_bay(texel);
}
