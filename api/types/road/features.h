// A city as tables of features, for the geographic formats.
#pragma once

#include "api/formats/vector/features.h"
#include "engine/road/city.h"
#include "engine/road/gazetteer/names.h"

// Options store a bit for each.
typedef enum {
    FEATURES_ROADS,
    FEATURES_BLOCKS,
    FEATURES_CELLS,
    FEATURES_LOTS,
    FEATURES_BUILDINGS,
    FEATURES_WATER,
    FEATURES_LAND,
    FEATURES_PLACES,
    FEATURE_KIND_COUNT,
} FeatureKind;

extern const char *const city_feature_names[]; // ends with NULL

// The state that the tables' `describe` takes.
typedef struct {
    City city;
    FeatureTable tables[FEATURE_KIND_COUNT];
    size_t table_count;
    const uint32_t *anchors;
    const uint8_t *land_uses;
    Name name; // of the feature that was described last
} CityFeatures;

// Makes a table for each bit of `layers`, with its arrays in the arena. Returns context_ok.
bool city_features_open(CityFeatures *features, Context *context, const Result *result, int64_t layers);

// Roughly, and found without tracing anything.
typedef struct {
    size_t features, positions;
    size_t memory; // that city_features_open takes
} FeatureCounts;

FeatureCounts city_features_count(const Result *result, int64_t layers);
