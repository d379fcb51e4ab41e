// GeoJSON (RFC 7946), read and written as a stream.
#pragma once

#include "api/formats/json_scan.h"
#include "api/sink.h"

#define GEOJSON_CRS_SIZE 100

typedef struct {
    // Gets each geometry's type, and a scan at its "coordinates", of which it reads as much as it likes.
    void (*visit)(void *state, const char *type, JsonScan *coordinates);
    void *state;
    char crs[GEOJSON_CRS_SIZE]; // the name in an old-style "crs" member; empty if there is none
} GeoJsonReader;

// Reads a geometry, a feature or a collection of either. An error is left on the scan.
bool geojson_read(JsonScan *scan, GeoJsonReader *reader);

// Writes a FeatureCollection:
//
//     geojson_begin(&writer);
//     geojson_feature(&writer, "Polygon");   // then its coordinates, brackets and all
//     geojson_properties(&writer);           // then its members, with no braces
//     geojson_end(&writer);
typedef struct {
    Sink *sink;
    void (*place)(void *state, double point[2]); // moves a point to where it is written; may be NULL
    void *state;
    int decimals; // as for sink_number
    bool has_features;
} GeoJsonWriter;

void geojson_begin(GeoJsonWriter *writer);
void geojson_feature(GeoJsonWriter *writer, const char *geometry_type);
void geojson_position(GeoJsonWriter *writer, const double *point);
void geojson_ring(GeoJsonWriter *writer, const double *points, size_t count); // x and y each; closes it
void geojson_properties(GeoJsonWriter *writer);
void geojson_end(GeoJsonWriter *writer);
