// Aims the camera of a plot. It works at any scale that a double can hold.
#pragma once

#include "engine/points/points.h"
#include "engine/render/view.h"
#include "kernels/points/plot.h"

// A camera with only its direction. The angles are degrees, as for a mesh, and are for points in space.
PlotCamera camera_facing(int dimensions, double azimuth, double elevation);

// Puts the origin at `from`, and makes the unit the longest side of the box from there to `to`.
void camera_aim(PlotCamera *camera, Point3 from, Point3 to);

// A camera in perspective, for points within `box` and a picture of this size in pixels.
PlotCamera camera_at_eye(Context *context, const Perspective *perspective, PointBox box, int width,
                         int height);

// The places of a segment's ends. In perspective the segment is first cut to what is before the eye and not
// far beyond the picture, and false means that nothing is left.
bool camera_place_segment(const PlotCamera *camera, Point3 from, Point3 to, Point2 ends[2]);
