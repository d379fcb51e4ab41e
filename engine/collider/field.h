#pragma once

#include "engine/points/points.h"
#include "kernels/collider/field.h"

#define FIELD_MAX_NODES 1500000

// The mesh and the field's values are in the back end's memory. The box is the mesh's, and has some size.
DistanceField field_make(Context *context, const SolidMesh *mesh, PointBox box);
