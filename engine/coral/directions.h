// Directions in space, with y up, and spirals that spread things evenly.
#pragma once

#include "kernels/math/vec3.h"

// Things that are each turned by the golden angle from the last never line up.
#define GOLDEN_DEGREES 137.50776F
#define STRAIGHT_UP vec3(0, 1, 0)

// `tilt` is in degrees from straight up, and `turn` in degrees from +x toward +z.
Vec3 direction_at(float tilt, float turn);

// The direction with that `turn` whose y is `up`.
Vec3 direction_at_height(float up, float turn);

// The direction whose y is `up`, turned by `index` golden angles. Evenly spaced heights cover a sphere
// evenly.
Vec3 direction_on_spiral(int index, double up);

// One of `count` points on a sunflower's spiral, which covers the unit disc at y = 0 evenly.
Vec3 point_on_sunflower(uint32_t index, uint32_t count);
