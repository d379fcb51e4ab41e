// Where a city's world lies in a tile of the Web Mercator grid.
//
// A tile's contents have their own coordinates, up and right from its south-west corner. Their unit is a
// metre at the world's centre, so that widths and scales mean what they mean in any other picture of the
// city.
#pragma once

#include "kernels/city_model/extent.h"

#define TILE_PIXELS 512
#define TILE_MARGIN 16 // pixels round a tile that its contents reach over
#define FRAME_STEPS 256

// A world, stretched evenly over a box of longitude and latitude. Its east may be past 180.
typedef struct {
    double width, height; // metres
    Extent degrees;
} EarthWorld;

// Rows count from the north. A column from 2^zoom on lies east of 180.
typedef struct {
    int zoom;
    int64_t column, row;
} TileAddress;

// The metres in a pixel at the world's centre.
double earth_world_pixel(const EarthWorld *world, double zoom);

// The tiles of a zoom that hold some of the world: the north-west one, and the south-east one.
void earth_world_tiles(const EarthWorld *world, int zoom, TileAddress *first, TileAddress *last);

typedef struct {
    EarthWorld world;
    double pixel;
    double grid_side, grid_top; // in pixels: the whole grid's side, and from its north to this tile's south
    double x_scale, x_shift;    // from the world to the tile
    Extent covered;             // the part of the tile and its margin that the world covers
    Extent window;              // the same, in the world
    double ys[FRAME_STEPS + 1]; // of even steps through the window, since the projection itself is slow
    double steps_per_metre;
} TileFrame;

// Returns false if the tile and its margin hold none of the world.
bool tile_frame_open(TileFrame *frame, const EarthWorld *world, TileAddress address);

double tile_frame_exact_y(const TileFrame *frame, double world_y);

static inline void tile_frame_place(const TileFrame *frame, const double *in_world, double in_tile[2]) {
    double step = (in_world[1] - frame->window.low[1]) * frame->steps_per_metre;
    in_tile[0] = in_world[0] * frame->x_scale + frame->x_shift;
    in_tile[1] = step >= 0 && step < FRAME_STEPS
                     ? math_mix(frame->ys[(int)step], frame->ys[(int)step + 1], step - (int)step)
                     : tile_frame_exact_y(frame, in_world[1]);
}

// Back from the tile to the world, along x for axis 0 and along y for axis 1.
double tile_frame_to_world(const TileFrame *frame, int axis, double in_tile);
