// The formats that only a city has. Each is written by a file of its own.
#pragma once

#include "api/types/format.h"

typedef enum {
    FEATURES_ROADS,
    FEATURES_BLOCKS,
    FEATURES_CELLS,
    FEATURES_LOTS,
    FEATURES_BUILDINGS,
} FeatureKind;

typedef struct {
    int64_t layers; // a bit for each FeatureKind
} GeoJsonOptions;

void road_write_json(const WriteCall *call);
void road_write_geojson(const WriteCall *call); // takes GeoJsonOptions
void road_write_osm(const WriteCall *call);
