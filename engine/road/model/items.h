// Meshes the roads, bridges and buildings of a city on its terrain. The city is from city_import.
#pragma once

#include "engine/road/city.h"
#include "engine/scene/scene.h"
#include "kernels/city_model/items.h"

// The groups of arrays that a model is made from.
#define CITY_MODEL_ARRAYS                                                                                    \
    (CITY_GRAPH | CITY_NEXT | CITY_BLOCKS | CITY_BUILDINGS | CITY_POPULATION | CITY_WATER | CITY_BLOCKADES | \
     CITY_ELEVATION)

#define STREET_COLOR 0x85858affU
#define HIGHWAY_COLOR 0x55565cffU

typedef struct {
    CityItems edges, buildings;
} ItemChoice;

static inline size_t items_in_city(const City *city) {
    return city->edge_count + city->buildings.count;
}

ItemChoice items_choose_all(const City *city);
// `keep` has a byte for each item.
ItemChoice items_choose(Context *context, const City *city, const uint8_t *keep);

// The buildings whose first corner is in the window.
CityItems items_choose_anchored(Context *context, const City *city, Extent window);

CityItems items_of_part(const ItemChoice *choice, CityPart part);

ScenePart items_mesh(Context *context, const City *city, const Terrain *terrain, CityPart part,
                     CityItems items);

// The triangles of all the buildings, or else of all the edges.
uint32_t items_count_triangles(Context *context, const City *city, const Terrain *plan, bool of_buildings);

// The buildings or the edges that matter most, as many as have no more than `room` triangles.
CityItems items_choose_best(Context *context, const City *city, const Terrain *plan, bool of_buildings,
                            uint32_t room);

// About how many triangles all the items have, and seldom too few. The city may be in host memory.
double items_estimate_triangles(const City *city);
