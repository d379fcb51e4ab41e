// The text on a street map.
#pragma once

#include "engine/draw/drawing.h"
#include "engine/road/city.h"

typedef struct {
    const City *city;         // in host memory
    Shapes streets, highways; // its edges that are in view, in the back end's
    bool numbers_cells;
} MapNames;

// Adds a scale bar, the names of the roads, and the cells' numbers if they are wanted.
void city_draw_labels(Context *context, const MapNames *names, Drawing *drawing);

// The most that placing and painting them takes from the arena.
size_t city_labels_memory(const City *city, const Viewport *viewport);
