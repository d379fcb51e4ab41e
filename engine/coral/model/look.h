// The colours and the skin of a coral, or of one part of a reef.
#pragma once

#include "engine/coral/model/shape.h"
#include "kernels/scene/skin.h"

CoralPaint coral_shape_paint(const CoralShape *shape);

// It is SKIN_NONE unless the shape has polyps.
Skin coral_shape_skin(const CoralShape *shape);

// About how many texels its normal map would like.
double coral_shape_texels(const CoralShape *shape);
