// The points at which a tile samples the ground's maps: those of a grid that all tiles of a zoom share, and
// the world's own edges where it ends in the tile.
#pragma once

#include "engine/road/sheet/frame.h"
#include "engine/road/sheet/shape_list.h"
#include "kernels/draw/contours.h"
#include "kernels/road/raster.h"

#define LATTICE_MOST_STEP TILE_MARGIN
#define LATTICE_MOST_LINES (TILE_PIXELS + 2 * TILE_MARGIN + 1)

typedef struct {
    const TileFrame *frame;
    int step; // pixels
    int counts[2];
    // Where the lines lie, along x and along y.
    double in_tile[2][LATTICE_MOST_LINES], in_world[2][LATTICE_MOST_LINES];
} TileLattice;

// `step` is a power of two, in pixels. Returns false if the world covers too little of the tile to be traced.
bool lattice_open(TileLattice *lattice, const TileFrame *frame, int step);

// The step that suits a map, which is no less than `least`.
int lattice_step_for(const TileFrame *frame, const Raster *map, int least);

size_t lattice_size(const TileLattice *lattice);

// Fills `values`, row by row from the south, with the map so many metres east and north of each point.
void lattice_sample(const TileLattice *lattice, const Raster *map, bool is_float, const double offset[2],
                    float *values);

// Adds the polygons within which the values are at `level` or above, but for specks and holes whose area
// is under `least_pixels`.
void lattice_add_areas(Context *context, const TileLattice *lattice, const float *values, float level,
                       double least_pixels, uint8_t tag, ShapeList *list);

// Adds their outlines as lines, but for the stretches that only follow the lattice's border.
void lattice_add_outlines(Context *context, const TileLattice *lattice, const float *values, float level,
                          uint32_t id, ShapeList *list);
