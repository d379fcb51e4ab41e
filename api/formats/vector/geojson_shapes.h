// Reads GeoJSON as a stream of features and shapes.
#pragma once

#include "api/formats/vector/geojson_read.h"
#include "api/formats/vector/shapes.h"
#include "kernels/runtime/context.h"

// Copies the name in the text's "crs", which may stand after the features. It is empty if there is none, or
// if it means longitude and latitude.
void geojson_find_crs(JsonScan scan, char crs[GEOJSON_CRS_SIZE]);

// `layer` is as in a GeoJsonReader. A fault in the text is left on the scan, and so is a stop by the visitor.
// Returns how many features were in other layers.
size_t geojson_visit(Context *context, JsonScan *scan, const char *layer, const ShapeVisitor *visitor);

// Visits a ring as a polygon of its own. Unlike GeoJSON's, its positions may have no z.
void geojson_visit_flat_ring(JsonScan *scan, const ShapeVisitor *visitor);
