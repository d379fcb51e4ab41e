// What the stages of road_generate hand on, and what they ask of it. Everything is in the back end's memory.
#pragma once

#include "engine/result.h"
#include "engine/road/grow/grids.h"
#include "kernels/blocks/setting.h"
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

bool road_has_existing_streets(const RoadWork *work); // and not highways alone

// Whether routes lead out of the world. If none do, the arms of the spawn points run on to its edge instead.
bool road_has_exits(const RoadWork *work);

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
