// A smooth coral within its `max_triangles`. A budget that cannot be met fails the context as invalid.
#pragma once

#include "engine/coral/model/skeleton.h"
#include "engine/scene/scene.h"

// The smooth surface with its normals. The whole mesh has `finest` voxels to a unit.
Mesh budget_smooth(Context *context, const CoralShape *shape, const Skeleton *skeleton, float finest);

// The most triangles that budget_smooth has before it simplifies them, if the whole mesh has more.
double budget_most_sampled(const CoralShape *shape);
