// Buildings as they look from afar: prisms, whose faces have normals, since some viewers light nothing
// without.
#pragma once

#include "kernels/city_model/extent.h"
#include "kernels/city_model/terrain.h"

#define MASS_SHADE 0.16 // by which the plain model's colours are darkened, to match textured walls and roofs

typedef struct {
    City city;
    const uint32_t *building_ids;
    Extent window;     // a building belongs to the one that holds its first corner
    double least_bulk; // smaller ones are left out; see masses.c
    Terrain terrain;
    MeshRuns runs;
    Mesh mesh;
} MassArgs;

// For each building.
KERNEL_DECLARE(tile_count_masses, MassArgs);
KERNEL_DECLARE(tile_build_masses, MassArgs);
