// Gives the street model its materials, and draws each one's texture when it is first wanted.
#pragma once

#include "engine/scene/scene.h"
#include "kernels/surfaces/kinds.h"

// It starts as zeros, but for the seed.
typedef struct {
    uint64_t seed;
    Texture textures[MATERIAL_COUNT];
} Materials;

// The texture is in the arena, so it must not be first asked for between a mark and its release.
Material materials_get(Context *context, Materials *materials, MaterialKind kind);

// What all the textures take from the arena, and from one core.
size_t materials_memory(void);
double materials_cpu_ms(void);
