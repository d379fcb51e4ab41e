// Numbers the merged regions and stores them as a result.
#pragma once

#include "engine/segment/levels.h"
#include "kernels/segment/merge.h"

// `merged` has `pair_count` pairs, and no claims. Frees its nodes, regions and pairs.
void segment_store(Context *context, const MergeArgs *merged, uint32_t pair_count, const Levels *levels,
                   Result *result);
