// The stages of road_generate, and what they hand on. Everything is in the back end's memory.
#pragma once

#include "engine/road/road.h"
#include "kernels/road/districts.h"

typedef struct {
    Context *context;
    const RoadParams *params;
    Result *result;
    Rules rules;
    Ground ground;
    Spot *towns;
    uint32_t town_count;
    Graph graph;  // sorted, between stages
    bool is_full; // it has `max_edges` edges, or nearly
} RoadWork;

// ground.c
void road_prepare_ground(RoadWork *work, const RoadInputs *inputs);
void road_store_ground(RoadWork *work);

// towns.c
void road_place_towns(RoadWork *work, const RoadInputs *inputs);

// growth.c
void road_grow_highways(RoadWork *work);
void road_grow_streets(RoadWork *work, const District *districts, Tip *seeds, uint32_t seed_count);

// graph.c
EdgeGrid road_index_graph(Context *context, Graph graph, Spot size, double cell_metres,
                          uint32_t spill_capacity);
void road_free_index(Context *context, EdgeGrid *grid);
Graph road_sort_graph(Context *context, Graph graph, Spot size); // frees the graph that it is given

// faces.c. Also sets the edges' filament flags.
Faces road_find_faces(Context *context, Graph graph);
void road_free_faces(Context *context, Faces *faces);

// survey.c. Stores the graph, its blocks and its figures, and the lots if there are to be any.
void road_store_city(RoadWork *work, Faces faces);

// lots.c
void road_store_lots(RoadWork *work, const Faces *faces, const uint8_t *block_uses);

// A grid over the world has cells of the size asked for, or larger if there would be more than `most`.
typedef struct {
    int32_t columns, rows;
    uint64_t scale; // as in EdgeGrid
} GridShape;

GridShape road_grid_shape(Spot size, double cell_metres, double most);

#define ROAD_MAX_INDEX_CELLS 6e6
#define ROAD_MAX_CLAIM_CELLS 48e6
#define ROAD_MAX_GROUND_PIXELS 100e6
