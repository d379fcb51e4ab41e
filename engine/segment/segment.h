// Segments an image by merging regions in parallel rounds.
#pragma once

#include "engine/segment/plan.h"
#include "engine/segment/tones.h"

// The tones have been surveyed, and cut whole if there is only one tile. The result's arrays are those that
// regions.h reads.
void segment_image(Context *context, const SegmentPlan *plan, const Tones *tones, Result *result);
