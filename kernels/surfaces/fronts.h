// Doors, shop fronts and their signs, laid out as atlases.h says.
#pragma once

#include "kernels/surfaces/walls.h"

enum {
    LETTER_COLUMNS = 5,
    LETTER_ROWS = 7,
    LONGEST_SIGN = 8,
};

KERNEL_FN void draw_door_panel(DrawnTexel *texel, Patch panel) {
    texel_shade(texel, -0.35F * texel_on_line(texel, texel_depth_in(texel, panel), 0.03F));
}

KERNEL_FN void draw_house_door(DrawnTexel *texel, Color color) {
    Patch opening = patch(0.96F, -1, 2.04F, 2.5F), fanlight = patch(1.04F, 2.17F, 1.96F, 2.43F);
    texel_shade(texel, -0.16F * texel_cover(texel, patch_grown(opening, 0.16F)));
    texel_fill(texel, patch_grown(opening, 0.14F), 0xfaf8f2ff);
    texel_ledge(texel, patch(0.72F, 2.62F, 2.28F, 2.73F), 0xfaf8f2ff, 0.12F);
    texel_fill(texel, patch(1.02F, -1, 1.98F, 2.1F), color);
    for (int side = 0; side < 2; side++) {
        float left = side ? 1.55F : 1.14F;
        draw_door_panel(texel, patch(left, 0.25F, left + 0.31F, 0.85F));
        draw_door_panel(texel, patch(left, 1.12F, left + 0.31F, 1.95F));
    }
    texel_fill(texel, patch(1.36F, 0.95F, 1.64F, 1.01F), 0xc8a858ff); // the letter box
    texel_fill(texel, patch(1.88F, 0.98F, 1.94F, 1.1F), 0xc8a858ff);  // the handle
    draw_glass(texel, fanlight);
    draw_bars(texel, fanlight, 3, 1, 0.03F, WHITE_PAINT);
    draw_reveal(texel, opening);
    texel_fill(texel, patch(0.82F, -1, 2.18F, 0.07F), 0xa8a49cff);
}

KERNEL_FN void draw_glass_doors(DrawnTexel *texel, Patch doors, int leaves, Color frame) {
    if (texel_cover(texel, patch_grown(doors, 0.1F)) == 0)
        return;
    float handle = leaves == 1 ? doors.left : (doors.left + doors.right) / 2;
    draw_glass(texel, doors);
    draw_bars(texel, doors, leaves, 1, 0.11F, frame);
    texel_fill(texel, patch(doors.left, doors.bottom, doors.right, doors.bottom + 0.25F), frame);
    texel_fill(texel, patch(handle + 0.1F, 0.85F, handle + 0.135F, 1.3F), 0xd4d6d8ff);
    draw_reveal(texel, doors);
}

KERNEL_FN void draw_entrance(DrawnTexel *texel) {
    MaterialKind wall = (MaterialKind)(MATERIAL_COTTAGE_WALL + noise_floor(texel->x / BAY_METRES));
    draw_masonry(texel, wall);
    texel_enter_cell(texel, BAY_METRES, BAY_METRES);
    if (wall == MATERIAL_PANEL_WALL) {
        draw_glass_doors(texel, patch(0.65F, 0.05F, 2.35F, 2.35F), 2, DARK_METAL);
        texel_ledge(texel, patch(0.35F, 2.45F, 2.65F, 2.62F), 0x70767aff, 0.3F);
        return;
    }
    if (wall == MATERIAL_STUCCO_WALL)
        draw_string_course(texel);
    draw_house_door(texel, wall == MATERIAL_COTTAGE_WALL  ? 0x8c4434ff
                           : wall == MATERIAL_STUCCO_WALL ? 0x64482fff
                                                          : 0x2c4c68ff);
}

// Shelves of goods, dim behind the glass.
KERNEL_FN void draw_display(DrawnTexel *texel, Patch pane, float shelf, float item) {
    const Color goods[] = {0xc89858ff, 0xa84838ff, 0xd8d0b8ff, 0x58805cff, 0x486c94ff, 0xd0b048ff};
    if (texel_cover(texel, pane) == 0)
        return;
    draw_glass(texel, pane);
    float up = (texel->y - pane.bottom) / shelf;
    int32_t row = noise_floor(up), column = noise_floor(texel->x / item);
    float luck = texel_luck(texel, 6, column, row), tall = 0.5F + 0.25F * texel_luck(texel, 7, column, row);
    if (pane.bottom + (float)(row + 1) * shelf < pane.top - 0.3F) {
        float share = texel_inside(texel, (tall - fraction_of(up)) * shelf) *
                      (1 - texel_on_lines(texel, texel->x, item, item / 4));
        texel_coat(texel, goods[(uint32_t)((luck + 1) * 1000) % COUNT_OF(goods)],
                   luck > -0.5F ? 0.5F * share : 0);
        texel_coat(texel, 0xb8a888ff, 0.5F * texel_on_lines(texel, texel->y - pane.bottom, shelf, 0.035F));
    }
    draw_reveal(texel, pane);
}

// The fascia at the top is bare, since a sign hangs there.
KERNEL_FN void draw_shop(DrawnTexel *texel) {
    const Color paints[SHOP_KINDS] = {0x2f5244ff, 0x3a3e44ff, 0x74302cff, 0xd8d2c2ff};
    const float shelves[SHOP_KINDS] = {0.42F, 1.1F, 0.36F, 0.55F},
                items[SHOP_KINDS] = {0.2F, 0.5F, 0.1F, 0.3F};
    const float width = 2 * BAY_METRES, head = 2.3F;
    int shop = noise_floor(texel->x / width) + 2 * (noise_floor(texel->y / BAY_METRES) - 1);
    Color paint = paints[shop];
    texel_enter_cell(texel, width, BAY_METRES);
    texel_coat(texel, PLASTER_WHITE, 1);
    texel_fill(texel, patch(0.25F, -1, width - 0.25F, 2.9F), paint);
    float door = shop == 0 ? 2.45F : shop == 3 ? 0.45F : shop == 1 ? 4.45F : 3.2F, door_width = 1.1F;
    for (int side = 0; side < 2; side++) {
        Patch pane = patch(side ? door + door_width + 0.15F : 0.4F, shop == 1 ? 0.25F : 0.55F,
                           side ? width - 0.4F : door - 0.15F, head);
        if (texel->x < pane.left - 0.1F || texel->x > pane.right + 0.1F || pane.right <= pane.left)
            continue;
        draw_display(texel, pane, shelves[shop], items[shop]);
        draw_bars(texel, pane, pane.right - pane.left > 2.5F ? 2 : 1, 1, 0.05F, paint);
        if (shop != 1)
            draw_door_panel(texel, patch(pane.left + 0.05F, 0.14F, pane.right - 0.05F, 0.42F));
    }
    draw_glass_doors(texel, patch(door, 0.04F, door + door_width, head), 1, paint);
    texel_ledge(texel, patch(-1, 2.88F, width + 1, BAY_METRES + 1), DRESSED_STONE, 0.1F);
}

KERNEL_FN void draw_lobby(DrawnTexel *texel) {
    texel_coat(texel, 0xb8bcc0ff, 1);
    draw_glass(texel, patch(0.08F, 0.08F, 2.92F, 2.92F));
    draw_glass_doors(texel, patch(0.6F, 0.05F, 2.4F, 2.1F), 2, 0xb8bcc0ff);
    texel_ledge(texel, patch(-1, 2.15F, BAY_METRES + 1, 2.4F), DARK_METAL, 0.25F);
}

KERNEL_FN void draw_gate(DrawnTexel *texel) {
    Patch gate = patch(0.45F, -1, 2.55F, 2.0F);
    texel_coat(texel, 0xd4d7d8ff, 1);
    texel_fill(texel, patch_grown(gate, 0.07F), 0x585e64ff);
    texel_fill(texel, gate, 0x8ca0b4ff);
    texel_shade(texel, -0.3F * texel_cover(texel, gate) * texel_on_lines(texel, texel->y, 0.16F, 0.02F));
    draw_reveal(texel, gate);
    texel_ledge(texel, patch(-1, 2.825F, BAY_METRES + 1, BAY_METRES + 1), 0x8c9498ff, 0.06F);
}

// Whether a capital has a dot here. A byte is a row, and the top one comes first.
KERNEL_FN bool letter_has_dot(char letter, int column, int row) {
    const char letters[] = "ABCDEFHIKLMOPRSTWY";
    const uint64_t shapes[] = {0x0e11111f111111, 0x1e11111e11111e, 0x0e11101010110e, 0x1e11111111111e,
                               0x1f10101e10101f, 0x1f10101e101010, 0x1111111f111111, 0x0e04040404040e,
                               0x11121418141211, 0x1010101010101f, 0x111b1515111111, 0x0e11111111110e,
                               0x1e11111e101010, 0x1e11111e141211, 0x0f10100e01011e, 0x1f040404040404,
                               0x11111115151b11, 0x11110a04040404};
    for (size_t at = 0; at < COUNT_OF(shapes); at++)
        if (letters[at] == letter)
            return column < LETTER_COLUMNS && shapes[at] >> (8 * row + LETTER_COLUMNS - 1 - column) & 1;
    return false;
}

// It is pale, to be tinted. A dot is four texels wide.
KERNEL_FN void draw_sign(DrawnTexel *texel, int sign) {
    const char words[SIGN_KINDS][LONGEST_SIGN + 1] = {"CAFE",    "BOOKS",  "BAKERY", "MARKET",
                                                      "FLOWERS", "SHOES",  "BISTRO", "CHEMIST",
                                                      "DELI",    "CYCLES", "BARBER"};
    const float dot = BAY_METRES / 64;
    int length = 0;
    while (words[sign][length])
        length++;
    int column = noise_floor((texel->x - BAY_METRES / 2) / dot) + length * (LETTER_COLUMNS + 1) / 2;
    int row = noise_floor((texel->y - 0.085F) / dot), letter = column / (LETTER_COLUMNS + 1);
    bool is_lettered = column >= 0 && letter < length && row >= 0 && row < LETTER_ROWS &&
                       letter_has_dot(words[sign][letter], column % (LETTER_COLUMNS + 1), row);
    texel_coat(texel, is_lettered == (sign % 3 == 0) ? 0x303030ff : 0xfcfcf8ff, 1);
}

KERNEL_FN void draw_strips(DrawnTexel *texel) {
    const float height = BAY_METRES / STRIPS_IN_A_CELL;
    int row = noise_floor(texel->y / height), strip = (texel->cell - FRONT_STRIPS) * STRIPS_IN_A_CELL + row;
    texel->y -= (float)row * height;
    if (strip < SIGN_KINDS) {
        draw_sign(texel, strip);
        return;
    }
    texel_coat(texel, 0xffffffff, 1);
    texel_shade(texel, -0.35F * texel_on_lines(texel, texel->x, 0.25F, 0.125F));
}

KERNEL_FN void draw_fronts(DrawnTexel *texel) {
    int cell = FRONT_COLUMNS * noise_floor(texel->y / BAY_METRES);
    if (cell < FRONT_SHOPS) {
        draw_entrance(texel);
        return;
    }
    if (cell < FRONT_LOBBY) {
        draw_shop(texel);
        return;
    }
    texel_enter_cell(texel, BAY_METRES, BAY_METRES);
    if (texel->cell == FRONT_LOBBY)
        draw_lobby(texel);
    else if (texel->cell == FRONT_GATE)
        draw_gate(texel);
    else
        draw_strips(texel);
}
