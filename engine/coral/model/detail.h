// How finely a coral's body is sampled, in voxels to a lattice unit.
#pragma once

#include "engine/coral/model/shape.h"
#include "engine/render/view.h"

#define DETAIL_BATCH_CELLS 32768U // a picture draws the boxes of so many cells at a time

float detail_of_mesh(const CoralShape *shape);

// The same, or less where voxels would be much smaller than pixels.
float detail_of_picture(const CoralShape *shape, const RenderView *view);
