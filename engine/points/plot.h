// What pictures of points share: a camera that works at any scale, and the points as dots or as density.
// Plots are drawn in pixels, with y down.
#pragma once

#include "engine/drawing.h"
#include "engine/points/points.h"

#define PLOT_USUAL_SIDE 1024
#define PLOT_ACCENT 0xd9482bffU
#define PLOT_DOT 0x2f5d8affU

typedef struct {
    int width, height; // 0 to follow from the other and the points' shape
    Color background;
    double azimuth, elevation; // degrees, as for a mesh; for points in space
    int cell;                  // the side of a square of density, in pixels
} PlotView;

// A point goes to `centre` + `zoom` * (its offset from `origin`, in `unit`s, along `right` and `down`).
typedef struct {
    Point3 origin, right, down;
    double unit;
    bool is_halved; // whether offsets and `unit` are, because they could overflow
    double zoom;
    Point2 centre;
} Camera;

typedef struct {
    Points points; // on the host
    Camera camera;
    Viewport viewport;
    int cell;
    double pen; // a thin line's width
} Plot;

// Frames the points, and `also` unless it is NULL.
Plot plot_open(Context *context, const Points *points, const Points *also, const PlotView *view);

// Puts the origin at `from`, and makes the unit the longest side of the box from there to `to`.
void camera_aim(Camera *camera, Point3 from, Point3 to);

Point3 camera_offset(const Camera *camera, Point3 point);
Point2 camera_place(const Camera *camera, Point3 point);

void plot_points(Context *context, const Plot *plot, const DrawingSink *sink);

// What plot_points takes from the arena at most.
size_t plot_memory(const PlotView *view);
