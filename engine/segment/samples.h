// Rounded tones are good enough for costs, but a result's statistics must be those of the user's own
// samples.
#pragma once

#include "engine/segment/tones.h"

// Replaces the means, deviations, minima and maxima of all the result's levels, on the host.
void segment_measure_samples(Context *context, const Tones *tones, Result *result);
