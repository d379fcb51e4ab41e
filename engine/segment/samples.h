// Rounded levels are good enough for costs, but a result's statistics must be those of the user's own
// samples.
#pragma once

#include "engine/image/image.h"

// Replaces the result's means and deviations, on the host.
void segment_measure_samples(Context *context, const Image *image, Result *result);
