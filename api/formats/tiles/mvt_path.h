// The geometry of one feature of a vector tile, as the format's commands.
#pragma once

#include "api/formats/vector/shapes.h"
#include "kernels/runtime/context.h"

// In the tile's units, with y down. A ring does not repeat its first point.
typedef struct {
    double *points;
    size_t count;
} TilePath;

// The caller sets the first field, and zeroes the rest for the first feature.
typedef struct {
    Context *context;
    uint32_t *words;
    size_t count, room;
    int32_t cursor[2];
} MvtCommands;

void mvt_commands_clear(MvtCommands *commands);

// Rounds the points in place, and leaves out those that then add nothing.
void tile_path_round(TilePath *path, GeometryKind kind);

// Whether a rounded ring neither crosses nor touches itself. This takes the square of its length.
bool tile_ring_is_simple(TilePath ring);

// Adds a rounded path, turning a ring the way that the format wants. Returns false, and adds nothing, if it
// has no length or no area.
bool mvt_commands_add(MvtCommands *commands, TilePath path, GeometryKind kind, bool is_hole);
