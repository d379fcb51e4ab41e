// The stages of road_generate, and what they hand on. Everything is in the back end's memory.
#pragma once

#include "engine/result.h"
#include "engine/road/grow/grids.h"
#include "kernels/blocks/lots.h"
#include "kernels/road/districts.h"
#include "kernels/road/edge_grid.h"
#include "kernels/road/place.h"
#include "kernels/route/links.h"
#include "kernels/steer/fates.h"

// The places from `first` to before `end`.
typedef struct {
    uint32_t first, end;
} PlaceRange;

typedef struct {
    Context *context;
    const RoadParams *params;
    const RoadInputs *inputs;
    Result *result;
    Rules rules;
    // These two are an earlier job's, if there is one.
    float gauge;        // the street_length that the widths of roads follow
    uint64_t land_seed; // of land use, place names and fields

    Ground ground;
    Raster shown[MAP_COUNT]; // those of the result's maps that are not the ground's: they are smoother
    bool has_landscape;      // its water, hills and woods are invented
    // The same list, on the back end and in host memory. Once it is stored, points that only growth needs may
    // follow.
    Place *places, *host_places;
    uint32_t place_count;
    bool places_are_given; // they are the user's spawn points, in the user's order; else the largest is first
    SettingGrid settings;
    Graph graph;  // it is sorted at the end of each stage
    bool is_full; // it has `max_edges` edges, or nearly

    // What steering adds: see steer/steering.h.
    Raster site;               // the user's. It comes onto the ground once the places are settled
    Raster unsteered_people;   // the population before drawn roads and edits added to it
    Obstacles obstacles;       // that edits put on an earlier job's ground
    PlaceRange painted_places; // those that edits made, which are the last to be stored
    uint32_t existing_edges;
    uint32_t *road_towns; // as for edge_town
    Place *cut_places;    // this and the next are in host memory
    CutEnd *cut_ends;
    uint32_t cut_count;

    const char *stage;
    // Of the whole job: where the stage begins, where it ends, and where it is now.
    double first_fraction, last_fraction, fraction;
} RoadWork;

static inline bool road_has_earlier_job(const RoadWork *work) {
    return work->inputs->existing.kind == EXISTING_JOB;
}

// Whether the existing roads are a town already, and not lines drawn on one that is to be invented.
static inline bool road_has_town(const RoadWork *work) {
    return work->inputs->existing.kind == EXISTING_MAPPED || road_has_earlier_job(work);
}

static inline bool road_has_painted_places(const RoadWork *work) {
    return work->painted_places.end > work->painted_places.first;
}

// The ground that routes and highways grow on. A place that an edit makes needs a lane from far off, so with
// one they keep only to a site that the user gave, and not to the one that edits imply.
static inline Ground road_highway_ground(const RoadWork *work) {
    Ground ground = work->ground;
    if (road_has_painted_places(work))
        ground.maps[MAP_SITE] = work->site;
    return ground;
}

// Reports that so much of the stage is done. Returns false if the job should stop.
static inline bool road_report(RoadWork *work, double share) {
    work->fraction = MAX(work->fraction, math_mix(work->first_fraction, work->last_fraction, share));
    return context_progress(work->context, work->stage, work->fraction);
}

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
