// Reads what a feature's properties, or a way's tags, say of a road.
#pragma once

#include "api/formats/vector/shapes.h"
#include "api/types/road/steering/road_layer.h"

// The keys that are read, for a list of strings.
#define ROAD_TAG_KEYS                                                                                        \
    "highway", "area", "name", "lanes", "maxspeed", "oneway", "junction", "bridge", "tunnel", "layer"

// The property that holds the class: `field` if that is not NULL, and else one of the usual ones. Returns
// NULL if there is none.
const ShapeProperty *road_tags_find_class(ShapeProperties properties, const char *field);

// Returns false if it is no road that a car can take. `class_tag` is what road_tags_find_class gave.
bool road_tags_read(ShapeProperties properties, const ShapeProperty *class_tag, bool is_osm,
                    LineTraits *line);
