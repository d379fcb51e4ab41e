#pragma once

#include "engine/hull/growth.h"

// Finishes a surface that has only its tetrahedra. The context is on the CPU.
void grow_in_patches(HullGrowth *growth);
