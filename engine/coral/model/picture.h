// A picture of a grown coral, made on either back end.
#pragma once

#include "engine/coral/model/shape.h"
#include "engine/render/view.h"

// Framed on the whole coral whatever the count, so that pictures of its growth share one camera. A view under
// water that has no eye gets one from its azimuth and elevation.
Picture coral_picture(Context *context, const CoralShape *shape, const RenderView *view);
