// The direction from which a camera or a sun looks.
#pragma once

#include "kernels/runtime/context.h"

typedef struct {
    double azimuth, elevation; // degrees, as in RenderView
} Bearing;

// `back` runs from the point that is looked at to the eye. If it has no length, the context fails as invalid.
Bearing bearing_of_eye(Context *context, const double back[3]);
