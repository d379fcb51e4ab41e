// The stages of road_generate, and what they hand on. Everything is in the back end's memory.
#pragma once

#include "engine/result.h"
#include "engine/road/grow/grids.h"
#include "kernels/blocks/setting.h"
#include "kernels/road/districts.h"
#include "kernels/road/edge_grid.h"
#include "kernels/road/place.h"
#include "kernels/route/links.h"

typedef struct {
    Context *context;
    const RoadParams *params;
    Result *result;
    Rules rules;
    Ground ground;
    bool has_landscape;          // its water, hills and woods are invented
    Place *places, *host_places; // the same list, on the back end and in host memory
    uint32_t place_count;
    bool places_are_given; // they are the user's spawn points, in the user's order; else the largest is first
    Graph graph;           // it is sorted at the end of each stage
    bool is_full;          // it has `max_edges` edges, or nearly
    const char *stage;
    // Of the whole job: where the stage begins, where it ends, and where it is now.
    double first_fraction, last_fraction, fraction;
} RoadWork;

// Reports that so much of the stage is done. Returns false if the job should stop.
static inline bool road_report(RoadWork *work, double share) {
    work->fraction = MAX(work->fraction, math_mix(work->first_fraction, work->last_fraction, share));
    return context_progress(work->context, work->stage, work->fraction);
}

// land/ground.c. Woods grow where people have left room, so they come after the places.
void road_prepare_ground(RoadWork *work, const RoadInputs *inputs);
void road_plant_woods(RoadWork *work);
void road_store_ground(RoadWork *work);

// land/places.c. Also invents the population, if none is given.
void road_settle_places(RoadWork *work, const RoadInputs *inputs);

// routes.c. The roads between towns come before the highways, and the lanes to all other places after them.
Terrain road_survey_terrain(RoadWork *work);
void road_free_terrain(Context *context, Terrain *terrain);
void road_join_towns(RoadWork *work, Terrain terrain);
void road_sum_main_roads(RoadWork *work); // gives the ground its grain
void road_join_villages(RoadWork *work, Terrain terrain);
// Whether routes lead out of the world. If none do, the arms of the spawn points run on to its edge instead.
bool road_has_exits(const RoadWork *work);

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
void road_grow_highways(RoadWork *work);
void road_grow_collectors(RoadWork *work);
void road_grow_streets(RoadWork *work, Sowing sowing); // frees what it is given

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
uint8_t *road_zone_blocks(RoadWork *work, const Faces *faces, const SettingGrid *settings);

// lots.c
void road_store_lots(RoadWork *work, const Faces *faces, const SettingGrid *settings,
                     const uint8_t *block_uses, const double *block_areas);
