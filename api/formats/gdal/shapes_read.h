// Reads the features of a GeoPackage, a FlatGeobuf file, a zipped Shapefile or an OpenStreetMap file.
// Failures are left on a context, which must be on the CPU, and their messages continue the sentence "The
// file ...".
#pragma once

#include "api/formats/vector/shapes.h"
#include "kernels/runtime/context.h"

typedef struct {
    const uint8_t *bytes; // in one of shape_format_of's formats
    size_t size;
    const char *layer;     // may be NULL if the file has only one layer of shapes, or is OpenStreetMap's
    bool reads_properties; // as the visitor will
    // For OpenStreetMap, whose features may have any tags:
    const char *const *tags; // those that are wanted as properties, ending with NULL; or NULL
    bool wants_nodes;        // without a layer, all nodes are read instead of the lines and the polygons
    bool wants_lines;        // of any format: without a layer, the one that holds lines is read
} ShapeQuery;

typedef struct {
    ShapeFormat format;
    const char *system; // as WKT, in the arena; NULL if it is WGS 84's degrees, or if the file names none
    bool has_system;
    bool in_degrees; // on any datum
    struct ShapeSource *source;
} ShapeFile;

// Close the file whether or not this succeeds.
bool shapes_open(ShapeFile *file, Context *context, const ShapeQuery *query);
void shapes_close(ShapeFile *file);

// Reads from the first feature, each time that it is called. Curves come as short lines.
void shapes_visit(ShapeFile *file, const ShapeVisitor *visitor);

// Finds the west, south, east and north that an OpenStreetMap file says it was cut to, if it does.
bool shapes_stated_bounds(ShapeFile *file, double bounds[4]);

// Found without reading any feature.
typedef struct {
    size_t positions; // at most this many, unless there are curves, or ways that share their nodes
    size_t memory;    // the bytes that reading takes, most of them outside the arena
} ShapeSurvey;

ShapeSurvey shapes_survey(const uint8_t *bytes, size_t size);
