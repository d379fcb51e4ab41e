// The table of marching cubes, which is computed and not listed.
#pragma once

#include "kernels/coral_model/marching.h"
#include "kernels/runtime/context.h"

// In the back end's memory.
const CubeCase *cube_cases_make(Context *context);
