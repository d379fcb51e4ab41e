// The kernels behind pictures of points: a camera that works at any scale, and the points' density.
#pragma once

#include "kernels/math/color.h"
#include "kernels/points/points.h"

enum {
    PLOT_RUN = 64,    // the points or squares that one thread reads, in a kernel that looks for extremes
    PLOT_SHADES = 24, // of density
};

#define PLOT_NEAREST_DEPTH 1e-12 // that a camera in perspective sees, in its units
#define PLOT_NOWHERE (-1e9)      // pixels: the place of a point that is behind the eye

// A point goes to `centre` + `zoom` * (its offset from `origin`, in `unit`s, along `right` and `down`). In
// perspective the eye is at the origin, and the offset is divided by its depth along `away`.
typedef struct {
    Point3 origin, right, down, away;
    double unit;
    bool is_halved; // whether offsets and `unit` are halved, because whole they could overflow
    double zoom;
    Point2 centre;
    bool has_perspective;
} PlotCamera;

KERNEL_FN Point3 camera_offset(const PlotCamera *camera, Point3 point) {
    double share = camera->is_halved ? 0.5 : 1;
    Point3 offset = {(point.x * share - camera->origin.x * share) / camera->unit,
                     (point.y * share - camera->origin.y * share) / camera->unit,
                     (point.z * share - camera->origin.z * share) / camera->unit};
    return offset;
}

// x and y from `centre`, and z the depth. In perspective, x and y are still to be divided by z.
KERNEL_FN Point3 camera_project(const PlotCamera *camera, Point3 point) {
    Point3 offset = camera_offset(camera, point);
    Point3 seen = {camera->zoom * point3_dot(offset, camera->right),
                   camera->zoom * point3_dot(offset, camera->down), point3_dot(offset, camera->away)};
    return seen;
}

KERNEL_FN Point2 camera_place(const PlotCamera *camera, Point3 point) {
    Point3 seen = camera_project(camera, point);
    if (camera->has_perspective) {
        bool is_ahead = seen.z >= PLOT_NEAREST_DEPTH;
        seen.x = is_ahead ? seen.x / seen.z : PLOT_NOWHERE;
        seen.y = is_ahead ? seen.y / seen.z : PLOT_NOWHERE;
    }
    Point2 place = {camera->centre.x + seen.x, camera->centre.y + seen.y};
    return place;
}

KERNEL_FN bool plot_holds(Point2 size, Point2 place) {
    return place.x >= 0 && place.x < size.x && place.y >= 0 && place.y < size.y;
}

KERNEL_FN double plot_gap(Point2 a, Point2 b) {
    Point3 span = {a.x - b.x, a.y - b.y, 0};
    return point3_length(span);
}

typedef struct {
    Points points;
    PlotCamera camera;
    bool is_placed; // whether the box is that of the points' places, rather than of the points
    uint64_t *keys; // BOX_KEYS
} PlotBoundArgs;

typedef struct {
    Points points;
    PlotCamera camera;
    const uint32_t *chosen; // the points to place; NULL for all
    Point2 *places;
    uint8_t *is_apart; // for plot_thin: whether a point's place can be told from that of the one before
} PlotPlaceArgs;

typedef struct {
    Points points;
    PlotCamera camera;
    Point2 size; // of the picture
    uint8_t *is_shown;
} PlotSightArgs;

typedef struct {
    Points points;
    PlotCamera camera;      // whose places are in squares rather than in pixels
    const uint32_t *chosen; // the points to count; NULL for all
    uint32_t count;
    int columns, rows;
    // CPU threads would fight over the cache lines of one grid of counts, so each counts a slice of the
    // points in a grid of its own. plot_sum_counts adds these into the first.
    uint32_t grids;
    uint32_t *counts;
    uint32_t *fullest;
    Color shades[PLOT_SHADES];
} DensityArgs;

KERNEL_DECLARE(plot_bound, PlotBoundArgs); // for each run of points
KERNEL_DECLARE(plot_place, PlotPlaceArgs);
KERNEL_DECLARE(plot_thin, PlotPlaceArgs);
KERNEL_DECLARE(plot_find_shown, PlotSightArgs);
KERNEL_DECLARE(plot_count_points, DensityArgs); // for each point, into one grid
KERNEL_DECLARE(plot_count_slices, DensityArgs); // for each grid
KERNEL_DECLARE(plot_sum_counts, DensityArgs);   // for each run of squares
KERNEL_DECLARE(plot_shade, DensityArgs);        // turns each count of the first grid into a colour
