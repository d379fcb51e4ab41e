// The text on a street map.
#pragma once

#include "engine/draw/drawing.h"
#include "engine/road/city.h"

typedef struct {
    const City *city;                                             // in host memory
    Shapes roads;                                                 // from city_shapes_of_graph
    bool has_scale_bar, numbers_cells, names_places, names_roads; // in the order of their rights to room
} MapText;

void city_draw_labels(Context *context, const MapText *text, Drawing *drawing);

// The most that placing and painting them takes from the arena.
size_t city_labels_memory(const City *city, const Viewport *viewport);
