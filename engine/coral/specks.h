// Clears the voxels of a body that are joined to none of its known parts.
#pragma once

#include "engine/coral/volume.h"

// `anchors` are voxels inside the body, each as its block times BLOCK_VOXELS plus its place there. The
// work grows with the distance from them, so they should lie all along the body.
void specks_drop(Context *context, const Volume *volume, const uint32_t *anchors, uint32_t count);
