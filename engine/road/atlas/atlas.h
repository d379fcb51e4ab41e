// An index of a whole city, by which the cost of a tile follows what it shows and not the city's size.
#pragma once

#include "engine/road/atlas/places.h"
#include "engine/road/atlas/plots.h"
#include "engine/road/atlas/pyramid.h"
#include "engine/road/atlas/road_lines.h"

// All of it is in host memory, and never changes.
typedef struct {
    City city;
    RoadLines roads;
    Plots plots;
    BoxTree places;
    Pyramid people, water, woods;
    double height_range[2];
} CityAtlas;

// The context is on the CPU, and its arena is left holding the atlas alone. NULL if it has failed.
const CityAtlas *city_atlas_build(Context *context, const Result *result);

size_t city_atlas_memory(const City *city);
