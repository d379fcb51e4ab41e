// A stand-in for a GPU that runs on the CPU, but keeps the two memories apart as a card does. Plain C that
// touches the card's memory crashes, and so does a kernel that touches the host's. For one thread at a time.
#pragma once

#include "engine/result.h"

// Opens a context whose host memory is guarded, and returns the stand-in card to use with it.
const Backend *two_memories_open(Context *context, int threads);

// A copy of a result, with its arrays in that context's host memory.
Result two_memories_copy_result(Context *context, const Result *result);
