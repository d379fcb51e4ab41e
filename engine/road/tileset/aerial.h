// The picture that the ground of a far tile wears: the land, with its roads and roofs.
#pragma once

#include "engine/scene/scene.h"
#include "kernels/tileset/land.h"

// `near` is a sketch in host memory. `args` lacks only its colours. The texture's alpha is its roughness.
Texture aerial_paint(Context *context, const City *near, AerialArgs args);
