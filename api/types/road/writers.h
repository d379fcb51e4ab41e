// The formats that only a city has.
#pragma once

#include "api/types/format.h"

typedef struct {
    int64_t layers; // a bit for each FeatureKind
} FeatureOptions;

void road_write_json(const WriteCall *call);
void road_write_osm(const WriteCall *call);

// These take FeatureOptions.
void road_write_geojson(const WriteCall *call);
void road_write_gpkg(const WriteCall *call);
size_t road_geojson_memory(const Result *result, const void *options);
size_t road_gpkg_memory(const Result *result, const void *options);
