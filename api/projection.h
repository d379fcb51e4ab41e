// Between a file's coordinate system and longitude and latitude (WGS 84, degrees), by PROJ.
// A projection belongs to one thread.
#pragma once

#include "engine/georeference.h"

typedef struct Projection Projection;

// Each returns NULL if the coordinate system cannot be placed on Earth.
Projection *projection_of_image(const Georeference *georeference);
Projection *projection_named(const char *name); // "EPSG:3857", or the URN of a GeoJSON file's "crs"

void projection_close(Projection *projection);

// In place. They return false for a point that has no counterpart.
bool projection_to_degrees(Projection *projection, double point[2]);
bool projection_from_degrees(Projection *projection, double point[2]);
