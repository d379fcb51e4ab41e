// The 3D rasteriser: a shaded, anti-aliased picture of any mesh, with shadows and ambient occlusion.
// The view is orthographic and fitted to the mesh, at any scale of coordinates. Faces show both sides.
#pragma once

#include "engine/mesh.h"

typedef struct {
    int width, height;
    Color background;
    double azimuth;     // degrees; at 0 the camera is on +z, and at 90 on +x
    double elevation;   // degrees above the horizon, from -90 to 90
    bool is_closed;     // whether no face's back can be seen, which saves drawing half of them
    bool ground_shadow; // whether the mesh casts a soft shadow on the level of its lowest point

    // Points (x, y, z each) that the view is fitted to in place of the mesh, which keeps the camera
    // still from one picture to the next: the corners of a box, say. NULL fits the mesh.
    const double *frame;
    size_t frame_count;
} RenderView;

// The context is on the CPU. Takes three passes over the mesh, or one with a frame, and leaves only
// the pixels in the arena.
Picture render_mesh(Context *context, const Mesh *mesh, const RenderView *view);

// What render_mesh takes from the arena at most, for chunks of up to so many vertices.
size_t render_memory(int width, int height, size_t chunk_vertices);
