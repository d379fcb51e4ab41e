#pragma once

#include "engine/points/points.h"

// The rectangle of least area round a hull in the plane, counter-clockwise; its first side lies along one
// of the hull's. The corners are rounded, and infinite if they are too large.
void hull_rectangle(const Points *vertices, Point2 corners[4]);
