// What pictures of points share: a frame that fits them, and the points as dots or as density.
// Plots are drawn in pixels, with y down.
#pragma once

#include "engine/draw/drawing.h"
#include "engine/points/camera.h"

#define PLOT_USUAL_SIDE 1024
#define PLOT_ACCENT 0xd9482bffU
#define PLOT_DOT 0x2f5d8affU

typedef struct {
    int width, height; // 0 to follow from the other and the points' shape
    Color background;
    double azimuth, elevation; // degrees, as for a mesh; for points in space
    int cell;                  // the side of a square of density, in pixels
    Perspective perspective;   // for points in space, in place of the angles; it needs both sides
} PlotView;

typedef struct {
    Points points; // in the back end's memory
    PlotCamera camera;
    Viewport viewport;
    int cell;
    double pen; // a thin line's width
} Plot;

// Frames the points, and `also` unless it is NULL. Those are a few more, in host memory.
Plot plot_open(Context *context, const Points *points, const Points *also, const PlotView *view);

static inline Point2 plot_size(const Plot *plot) {
    return (Point2){plot->viewport.width, plot->viewport.height};
}

// Adds a layer of the points, whose arrays stay in the arena.
void plot_add_points(Context *context, const Plot *plot, Drawing *drawing);

// What that takes from the arena at most, if the view has both its sides.
size_t plot_memory(size_t points, const PlotView *view);
