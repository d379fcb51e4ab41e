// The GeoJSON of a hull or a closest pair, placed on Earth if its points were.
#pragma once

#include "api/formats/vector/geojson_write.h"
#include "api/types/points/request.h"

// Begins GeoJSON, whose points are converted to longitude and latitude if the job's input had a place on
// Earth. It refuses points in space. If it returns true, end with points_end_geojson.
bool points_begin_geojson(const WriteCall *call, int dimensions, GeoJsonWriter *writer);
// Writes a feature's geometry: a point, a line of two, or a polygon. On the Earth its edges are traced, and
// it is cut where it crosses 180 degrees.
void points_write_geometry(const WriteCall *call, GeoJsonWriter *writer, const Points *vertices);
void points_end_geojson(GeoJsonWriter *writer);
size_t points_geojson_memory(const Result *result, const void *options);
