// Writes tables of features as a GeoPackage or as FlatGeobuf, with a spatial index for each.
#pragma once

#include "api/formats/vector/features.h"
#include "api/io/sink.h"

#define SYSTEM_OF_DEGREES "" // stands for longitude and latitude on WGS 84

// `system` is that of the points once they are placed, as WKT; NULL for plain coordinates.
void geopackage_write(Sink *sink, const FeatureSet *set, const char *system);

// The set has one table. Its features come out in the order of the index.
void flatgeobuf_write(Sink *sink, const FeatureSet *set, const char *system);

// The memory that these take, which is outside the arena. `values` counts the fields of all features, and may
// be 0 if each has only a few.
static inline size_t geopackage_write_memory(size_t features, size_t positions, size_t values) {
    const size_t per_feature = 260, per_position = 24, per_value = 12, driver = (size_t)32 << 20;
    return per_feature * features + per_position * positions + per_value * values + driver;
}

// The features are written once as they come, and then again in order.
static inline size_t flatgeobuf_write_memory(size_t features, size_t positions, size_t values) {
    const size_t per_feature = 400, per_position = 36, per_value = 24, driver = (size_t)32 << 20;
    return per_feature * features + per_position * positions + per_value * values + driver;
}
