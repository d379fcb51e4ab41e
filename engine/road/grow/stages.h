// The stages of road_generate.
#pragma once

#include "engine/road/grow/work.h"
#include "kernels/blocks/lots.h"
#include "kernels/road/districts.h"
#include "kernels/road/edge_grid.h"
#include "kernels/route/links.h"

// land/ground.c. Woods grow where people have left room, so they come after the places.
void road_prepare_ground(RoadWork *work);
void road_plant_woods(RoadWork *work);
void road_store_ground(RoadWork *work);

// land/places.c
void road_settle_places(RoadWork *work); // also invents the population, if the ground has none
void road_add_places(RoadWork *work, const Place *places, uint32_t count); // from host memory
// Moves places off painted water and blockades, and onto the site. Those before `first` stay.
void road_move_places_ashore(RoadWork *work, uint32_t first);
void road_store_places(RoadWork *work);

// routes.c. The roads between towns come before the highways, and the lanes to all other places after them.
RouteTerrain road_survey_terrain(RoadWork *work);
void road_free_terrain(Context *context, RouteTerrain *terrain);
void road_join_towns(RoadWork *work, RouteTerrain terrain, uint32_t place_count); // among the first so many
void road_sum_main_roads(RoadWork *work); // gives the ground its grain
void road_join_villages(RoadWork *work, RouteTerrain terrain, uint32_t place_count);
void road_join_painted_places(RoadWork *work, RouteTerrain terrain);
void road_mend_highways(RoadWork *work, RouteTerrain terrain); // an earlier job's, where edits have cut them

// cells.c
typedef struct {
    District *districts;
    Tip *seeds;
    uint32_t seed_count;
} Sowing;

void road_store_cells(RoadWork *work); // the faces of the highways
Sowing road_sow_neighbourhoods(RoadWork *work);

// stages.c
void road_grow_routes(RoadWork *work, LinkArgs *links, uint32_t count);
void road_grow_highways(RoadWork *work, PlaceRange armed, bool has_buds); // only those places may get arms
void road_grow_collectors(RoadWork *work);
void road_grow_streets(RoadWork *work, Sowing sowing); // frees what it is given

// ramps.c
void road_raise_bridges(RoadWork *work);

// index.c
EdgeGrid road_index_graph(Context *context, Graph graph, GridShape shape, uint32_t spill_capacity);
void road_free_index(Context *context, EdgeGrid *grid);

// graph_sort.c. Frees the graph that it is given.
Graph road_sort_graph(Context *context, Graph graph, Spot size);

// faces.c. Also sets the edges' filament flags.
Faces road_find_faces(Context *context, Graph graph);
void road_free_faces(Context *context, Faces *faces);

// survey.c. Stores the graph, its blocks and its figures, and the lots if there are to be any.
void road_store_city(RoadWork *work, Faces faces);

// zoning.c. The second returns a LandUse for each face.
SettingGrid road_find_settings(RoadWork *work);
uint8_t *road_zone_blocks(RoadWork *work, const Faces *faces);

// lots.c
typedef struct {
    size_t polygons, corners;
} ListSize;

typedef struct {
    PolygonList lots, buildings;
    ListSize lot_size, building_size;
    double *heights;
    uint8_t *uses, *levels;
} Parcels;

void road_store_lots(RoadWork *work, const Faces *faces, uint8_t *block_uses, const double *block_areas);
