// Where things are on the two textures that hold several.
#pragma once

#include "kernels/surfaces/kinds.h"

// A rectangle, measured from the left and from the bottom.
typedef struct {
    float left, bottom, right, top;
} Patch;

KERNEL_FN Patch patch(float left, float bottom, float right, float top) {
    Patch made = {left, bottom, right, top};
    return made;
}

KERNEL_FN Patch patch_grown(Patch from, float margin) {
    return patch(from.left - margin, from.bottom - margin, from.right + margin, from.top + margin);
}

// MATERIAL_FRONTS is four bays by four. Its cells are numbered along its rows, from the bottom.
enum {
    FRONT_DOORS = 0, // one for each wall from MATERIAL_COTTAGE_WALL to MATERIAL_PANEL_WALL
    FRONT_SHOPS = 4, // of two cells each
    FRONT_LOBBY = 12,
    FRONT_GATE = 13,
    FRONT_STRIPS = 14, // two cells of six strips: the signs, and then the cloth of an awning
    FRONT_COLUMNS = 4,
    SHOP_KINDS = 4,
    STRIPS_IN_A_CELL = 6,
    SIGN_KINDS = 11,
    STRIP_AWNING = SIGN_KINDS,
};

// These give shares of the texture's side. They keep a texel or two from the edges, where a neighbour would
// bleed in.
#define ATLAS_MARGIN (1.0F / 512)

KERNEL_FN Patch front_cells(int first, int count) {
    int column = first % FRONT_COLUMNS, row = first / FRONT_COLUMNS;
    return patch_grown(patch((float)column / FRONT_COLUMNS, (float)row / FRONT_COLUMNS,
                             (float)(column + count) / FRONT_COLUMNS, (float)(row + 1) / FRONT_COLUMNS),
                       -ATLAS_MARGIN);
}

KERNEL_FN Patch front_strip(int strip) {
    const float height = 1.0F / (FRONT_COLUMNS * STRIPS_IN_A_CELL);
    Patch cell = front_cells(FRONT_STRIPS + strip / STRIPS_IN_A_CELL, 1);
    float bottom = cell.bottom + height * (float)(strip % STRIPS_IN_A_CELL);
    return patch(cell.left, bottom, cell.right, bottom + height - 2 * ATLAS_MARGIN);
}

// The quarters of MATERIAL_FOLIAGE.
typedef enum {
    FOLIAGE_BROAD,
    FOLIAGE_FINE,
    FOLIAGE_NEEDLES, // a bough that hangs from the middle of the top
    FOLIAGE_BARK,
} Foliage;

KERNEL_FN Patch foliage_patch(Foliage foliage) {
    float left = foliage & 1 ? 0.5F : 0, bottom = foliage & 2 ? 0.5F : 0;
    // Bark keeps far from the holes around it, which would eat into a distant trunk.
    float margin = foliage == FOLIAGE_BARK ? 0.125F : ATLAS_MARGIN;
    return patch_grown(patch(left, bottom, left + 0.5F, bottom + 0.5F), -margin);
}
