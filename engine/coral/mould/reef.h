// A reef: colonies of mixed forms, sizes and colours on a rock.
#pragma once

#include "engine/coral/mould/colonies.h"

// The mould has room for its parts, and no beads yet.
void reef_grow(Mould *mould, const CoralPlan *plan);
