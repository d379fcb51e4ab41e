// Fits points of any scale, and a camera that looks at them, into the box that they are rendered in.
#pragma once

#include "engine/points/points.h"
#include "engine/render/view.h"
#include "kernels/points/unit_box.h"

UnitBox unit_box_of(PointBox box);
void unit_box_move_camera(const UnitBox *box, Perspective *perspective);
