// Writes tables of features as a Mapbox Vector Tile 2.1.
#pragma once

#include "api/formats/vector/features.h"
#include "api/io/sink.h"

typedef struct {
    FeatureTable table;  // tables that follow each other under one name are one layer
    const uint32_t *ids; // for each feature, or NULL
    bool (*is_wanted)(void *state, uint32_t feature); // NULL wants all
    bool is_fitted; // its polygons are within the buffer, and are known to stay valid when they are rounded
} MvtTable;

typedef struct {
    const MvtTable *tables;
    size_t table_count;
    void *state;       // for the tables' functions
    Viewport viewport; // square: the tile, in the shapes' coordinates
    int buffer;        // pixels round it that are kept
    int extent;        // the units of a side
} MvtTile;

// A tile without features has no bytes.
void mvt_write(Sink *sink, const MvtTile *tile);
