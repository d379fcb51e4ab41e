// Adds the buildings, the trees and the lamps to the street model.
#pragma once

#include "engine/road/street_model/materials.h"
#include "kernels/street_model/samples.h"

// `parts` is a set of ModelParts.
void town_add(Context *context, Scene *scene, const StreetWorld *world, unsigned parts, Materials *materials);

// Sets the samples of a mask that lie under a crown.
void town_sample_trees(Context *context, const StreetWorld *world, const SampleSheet *sheet);

typedef struct {
    double triangles; // with an instanced mesh counted once
    double instances;
} TownSize;

// About how large the town in a window is. The city is in host memory.
TownSize town_estimate(const City *city, Extent window, unsigned parts);

// What making it takes from the arena, and from one core.
size_t town_memory(const City *city, Extent window, unsigned parts);
double town_cpu_ms(const City *city, Extent window, unsigned parts);
