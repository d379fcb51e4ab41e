// Takes a pen through the shapes of a map, whatever they are given as. Failures are left on the pen's
// context, and their messages continue the sentence "params.NAME ...".
#pragma once

#include "api/formats/gdal/shapes_read.h"
#include "api/io/json_scan.h"
#include "api/types/road/maps/shape_pen.h"
#include "api/types/road/maps/shape_values.h"

typedef struct {
    const Input *input;
    MapKind kind; // MAP_COUNT for shapes that are no map
    const char *layer;
    ShapePen pen;
    ShapeValues values;
    bool marks_outline;  // of the shapes that are nearer white than black
    bool samples_values; // even without a field
    bool only_measures;  // an OpenStreetMap file that goes by tags then gives all its nodes instead
    // For a caller that wants lines and picks them itself: the tags of OpenStreetMap's that it reads, ending
    // with NULL. NULL for a map.
    const char *const *line_tags;

    // These are known once it is open.
    bool is_plain;  // {"polygons": ...}, in metres
    ShapeFile file; // whose format is SHAPES_NONE for JSON
    JsonScan json;
    char *inline_text;

    bool has_coast; // OpenStreetMap's coastlines were passed over
} ShapeWalk;

// Reads the keys beside the map's reference. The walk may be changed before it is opened.
ShapeWalk shape_walk_of(Context *context, const Input *input, MapKind kind);

// Close it whether or not this succeeds.
bool shape_walk_open(ShapeWalk *walk);
void shape_walk_close(ShapeWalk *walk);

// The first takes the pen through the shapes, and the second any other visitor. They return context_ok.
bool shape_walk_run(ShapeWalk *walk);
bool shape_walk_visit(ShapeWalk *walk, const ShapeVisitor *visitor);

// Fails if what the pen has seen should be in degrees and is not. `plain_form` is the way to give metres.
void shape_walk_check_degrees(const ShapeWalk *walk, const char *plain_form);

void shape_walk_warn_of_system(const ShapeWalk *walk, const char *name);

// Whether OpenStreetMap's tags decide which features are taken.
bool shape_walk_goes_by_tags(const ShapeWalk *walk);
