// Tables of features, which the writers of GeoJSON and the GIS formats take without knowing what they show.
#pragma once

#include "api/formats/vector/shapes.h"
#include "kernels/draw/shapes.h"

#define FEATURE_MAX_FIELDS 96
#define FEATURE_DECIMALS 2 // of a FIELD_REAL

typedef enum {
    FIELD_INTEGER,
    FIELD_REAL,
    FIELD_BOOLEAN,
    FIELD_TEXT,
    FIELD_DOUBLE, // not rounded, and null unless finite; only for features_write.h
} FieldType;

typedef struct {
    const char *name; // NULL ends a list
    FieldType type;
} FeatureField;

typedef struct {
    double number;
    const char
        *text; // of a FIELD_TEXT; UTF-8, or NULL for none. It lasts until the next feature is described
} FeatureValue;

static inline FeatureValue feature_number(double value) {
    return (FeatureValue){.number = value};
}

static inline FeatureValue feature_text(const char *value) {
    return (FeatureValue){.text = value};
}

// Its outline is counter-clockwise and its holes clockwise. No ring repeats its first point.
typedef struct {
    const double *points; // x and y
    const uint32_t *ring_sizes;
    size_t ring_count;
} FeaturePolygon;

typedef struct {
    const char *name;
    GeometryKind kind;
    const FeatureField *fields;
    void (*describe)(void *state, uint32_t feature, FeatureValue *values); // sets one for each field
    Shapes shapes;           // in host memory, one for each feature; outlines are counter-clockwise
    bool has_reversed_holes; // they are counter-clockwise too
    // For polygons that are too many to hold: makes one, already placed, which lasts until the next is made.
    // `shapes` then has only its count. May be NULL, and only features_write.h takes it.
    FeaturePolygon (*trace)(void *state, uint32_t feature);
} FeatureTable;

typedef struct {
    const FeatureTable *tables;
    size_t table_count;
    void (*place)(void *state, double point[2]); // converts each point before it is written; may be NULL
    void *state;                                 // for `place` and `describe`
} FeatureSet;

// A point, a line or one ring of a polygon, as files want it: a ring is closed, and a hole clockwise.
typedef struct {
    const Shapes *shapes;
    uint32_t first, corners;
    uint32_t count; // of its positions
    bool is_backward;
} FeaturePath;

static inline uint32_t feature_path_count(const FeatureTable *table, uint32_t feature) {
    return shape_first_ring(&table->shapes, feature + 1) - shape_first_ring(&table->shapes, feature);
}

static inline FeaturePath feature_path(const FeatureTable *table, uint32_t feature, uint32_t path) {
    const Shapes *shapes = &table->shapes;
    uint32_t ring = shape_first_ring(shapes, feature) + path, first = shape_ring_start(shapes, ring);
    uint32_t corners = shape_ring_start(shapes, ring + 1) - first;
    return (FeaturePath){shapes, first, corners, corners + (table->kind == GEOMETRY_POLYGON),
                         path > 0 && table->has_reversed_holes};
}

static inline const double *feature_position(const FeaturePath *path, uint32_t index) {
    uint32_t step = path->is_backward ? path->corners - index : index;
    return shape_corner(path->shapes, path->first + (step == path->corners ? 0 : step));
}
