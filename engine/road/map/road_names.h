// The names of roads on a street map.
#pragma once

#include "engine/road/city.h"
#include "engine/road/map/labeller.h"

// `roads` is from city_shapes_of_graph.
void city_label_roads(Context *context, const City *city, Shapes roads, Labeller *labeller);

size_t city_road_labels_memory(const City *city);
