// A coral of boxes within its `max_triangles`, which can always be met.
#pragma once

#include "engine/coral/model/skeleton.h"
#include "engine/scene/scene.h"

// The boxes of a lattice that is as much coarser as it needs to be.
Mesh box_budget_mesh(Context *context, const CoralShape *shape, const Skeleton *skeleton);
