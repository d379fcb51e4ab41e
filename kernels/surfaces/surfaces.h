// Draws the textures of the street model. Each texel follows from its place and the seed alone.
#pragma once

#include "kernels/scene/texture.h"
#include "kernels/surfaces/kinds.h"

typedef struct {
    MaterialKind kind;
    uint64_t seed;
    Texture texture; // a square whose side is a power of two
} SurfaceArgs;

KERNEL_DECLARE(surfaces_draw, SurfaceArgs); // for each texel
