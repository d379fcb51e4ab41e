// Turns a finished surface into the hull's one canonical mesh. The surface's own triangles cannot be used,
// because they depend on the order in which it grew.
//
// An edge is a crease if its two faces are not in one plane. A vertex is extreme if three creases meet at
// it. Faces joined by other edges form a facet, which is cut afresh into a fan from its lowest extreme
// vertex.
#pragma once

#include "kernels/hull/surface.h"

typedef struct {
    HullSurface surface;
    const uint32_t *live; // the faces that were not replaced; kernels go over these unless they say otherwise
    uint8_t *is_live;     // for each face; once `live` is listed, `creases` takes over its room
    uint8_t *creases;     // for each face, a bit for each side
    uint32_t *parents;    // for each face: a forest with a tree for each facet
    uint32_t *hubs;       // for each facet's root, the number of its lowest vertex
    uint32_t *degrees;    // for each point, its creases
    uint32_t *numbers;    // for each point, 1 if it is a vertex; after a scan, its number among the vertices
    uint32_t *indices;    // the points that are vertices
    uint32_t *fan_size;   // triangles so far
    int number_bits;
    uint64_t *keys; // for each triangle, its first two corners
    uint32_t *thirds;
    uint32_t *triangles;
} FacetArgs;

KERNEL_DECLARE(facet_find_live, FacetArgs); // over all faces
KERNEL_DECLARE(facet_find_creases, FacetArgs);
KERNEL_DECLARE(facet_join, FacetArgs);
KERNEL_DECLARE(facet_mark_vertices, FacetArgs); // these two over all points
KERNEL_DECLARE(facet_list_vertices, FacetArgs);
KERNEL_DECLARE(facet_find_hubs, FacetArgs);
KERNEL_DECLARE(facet_fan, FacetArgs);
KERNEL_DECLARE(facet_unpack, FacetArgs); // over the sorted triangles

// The same for a hull that is one flat polygon.
typedef struct {
    const uint32_t *ring; // the vertices' numbers, in order round it
    uint32_t count;
    uint32_t hub; // where in the ring vertex 0 is
    uint32_t *triangles;
} FanArgs;

typedef struct {
    const uint32_t *indices;
    uint64_t *keys;
    // Starts as 0, 1, 2 and so on. After the sort it gives each vertex's place in the ring.
    uint32_t *places;
    uint32_t *sorted, *numbers;
} RankArgs;

KERNEL_DECLARE(fan_begin_rank, RankArgs);
KERNEL_DECLARE(fan_end_rank, RankArgs);
KERNEL_DECLARE(fan_triangles, FanArgs);
