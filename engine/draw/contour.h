// A contour as whole rings, for writers of vector formats. The rasteriser has no need of them.
#pragma once

#include "engine/draw/drawing.h"

// The area where the field is at `level` or above, as one shape or none, in the arena. The context is on the
// CPU.
Shapes contour_trace(Context *context, const SampleGrid *field, float level);
