// The roads of a street map.
#pragma once

#include "engine/draw/drawing.h"
#include "engine/road/city.h"

typedef struct {
    const City *city;
    Shapes roads; // from city_shapes_of_graph
    bool has_streets, has_highways;
    bool is_thinned; // lesser roads are left out from afar, where the built-up areas stand for them
} MapRoads;

void city_draw_roads(const MapRoads *roads, Drawing *drawing);
