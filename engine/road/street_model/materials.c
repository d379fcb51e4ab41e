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
    [MATERIAL_ASPHALT] = {"asphalt", 256, 0x5d5e61ff, 0.9},
    [MATERIAL_PAINT] = {"paint", 0, 0xe6e6e0ff, 0.7},
    [MATERIAL_PAVING] = {"paving", 256, 0xaca59bff, 0.85},
    [MATERIAL_KERB] = {"kerb", 128, 0xbab7b1ff, 0.8},
    [MATERIAL_CONCRETE] = {"concrete", 256, 0xb3b0a9ff, 0.85},
    [MATERIAL_STONE] = {"stone", 256, 0xa49987ff, 0.9},
    [MATERIAL_GRAVEL] = {"gravel", 128, 0xa49c8dff, 0.95},
    [MATERIAL_GRASS] = {"grass", 256, 0xd7dccdff, 0.95},
    [MATERIAL_FIELD] = {"field", 256, 0xd9d5c9ff, 0.95},
    [MATERIAL_WOODS_FLOOR] = {"woods_floor", 256, 0x5b5f37ff, 0.95},
    [MATERIAL_SAND] = {"sand", 128, 0xccbc97ff, 0.9},
    [MATERIAL_WATER] = {"water", 0, 0x2f6478d8, 0.08},
    [MATERIAL_COTTAGE_WALL] = {"cottage_wall", 512, 0xc6c9c5ff, 0.9, ALPHA_ROUGHNESS},
    [MATERIAL_STUCCO_WALL] = {"stucco_wall", 512, 0xd3d3d0ff, 0.9, ALPHA_ROUGHNESS},
    [MATERIAL_BRICK_WALL] = {"brick_wall", 512, 0xaf8b76ff, 0.9, ALPHA_ROUGHNESS},
    [MATERIAL_PANEL_WALL] = {"panel_wall", 512, 0xa9acabff, 0.9, ALPHA_ROUGHNESS},
    [MATERIAL_GLASS_WALL] = {"glass_wall", 256, 0x718a9bff, 0.9, ALPHA_ROUGHNESS},
    [MATERIAL_SHED_WALL] = {"shed_wall", 256, 0xbbbfc1ff, 0.7, ALPHA_ROUGHNESS},
    [MATERIAL_FRONTS] = {"fronts", 1024, 0x818181ff, 0.9, ALPHA_ROUGHNESS},
    [MATERIAL_PLASTER] = {"plaster", 128, 0xeae8e3ff, 0.9},
    [MATERIAL_BRICK] = {"brick", 256, 0xb88468ff, 0.9},
    [MATERIAL_ROOF_TILES] = {"roof_tiles", 256, 0xc7c7beff, 0.8},
    [MATERIAL_SHEET_METAL] = {"sheet_metal", 128, 0xd5d8d9ff, 0.6},
    [MATERIAL_HEDGE] = {"hedge", 128, 0x557337ff, 0.95},
    [MATERIAL_FOLIAGE] = {"foliage", 512, 0x6d804cff, 0.9, ALPHA_CUTOUT},
    [MATERIAL_METAL] = {"metal", 0, 0x4a5054ff, 0.5},
};

Material material_of_kind(MaterialKind kind) {
    const MaterialRow *row = &ROWS[kind];
    return (Material){.color = row->color,
                      .roughness = row->roughness,
                      .texture = {row->side, row->side},
                      .is_pattern = row->side > 0,
                      .alpha_use = row->alpha_use,
                      .name = row->name};
}

Material materials_get(Context *context, Materials *materials, MaterialKind kind) {
    Material material = material_of_kind(kind);
    if (!material.is_pattern)
        return material;
    if (materials->files) {
        material.color_file = materials->files[kind].colors;
        material.roughness_file = materials->files[kind].roughness;
        return material;
    }
    Texture *texture = &materials->textures[kind];
    if (!texture->pixels) {
        size_t texels = (size_t)material.texture.width * (size_t)material.texture.height;
        *texture = material.texture;
        texture->pixels = CONTEXT_NEW(context, uint8_t, 4 * texels);
        surfaces_draw(context, texels, &(SurfaceArgs){kind, materials->seed, *texture});
    }
    material.texture = *texture;
    return material;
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
