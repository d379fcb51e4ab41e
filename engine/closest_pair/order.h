#pragma once

#include "engine/points/groups.h"

// The points' indices in a new block: group by group, and within a group so that points which follow each
// other are near in space, however tightly they cluster. Many equal points stand together, by rising index.
uint32_t *order_in_space(Context *context, const Points *points, const PointGroups *groups);
