#pragma once

#include "engine/collider/pieces.h"

// Joins solid pieces until there are no more than `most`, and then for as long as no joined hull strays more
// than `depth` cells from the mesh. The field is in host memory.
PointSets pieces_merge(Context *context, PointSets pieces, const DistanceField *field, uint32_t most,
                       double depth);

size_t merge_memory(size_t pieces);
