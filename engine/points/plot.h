// What pictures of points share: a frame that fits them, and the points as dots or as density.
// Plots are drawn in pixels, with y down.
#pragma once

#include "engine/draw/drawing.h"
#include "engine/points/camera.h"

#define PLOT_USUAL_SIDE 1024
#define PLOT_MAX_DOTS 30000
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
    double pen;       // a thin line's width
    bool is_of_earth; // the points are then on a map about `centre`, which is a direction
    Point3 centre;
} Plot;

// Frames the points, and `also` unless it is NULL. Those are a few more, in host memory.
Plot plot_open(Context *context, const Points *points, const Points *also, const PlotView *view);

// The same for longitudes and latitudes, on a map about the middle of `also`.
Plot plot_open_earth(Context *context, const Points *points, const Points *also, const PlotView *view);

// Points in host memory that are given as the plot's own were, in the plot's coordinates.
Points plot_adopt(Context *context, const Plot *plot, Points points);

// The pixel of one such point.
Point2 plot_place_one(const Plot *plot, Point3 point);

static inline Point2 plot_size(const Plot *plot) {
    return (Point2){plot->viewport.width, plot->viewport.height};
}

// Adds a layer of the points, whose arrays stay in the arena.
void plot_add_points(Context *context, const Plot *plot, Drawing *drawing);

// The same with a colour for each group, unless the points are too many to be dots. `tags` is in the back
// end's memory, and has each point's place in the palette.
void plot_add_tagged_points(Context *context, const Plot *plot, const uint8_t *tags, const Color *palette,
                            int colors, Drawing *drawing);

// What that takes from the arena at most, if the view has both its sides.
size_t plot_memory(size_t points, const PlotView *view);
