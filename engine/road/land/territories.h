// The ways of finding where the places are, and what is then done with them.
#pragma once

#include "engine/road/grow/stages.h"
#include "kernels/land/candidates.h"
#include "kernels/land/population.h"

// A list in host memory. Only `at` and `radius` of each are set.
typedef struct {
    Territory *items;
    uint32_t count;
} Territories;

// candidates.c. The best spot of each tile, and how much room the places that are chosen leave about it.
typedef struct {
    CandidateArgs tiles;
    uint64_t *ranked; // as CandidateArgs.best, with the highest score first
    uint32_t count;
    Spot *spots;      // for each tile
    float *room;      // for each tile: metres from its spot to the nearest chosen place's edge
    double open_area; // square metres of the world that are neither water nor blockade
} Candidates;

typedef void CandidateKernel(Context *context, size_t count, const CandidateArgs *args);

// All of it is in host memory. It has no candidates if the context has failed.
Candidates road_find_candidates(RoadWork *work, CandidateKernel *score);
void road_free_candidates(Context *context, const Candidates *candidates);

// Lessens the room of the candidates within `reach` metres of the edge of a place.
void road_crowd_candidates(Candidates *candidates, Territory place, float reach);

// zipf.c. Places with sizes by Zipf's law, largest first, on the best of the ground.
Territories road_invent_places(RoadWork *work);

// Gives radii to places whose spots are given, for an invented population.
void road_size_places(RoadWork *work, Territories places);

// peaks.c. The peaks of the user's population, and its villages.
Territories road_find_populous_places(RoadWork *work);

// places.c. Makes these the work's places, with the people that road_populate gives them.
void road_list_places(RoadWork *work, Territories found);

// population.c. Returns how many people each place has, in host memory. If the ground has no population it
// first invents one, and removes any invented place that a larger one grows over.
uint32_t *road_populate(RoadWork *work, Territories *places);
