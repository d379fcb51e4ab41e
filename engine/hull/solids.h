#pragma once

#include "engine/hull/method.h"
#include "engine/points/groups.h"
#include "kernels/hull/group_hulls.h"

// The hull of each group of points in space, any of which may turn out to be flat.
GroupHulls hull_solids(Context *context, const GroupedPoints *grouped, HullMethod method);
