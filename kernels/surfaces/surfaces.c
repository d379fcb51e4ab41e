#include "kernels/surfaces/surfaces.h"

#include "kernels/math/random.h"
#include "kernels/surfaces/foliage.h"
#include "kernels/surfaces/fronts.h"

#define SEED_SURFACES 40

KERNEL_FN void draw_material(DrawnTexel *texel, MaterialKind kind) {
    switch (kind) {
    case MATERIAL_ASPHALT:
        draw_asphalt(texel);
        break;
    case MATERIAL_PAVING:
        draw_paving(texel);
        break;
    case MATERIAL_KERB:
        draw_kerb(texel);
        break;
    case MATERIAL_STONE:
        draw_stone(texel);
        break;
    case MATERIAL_GRAVEL:
        draw_gravel(texel);
        break;
    case MATERIAL_GRASS:
        draw_grass(texel);
        break;
    case MATERIAL_FIELD:
        draw_field(texel);
        break;
    case MATERIAL_WOODS_FLOOR:
        draw_woods_floor(texel);
        break;
    case MATERIAL_SAND:
        draw_sand(texel);
        break;
    case MATERIAL_CONCRETE:
        draw_concrete(texel);
        break;
    case MATERIAL_SHED_WALL:
        draw_shed_wall(texel);
        break;
    case MATERIAL_FRONTS:
        draw_fronts(texel);
        break;
    case MATERIAL_PLASTER:
        draw_plaster(texel);
        break;
    case MATERIAL_BRICK:
        draw_brick(texel);
        break;
    case MATERIAL_ROOF_TILES:
        draw_roof_tiles(texel);
        break;
    case MATERIAL_SHEET_METAL:
        draw_sheet_metal(texel);
        break;
    case MATERIAL_HEDGE:
        draw_hedge(texel);
        break;
    case MATERIAL_FOLIAGE:
        draw_foliage(texel);
        break;
    default:
        draw_storeys(texel, kind);
    }
}

KERNEL_FN uint8_t round_to_byte(float value) {
    float raised = value + 0.5F;
    return (uint8_t)(int)CLAMP(raised, 0.0F, 255.0F);
}

KERNEL(surfaces_draw, SurfaceArgs) {
    uint32_t texels = (uint32_t)a->texture.width, row = i / texels, column = i - row * texels;
    float side = material_metres(a->kind), step = side / (float)texels;
    DrawnTexel texel = {(uint32_t)random_mix(a->seed + SEED_SURFACES),
                        ((float)column + 0.5F) * step,
                        ((float)(texels - row) - 0.5F) * step,
                        side,
                        1 / step,
                        {0, 0, 0},
                        1,
                        0};
    draw_material(&texel, a->kind);
    uint8_t *pixel = a->texture.pixels + 4 * (size_t)i;
    pixel[0] = round_to_byte(texel.color.x);
    pixel[1] = round_to_byte(texel.color.y);
    pixel[2] = round_to_byte(texel.color.z);
    pixel[3] = round_to_byte(255 * texel.alpha);
}
