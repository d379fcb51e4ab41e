#include "engine/road/street_model/materials.h"

#include "kernels/surfaces/surfaces.h"

#define MS_FOR_A_TEXEL 5e-5

typedef struct {
    const char *name;
    int side;    // texels; 0 for no texture
    Color color; // the texture's mean, or near it
    double roughness;
    AlphaUse alpha_use;
} MaterialRow;

static const MaterialRow ROWS[MATERIAL_COUNT] = {
    [MATERIAL_ASPHALT] = {"asphalt", 256, 0x5e5f62ff, 0.9},
    [MATERIAL_PAINT] = {"paint", 0, 0xe6e6e0ff, 0.7},
    [MATERIAL_PAVING] = {"paving", 256, 0xaaa69eff, 0.85},
    [MATERIAL_KERB] = {"kerb", 128, 0xb8b6b0ff, 0.8},
    [MATERIAL_CONCRETE] = {"concrete", 256, 0xb4b1aaff, 0.85},
    [MATERIAL_STONE] = {"stone", 256, 0xa39a8aff, 0.9},
    [MATERIAL_GRAVEL] = {"gravel", 128, 0xa59d8eff, 0.95},
    [MATERIAL_GRASS] = {"grass", 256, 0xd8dcd0ff, 0.95},
    [MATERIAL_FIELD] = {"field", 256, 0xd8d6ccff, 0.95},
    [MATERIAL_WOODS_FLOOR] = {"woods_floor", 256, 0x5c5c38ff, 0.95},
    [MATERIAL_SAND] = {"sand", 128, 0xcdbd98ff, 0.9},
    [MATERIAL_WATER] = {"water", 0, 0x2f6478d8, 0.08},
    [MATERIAL_COTTAGE_WALL] = {"cottage_wall", 512, 0xd8d8d4ff, 0.9, ALPHA_ROUGHNESS},
    [MATERIAL_STUCCO_WALL] = {"stucco_wall", 512, 0xd8d8d4ff, 0.9, ALPHA_ROUGHNESS},
    [MATERIAL_BRICK_WALL] = {"brick_wall", 512, 0xa87c66ff, 0.9, ALPHA_ROUGHNESS},
    [MATERIAL_PANEL_WALL] = {"panel_wall", 512, 0xbcc0c0ff, 0.9, ALPHA_ROUGHNESS},
    [MATERIAL_GLASS_WALL] = {"glass_wall", 256, 0x7c98a8ff, 0.9, ALPHA_ROUGHNESS},
    [MATERIAL_SHED_WALL] = {"shed_wall", 256, 0xccd0d0ff, 0.7, ALPHA_ROUGHNESS},
    [MATERIAL_FRONTS] = {"fronts", 1024, 0x908c88ff, 0.9, ALPHA_ROUGHNESS},
    [MATERIAL_PLASTER] = {"plaster", 128, 0xeceae4ff, 0.9},
    [MATERIAL_BRICK] = {"brick", 256, 0xb07c62ff, 0.9},
    [MATERIAL_ROOF_TILES] = {"roof_tiles", 256, 0xd0ccc8ff, 0.8},
    [MATERIAL_SHEET_METAL] = {"sheet_metal", 128, 0xd6d9daff, 0.6},
    [MATERIAL_HEDGE] = {"hedge", 128, 0x567438ff, 0.95},
    [MATERIAL_FOLIAGE] = {"foliage", 512, 0x5c7c38ff, 0.9, ALPHA_CUTOUT},
    [MATERIAL_METAL] = {"metal", 0, 0x4a5054ff, 0.5},
};

Material materials_get(Context *context, Materials *materials, MaterialKind kind) {
    const MaterialRow *row = &ROWS[kind];
    Texture *texture = &materials->textures[kind];
    if (row->side > 0 && !texture->pixels) {
        size_t texels = (size_t)row->side * (size_t)row->side;
        *texture = (Texture){row->side, row->side, CONTEXT_NEW(context, uint8_t, 4 * texels)};
        surfaces_draw(context, texels, &(SurfaceArgs){kind, materials->seed, *texture});
    }
    return (Material){.color = row->color,
                      .roughness = row->roughness,
                      .texture = *texture,
                      .is_pattern = row->side > 0,
                      .alpha_use = row->alpha_use,
                      .name = row->name};
}

static size_t count_texels(void) {
    size_t texels = 0;
    for (size_t kind = 0; kind < MATERIAL_COUNT; kind++)
        texels += (size_t)ROWS[kind].side * (size_t)ROWS[kind].side;
    return texels;
}

size_t materials_memory(void) {
    return 4 * count_texels();
}

double materials_cpu_ms(void) {
    return MS_FOR_A_TEXEL * (double)count_texels();
}
