// What a segmentation will take, judged from its image's header.
#pragma once

#include "engine/segment/plan.h"

// The rounds of the largest window.
size_t segment_window_memory(const SegmentPlan *plan, const Image *image);

// The most that segment_image holds of the back end's memory.
size_t segment_work_memory(const SegmentPlan *plan, const Image *image);

// The most that it holds on the host beside a GPU: its result, or before that a window's levels.
size_t segment_result_memory(const SegmentPlan *plan, const Image *image);
