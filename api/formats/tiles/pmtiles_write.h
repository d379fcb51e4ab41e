// Writes vector tiles as one PMTiles archive, version 3.
#pragma once

#include "api/io/sink.h"

#define PMTILES_MAX_TILES 250000

typedef struct {
    uint64_t id;       // from pmtiles_id
    const void *bytes; // gzipped
    size_t size;       // a tile of none is left out
} ArchivedTile;

uint64_t pmtiles_id(int zoom, uint32_t column, uint32_t row);

typedef struct {
    ArchivedTile *tiles; // in any order; they are sorted and thinned in place
    size_t count;
    const char *metadata; // JSON
    int max_zoom, centre_zoom;
    double bounds[4], centre[2]; // in degrees: west, south, east and north; longitude and latitude
} TileArchive;

void pmtiles_write(Sink *sink, TileArchive *archive);
