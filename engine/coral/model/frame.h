// The outline that a coral's pictures are fitted to.
#pragma once

#include "engine/coral/model/shape.h"
#include "kernels/coral_model/frame.h"

// FRAME_DIRECTIONS points in the back end's memory: the whole coral's outermost, whatever the shape's count.
const Vec3 *frame_find(Context *context, const CoralShape *shape);
