// Invents the maps that a request leaves out: a coast, rivers, towns, hills and woods.
#pragma once

#include "kernels/road/ground.h"
#include "kernels/road/pixel_run.h"

typedef struct {
    uint32_t seed;
    Vec centre;          // of the world
    Vec inland;          // the direction away from the sea
    float coast;         // how far the sea is from the centre
    float river;         // how far the first river is to the side of the centre
    float town_radius;   // metres
    float least_density; // of the population, anywhere in the world
} Landscape;

typedef struct {
    Landscape landscape;
    Ground ground;
    Raster target;
    void *pixels; // the target's pixels, to be written
} InventArgs;

// Each takes an index for each run of the target. Elevation and woods need the population in `ground`.
KERNEL_DECLARE(road_invent_water, InventArgs);
KERNEL_DECLARE(road_invent_population, InventArgs);
KERNEL_DECLARE(road_invent_elevation, InventArgs);
KERNEL_DECLARE(road_invent_woods, InventArgs);
