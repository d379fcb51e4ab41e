// What stands on the terrain. An item is an edge, with the junctions that belong to it, or a building. Items
// are numbered with the edges first.
#pragma once

#include "kernels/city_model/extent.h"
#include "kernels/city_model/terrain.h"
#include "kernels/render/camera.h"

typedef enum {
    PART_STREETS,
    PART_HIGHWAYS,
    PART_BRIDGES,
    PART_BUILDINGS,
    PART_COUNT,
} CityPart;

KERNEL_FN CityPart part_of_flags(unsigned flags) {
    return flags & EDGE_BRIDGE ? PART_BRIDGES : flags & EDGE_HIGHWAY ? PART_HIGHWAYS : PART_STREETS;
}

// Some of the edges, or some of the buildings.
typedef struct {
    const uint32_t *chosen; // NULL for all of them
    uint32_t first, count;  // in that list
    const uint32_t *ids;    // of an excerpt's buildings in the whole city; NULL if the city is whole
} CityItems;

typedef struct {
    City city;
    Terrain terrain;
    CityPart part;
    CityItems items;
    MeshRuns runs;
    Mesh mesh;
} ItemArgs;

// For each of `items`.
KERNEL_DECLARE(city_count_items, ItemArgs);
KERNEL_DECLARE(city_build_items, ItemArgs);

typedef struct {
    City city;
    Terrain terrain;
    Camera eye;
    uint8_t *keep;   // for each item
    uint32_t *codes; // as for measure_widen
    Vec3 *outline;
    Extent window;
} ItemSightArgs;

// Keeps the items that may be in view, or may cast a shadow into it. For each item.
KERNEL_DECLARE(city_find_seen, ItemSightArgs);

// Keeps the buildings whose first corner is in `window`. For each building, which is all that `keep` has.
KERNEL_DECLARE(city_find_anchored, ItemSightArgs);

// Measures the ground's heights along y, and the buildings' along x. For each run of the longer of the two
// lists.
KERNEL_DECLARE(city_measure_heights, ItemSightArgs);

// For each corner of the terrain, and then for the top of each building.
KERNEL_DECLARE(city_find_outline, ItemSightArgs);

typedef struct {
    City city;
    Terrain terrain;     // its plan is enough
    bool of_buildings;   // or else of edges
    uint64_t *ranks;     // the lower, the more an item matters; under 2^ITEM_RANK_BITS
    uint32_t *order;     // the items, once they are sorted by rank; NULL weighs them as they are numbered
    uint32_t *triangles; // for each place in `order`; after a scan, those of all earlier places
    uint32_t room;       // triangles
    uint8_t *keep;
} ItemRankArgs;

#define ITEM_RANK_BITS 34

// For each edge, or for each building.
KERNEL_DECLARE(city_rank_items, ItemRankArgs);
KERNEL_DECLARE(city_weigh_items, ItemRankArgs);
KERNEL_DECLARE(city_keep_fitting, ItemRankArgs);
