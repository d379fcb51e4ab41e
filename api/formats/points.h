// Reads points from a file in any of the formats that people keep them in, told from its content.
#pragma once

#include "api/formats/geojson.h"
#include "engine/points/points.h"

// Which columns hold the coordinates. With a `count` of 0 the reader works it out.
typedef struct {
    int count;
    const char *names[3]; // NULL where the number is meant
    int64_t numbers[3];   // from 0
} ColumnChoice;

typedef struct {
    Points points;              // in the arena, or in the file's own bytes
    bool in_degrees;            // longitude and latitude
    char crs[GEOJSON_CRS_SIZE]; // a coordinate system that the file names
} PointFile;

// What can be told without parsing.
typedef struct {
    size_t most_points;
    size_t memory; // that reading takes at most
} PointSurvey;

PointSurvey points_survey(const uint8_t *bytes, size_t size);

// The context is on the CPU. A failure's message continues the sentence "The file ...".
PointFile points_read(Context *context, const uint8_t *bytes, size_t size, const ColumnChoice *columns);

// The same for only the first `count` points, to find what is wrong with a header quickly.
// Returns their dimensions, or 0 if it could not tell.
int points_preview(Context *context, const uint8_t *bytes, size_t size, const ColumnChoice *columns,
                   size_t count);

// Reads `count` rows of `width` doubles, whose columns are x, y and z.
PointFile points_of_rows(Context *context, const double *rows, size_t count, int width,
                         const ColumnChoice *columns);
