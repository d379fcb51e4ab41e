// Gives the street model its materials, and draws each one's texture when it is first wanted.
#pragma once

#include "engine/scene/scene.h"
#include "kernels/surfaces/kinds.h"

// The files that a material's texture is kept in, where many scenes share it.
typedef struct {
    const char *colors, *roughness;
} MaterialFiles;

// It starts as zeros, but for the seed and the files.
typedef struct {
    uint64_t seed;
    const MaterialFiles *files; // for each kind; with these, no texture is drawn
    Texture textures[MATERIAL_COUNT];
} Materials;

// Its texture has a size, but no pixels.
Material material_of_kind(MaterialKind kind);

// The texture is in the arena, so it must not be first asked for between a mark and its release.
Material materials_get(Context *context, Materials *materials, MaterialKind kind);

// What all the textures take from the arena, and from one core.
size_t materials_memory(void);
double materials_cpu_ms(void);
