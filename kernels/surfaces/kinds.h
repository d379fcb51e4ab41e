// The materials of the street model.
#pragma once

#include "kernels/math/math.h"

// The width of wall that has one window, and the height of its storey, as they are drawn.
#define BAY_METRES 3.0F

#define NO_TINT 0xffffffffU

// A texture has its natural colours, and a vertex's colour tints it. Those marked "pale" are nearly white,
// and take all their hue from the vertices.
typedef enum {
    MATERIAL_ASPHALT,
    MATERIAL_PAINT,    // white, with no texture
    MATERIAL_PAVING,   // slabs of 60 by 40 cm
    MATERIAL_KERB,     // stones of a metre along u
    MATERIAL_CONCRETE, // also flat roofs and foundations
    MATERIAL_STONE,    // masonry, in courses along u
    MATERIAL_GRAVEL,
    MATERIAL_GRASS, // pale
    MATERIAL_FIELD, // pale, with rows along u
    MATERIAL_WOODS_FLOOR,
    MATERIAL_SAND,  // of the shore and the bed
    MATERIAL_WATER, // with no texture
    // Walls with windows, two bays wide and two storeys high.
    MATERIAL_COTTAGE_WALL,
    MATERIAL_STUCCO_WALL,
    MATERIAL_BRICK_WALL,
    MATERIAL_PANEL_WALL,
    MATERIAL_GLASS_WALL,
    MATERIAL_SHED_WALL, // one storey high
    MATERIAL_FRONTS,    // doors and shops, as in atlases.h
    MATERIAL_PLASTER,   // pale
    MATERIAL_BRICK,
    MATERIAL_ROOF_TILES,  // pale, in courses along u
    MATERIAL_SHEET_METAL, // pale, with ribs along v
    MATERIAL_HEDGE,
    MATERIAL_FOLIAGE, // leaves and bark, as in atlases.h
    MATERIAL_METAL,   // with no texture
    MATERIAL_COUNT,
} MaterialKind;

// The side of the square that a texture covers before it repeats. A vertex's UV is its metres over this.
KERNEL_FN float material_metres(MaterialKind kind) {
    switch (kind) {
    case MATERIAL_PAVING:
    case MATERIAL_ROOF_TILES:
        return 2.4F;
    case MATERIAL_KERB:
    case MATERIAL_GRAVEL:
    case MATERIAL_HEDGE:
    case MATERIAL_FOLIAGE:
        return 2;
    case MATERIAL_PLASTER:
    case MATERIAL_BRICK:
    case MATERIAL_SHEET_METAL:
        return BAY_METRES;
    case MATERIAL_COTTAGE_WALL:
    case MATERIAL_STUCCO_WALL:
    case MATERIAL_BRICK_WALL:
    case MATERIAL_PANEL_WALL:
    case MATERIAL_GLASS_WALL:
    case MATERIAL_SHED_WALL:
        return 2 * BAY_METRES;
    case MATERIAL_FRONTS:
        return 4 * BAY_METRES;
    case MATERIAL_FIELD:
        return 8;
    default:
        return 4;
    }
}
