// Existing roads from a file of shapes, or from inline GeoJSON. Failures are left on the context, and their
// messages continue the sentence "params.NAME ...".
#pragma once

#include "api/types/road/maps/map_header.h"
#include "api/types/road/steering/road_layer.h"

// The box on Earth that the file says it was cut to, or else the one around its roads.
MapHeader mapped_roads_header(Context *context, const Input *input);

void mapped_roads_lay(RoadLayer *layer, const RoadRequest *request);
