// What is asked of a file of points, and what comes out of it.
#pragma once

#include "api/formats/points/faces.h"
#include "api/formats/points/keys.h"
#include "api/formats/vector/geojson_read.h"
#include "engine/points/points.h"

// Which columns hold the coordinates. If `count` is 0, the reader works that out.
typedef struct {
    int count;
    const char *names[3]; // NULL for a column that is given by its number
    int64_t numbers[3];   // counted from 0
    bool are_finite;      // as an earlier reading has shown, so that a reader may skip the check
    const char *layer;    // of a file of shapes; may be NULL
    bool is_grouped;      // by the column or property that follows
    const char *key_name; // NULL if it is given by its number
    int64_t key_number;
    bool wants_faces;
} ColumnChoice;

typedef struct {
    Points points;              // in the arena, or in the file's own bytes
    bool in_degrees;            // x and y are longitude and latitude
    char crs[GEOJSON_CRS_SIZE]; // the coordinate system that GeoJSON names; empty if there is none
    const char *system;         // that of another file of shapes, as WKT in the arena; or NULL
    uint32_t *groups;           // if they are grouped, each point's number among the keys
    PointKeys keys;
    MeshFaces faces; // if they are wanted
} PointFile;

// Upper bounds that are found without parsing the points.
typedef struct {
    size_t most_points;
    size_t memory; // the bytes that reading takes
} PointSurvey;
