// A hull's result as a drawing and as a mesh.
#pragma once

#include "engine/hull/hull.h"
#include "engine/mesh.h"
#include "engine/points/plot.h"

typedef struct {
    Plot plot;
    Points vertices;  // in order round the hull
    Points rectangle; // with a count of 0 for none
} HullPicture;

// The points and the outline of a hull that is in the plane, or is a point or a line.
Drawing hull_drawing(const HullPicture *picture);

// A closed mesh of a hull with three vertices or more. A flat one has both its sides, and one in the plane
// lies at z = 0. The points of a map become (x, z, -y), as in the map's own mesh. What it needs stays in the
// arena.
Mesh hull_mesh(Context *context, const Result *result, bool is_of_map);
size_t hull_mesh_memory(const Result *result);

// A shaded picture of a hull in space with three vertices or more.
Picture hull_render(Context *context, const Result *result, const PlotView *view);
size_t hull_render_memory(const Result *result, const PlotView *view);
