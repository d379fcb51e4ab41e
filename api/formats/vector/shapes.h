// Features with properties and shapes, as a stream that is the same for every file of them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SHAPE_MAX_PROPERTIES 2048 // a feature's further ones are left out

// A property that is null, a list or an object is not listed.
typedef struct {
    const char *name;
    const char *text; // NULL unless it is stored as text, or `number` cannot hold it
    double number;    // NAN unless it is a finite number, or the text of one; true is 1
} ShapeProperty;

typedef struct {
    const ShapeProperty *list;
    size_t count;
} ShapeProperties;

typedef enum {
    GEOMETRY_POINT,
    GEOMETRY_LINE,
    GEOMETRY_POLYGON
} GeometryKind;

// A feature has any number of shapes, since those of a collection come one by one. A point or a line is one
// path, and a polygon has one for each ring. Its inside is by the even-odd rule: a Shapefile or OpenStreetMap
// does not say which rings are holes, so all of a feature's rings are one polygon there. Empty paths and
// empty shapes are passed over.
typedef struct {
    void *state;
    // May be NULL, which saves reading the properties. They last until the next feature. Returns whether to
    // visit the feature's shapes.
    bool (*begin_feature)(void *state, ShapeProperties properties);
    bool (*begin_shape)(void *state, GeometryKind kind); // returns whether to visit its paths
    // z is NAN if there is none. Returns whether to go on.
    bool (*add_position)(void *state, const double position[3]);
    void (*end_path)(void *state);  // may be NULL
    void (*end_shape)(void *state); // may be NULL
} ShapeVisitor;

// If no property has the name exactly, upper and lower case count as the same. Returns NULL if there is none.
const ShapeProperty *shape_property(ShapeProperties properties, const char *name);

ShapeProperty shape_text_property(const char *name, const char *text);

// The formats that GDAL reads for us.
typedef enum {
    SHAPES_NONE,
    SHAPES_GEOPACKAGE,
    SHAPES_FLATGEOBUF,
    SHAPES_ZIP,
    SHAPES_OSM_XML,
    SHAPES_OSM_PBF
} ShapeFormat;

ShapeFormat shape_format_of(const uint8_t *bytes, size_t size); // looks only at the start
const char *shape_format_name(ShapeFormat format);              // such as "a GeoPackage"

static inline bool shape_format_is_osm(ShapeFormat format) {
    return format == SHAPES_OSM_XML || format == SHAPES_OSM_PBF;
}
