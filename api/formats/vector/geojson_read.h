// Reads GeoJSON (RFC 7946) as a stream of geometries.
#pragma once

#include "api/io/json_scan.h"

#define GEOJSON_CRS_SIZE 100
#define GEOJSON_NO_SUCH_LAYER "has no feature whose \"layer\" property is \"%.60s\""

typedef struct {
    // Called for each geometry, with a scan that stands at its "coordinates". It reads all of them or none.
    void (*visit)(void *state, const char *type, JsonScan *coordinates);
    void *state;
    // May be NULL. Called before each feature's geometry, with a scan that stands at its "properties", or
    // that has no text if there are none. Returns whether to read the geometry.
    bool (*takes_feature)(void *state, JsonScan properties);
    const char *layer; // may be NULL; a feature whose "layer" property is another text is left out

    size_t in_other_layers;
    char crs[GEOJSON_CRS_SIZE]; // the name in an old-style "crs" member; empty if there is none
} GeoJsonReader;

// Reads a geometry, a feature, or a collection of either. An error is left on the scan.
bool geojson_read(JsonScan *scan, GeoJsonReader *reader);

// Whether the name, which may be empty, stands for longitude and latitude on WGS 84.
bool geojson_crs_is_degrees(const char *crs);
