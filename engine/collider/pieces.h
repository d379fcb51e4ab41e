// The pieces of a mesh, each as points whose hull holds it.
#pragma once

#include "engine/collider/cuts.h"

// In host memory.
typedef struct {
    Point3 *points;   // of one set after another
    uint32_t *starts; // for each set and one more
    uint32_t count;
} PointSets;

// A set for each leaf that has any of the mesh. The mesh is in the back end's memory, and the field in the
// host's.
PointSets pieces_gather(Context *context, const SolidMesh *mesh, const DistanceField *field,
                        const CutTree *tree);

// Makes every set solid: one that is thinner than `thickness` is moved out by that much to both sides.
PointSets pieces_thicken(Context *context, PointSets sets, double thickness);
