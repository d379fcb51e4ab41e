// The styles made of boxes: `voxels`, the lattice's exposed faces, and `cubes`, a few tumbled cubes
// for each particle. They can be made for some of the particles at a time.
#pragma once

#include "engine/coral/model/skeleton.h"
#include "engine/scene/scene.h"
#include "kernels/coral_model/boxes.h"

// `cells` are those of the skeleton's particles in a lattice, and are distinct. Only cells larger than the
// particles' own give way at their pinches. What this allocates stays in the arena.
BoxArgs boxes_open(Context *context, const CoralShape *shape, const Skeleton *skeleton, const Site *cells,
                   float cell_side);

uint32_t boxes_count_triangles(Context *context, const BoxArgs *boxes);

// The boxes of some cells, in the back end's memory. Their unit is a cell's side. Too many triangles fail the
// context.
Mesh boxes_make(Context *context, const BoxArgs *boxes, uint32_t first_cell, uint32_t cell_count);
