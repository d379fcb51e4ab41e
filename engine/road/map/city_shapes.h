// A city's roads and polygons as shapes in the back end's memory. The city itself is in host memory. Shapes
// that are well out of view are left out here, once for all the coats of paint that will use them.
#pragma once

#include "engine/draw/drawing.h"
#include "engine/road/city.h"

typedef struct {
    Shapes roads;  // tagged with their flags and their classes
    Shapes blocks; // tagged with their uses
} GraphShapes;

GraphShapes city_shapes_of_graph(Context *context, const City *city, const Viewport *viewport,
                                 bool with_roads, bool with_blocks);

// The roads or blocks whose tag, under `mask`, is `tag`. Choices by different bits add up.
Shapes city_shapes_tagged(Shapes shapes, uint8_t mask, uint8_t tag);

Shapes city_shapes_of_class(Shapes roads, RoadClass road_class, bool of_highways);
Shapes city_shapes_of_tunnels(Shapes roads, bool of_tunnels); // or else of all other roads

// Only an existing road is a motorway, or an unclassified street.
bool city_may_have_class(const City *city, RoadClass road_class, bool of_highways);

// Tagged with their uses, if the result has them.
Shapes city_shapes_of_buildings(Context *context, const City *city, const Viewport *viewport);

// For the city's lots or cells.
Shapes city_shapes_of_polygons(Context *context, const City *city, const Viewport *viewport,
                               const Polygons *polygons);

// What all of a city's shapes take from the arena at most, on the CPU.
size_t city_shapes_memory(const City *city);
