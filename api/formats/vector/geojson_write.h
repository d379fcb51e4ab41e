// Writes a GeoJSON FeatureCollection (RFC 7946) as a stream:
//
//     geojson_begin(&writer);
//     geojson_feature(&writer, "Polygon");   // then write its coordinates, brackets and all
//     geojson_properties(&writer);           // then write its members, without the braces
//     geojson_end(&writer);
#pragma once

#include "api/io/sink.h"

typedef struct {
    Sink *sink;
    void (*place)(void *state, double point[2]); // converts each point before it is written; may be NULL
    void *state;
    int decimals; // as for sink_number
    bool has_features;
} GeoJsonWriter;

void geojson_begin(GeoJsonWriter *writer);
void geojson_feature(GeoJsonWriter *writer, const char *geometry_type);
void geojson_position(GeoJsonWriter *writer, const double *point);
// `points` holds x and y for each of `count` corners. The first is written again, to close the ring.
void geojson_ring(GeoJsonWriter *writer, const double *points, size_t count);
void geojson_properties(GeoJsonWriter *writer);
void geojson_end(GeoJsonWriter *writer);
