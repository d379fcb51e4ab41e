// Where an image lies on Earth.
#pragma once

#include "engine/result.h"

#define GEOREFERENCE_MAX_SYSTEM 8192

typedef struct {
    // From a pixel's corner to the coordinate system, in GDAL's order:
    // x = t[0] + column * t[1] + row * t[2], and y = t[3] + column * t[4] + row * t[5].
    double transform[6];
    bool has_transform;
    char system[GEOREFERENCE_MAX_SYSTEM]; // as WKT; empty if the file names no coordinate system
} Georeference;

// Whether it has both a transform and a coordinate system.
bool georeference_is_on_earth(const Georeference *georeference);

// Whether its transform is finite, and gives each pixel a place of its own.
bool georeference_can_be_undone(const Georeference *georeference);

void georeference_from_pixel(const Georeference *georeference, double point[2]);
void georeference_to_pixel(const Georeference *georeference, double point[2]);

// As the arrays "geo_transform" and "geo_system", which api/formats/image/stored_place.h reads. Nothing is
// stored without a transform.
void georeference_store(const Georeference *georeference, Result *result, Context *context);
