// The names of places on a street map.
#pragma once

#include "engine/road/gazetteer/attributes.h"
#include "engine/road/map/labeller.h"

typedef struct {
    double size, clearance; // pixels
    Color color;
} PlaceStyle;

extern const PlaceStyle place_styles[PLACE_KIND_COUNT];

// Some of a city's places, in host memory.
typedef struct {
    size_t count;
    const double *centres;  // in the drawing's units
    const uint32_t *places; // NULL if they are the city's first `count`
} PlaceList;

void city_label_places(Context *context, const City *city, PlaceList list, Labeller *labeller);

size_t city_place_labels_memory(const City *city);
