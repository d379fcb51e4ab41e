// Writes tables of features as a GeoPackage, with a spatial index for each.
#pragma once

#include "api/formats/vector/features.h"
#include "api/io/sink.h"

#define GEOPACKAGE_DEGREES "" // stands for longitude and latitude on WGS 84

// `system` is that of the points once they are placed, as WKT; NULL for plain metres.
void geopackage_write(Sink *sink, const FeatureSet *set, const char *system);

// The memory that this takes, which is outside the arena.
static inline size_t geopackage_write_memory(size_t features, size_t positions) {
    const size_t per_feature = 260, per_position = 24, driver = (size_t)32 << 20;
    return per_feature * features + per_position * positions + driver;
}
