// Checks a result that claims to be a road job's. `sprawl run` takes one from any file, so nothing in its
// arrays can be trusted.
#pragma once

#include "engine/result.h"

// Returns the name of an array that is missing or unsound, or NULL if city_of and all that reads a City may
// be given the result. It takes scratch memory from the context, which must be on the CPU.
const char *city_find_damage(Context *context, const Result *result);
