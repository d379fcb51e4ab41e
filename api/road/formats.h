// The formats of a road job.
#pragma once

#include "api/job_type.h"

extern const Format road_formats[];

void road_write_json(const WriteCall *call); // write_json.c

// write_geo.c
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

void road_write_geojson(const WriteCall *call);
void road_write_osm(const WriteCall *call);
