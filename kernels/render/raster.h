// Draws triangles into the eye's samples or the sun's depths.
//
// A thread draws a small triangle whole. It only lists a large one, and a second launch then has a thread for
// each tile of each listed triangle.
#pragma once

#include "kernels/render/camera.h"
#include "kernels/render/mipmap.h"
#include "kernels/scene/instance.h"
#include "kernels/scene/skin.h"

// The tally and the list's entries are a number of tiles above this many bits, and a number of triangles
// below.
#define RASTER_TRIANGLE_BITS 20
#define RASTER_TRIANGLE_MASK ((1U << RASTER_TRIANGLE_BITS) - 1)
#define RASTER_BATCH (1U << (RASTER_TRIANGLE_BITS - 1)) // triangles in a launch, at most

typedef struct {
    Camera camera;
    uint64_t *samples; // the eye's; NULL for the sun
    uint32_t *shadows;
    Mesh mesh;
    const Instance *instances; // or NULL
    const uint32_t *chosen;    // those of them that are drawn
    Color color;
    Color filter; // it multiplies that colour, or the vertices'; 0 for none
    Mipmap texture;
    Skin skin;
    bool is_closed;
    bool is_outdoors;   // as in RenderView
    bool is_tinted;     // the vertices' colours multiply the texture
    bool has_holes;     // where the texture's alpha is low
    float glossy_alpha; // a surface mirrors the sky where its alpha, or else 255, is less than this

    uint64_t first_triangle; // of this batch; each instance's triangles follow those of the one before
    int tile_side;
    uint64_t *tally; // the listed triangles, and their tiles in all
    uint64_t *large; // [RASTER_BATCH]: for each listed triangle, its first tile and its place in the batch
    uint32_t large_count;
    uint64_t first_tile; // of this launch
} RasterArgs;

typedef struct {
    Camera camera;
    const Instance *instances;
    Vec3 centre; // of a ball that holds the mesh
    float radius;
    uint8_t *is_seen;
} InstanceSightArgs;

KERNEL_DECLARE(render_find_instances, InstanceSightArgs); // for each instance

KERNEL_DECLARE(render_triangles, RasterArgs); // for each triangle of the batch
KERNEL_DECLARE(render_tiles, RasterArgs);
