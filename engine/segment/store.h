// Numbers the merged regions and stores them as a result.
#pragma once

#include "engine/segment/levels.h"
#include "kernels/segment/merge.h"

// `merged` is as a round that merged nothing left it. Frees its nodes, regions and pairs.
void segment_store(Context *context, const MergeArgs *merged, const Levels *levels, Result *result);
