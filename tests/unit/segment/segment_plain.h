// Region merging written as plainly as it can be, to compare the real one with: one thread, no record kept
// from round to round, and everything counted again from the pixels.
#pragma once

#include "engine/segment/segment.h"

// `samples` count from 0 to 255 times `gain`; a pixel whose first is negative has no data.
// Returns the labels, which the caller frees.
int32_t *segment_plainly(const SegmentPlan *plan, const int32_t *samples, int width, int height, int bands,
                         double gain);

// The least cost of merging any two adjacent regions of these labels; infinite if none touch.
double segment_cheapest_merge(const SegmentPlan *plan, const int32_t *samples, const int32_t *labels,
                              int width, int height, int bands, double gain);
