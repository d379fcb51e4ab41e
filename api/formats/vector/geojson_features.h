// Writes tables of features as one GeoJSON FeatureCollection.
#pragma once

#include "api/formats/vector/features.h"
#include "api/io/sink.h"

// Each feature has its table's name as the property "layer". Positions have so many decimals.
void geojson_write_features(Sink *sink, const FeatureSet *set, int decimals);
