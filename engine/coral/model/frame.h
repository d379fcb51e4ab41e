// The outline that a coral's pictures are fitted to.
#pragma once

#include "engine/coral/model/shape.h"
#include "kernels/coral_model/frame.h"

// FRAME_DIRECTIONS points about the whole coral, however many particles are shown. They and `sites`, which
// are all of the result's, are in the back end's memory.
const Vec3 *frame_find(Context *context, const CoralShape *shape, const Site *sites);
