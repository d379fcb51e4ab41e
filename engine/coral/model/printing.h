// Readies a skeleton for a 3D printer.
#pragma once

#include "engine/coral/model/skeleton.h"

// Adds a foot and thickens the limbs, as far as the shape asks for them.
void printing_prepare(Context *context, Skeleton *skeleton, const CoralShape *shape);
