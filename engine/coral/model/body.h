// Fleshes a skeleton out into a solid body.
#pragma once

#include "engine/coral/model/skeleton.h"
#include "kernels/coral_model/volume.h"

// Each ball is joined to its parent by voxels that share faces, however coarse the grid. Specks that
// are joined to no ball are left out.
Volume volume_make(Context *context, const Skeleton *skeleton, float resolution);

void volume_free(Context *context, const Volume *volume);
