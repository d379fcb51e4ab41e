// The mould of a whole coral: all its colonies, before it has a size.
#pragma once

#include "engine/coral/mould/colonies.h"

// In the arena's host memory.
Mould mould_grow(Context *context, const CoralPlan *plan);
