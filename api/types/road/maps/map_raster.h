// Maps that are rasters: an image file, or a segment job.
#pragma once

#include "api/types/road/maps/map_header.h"
#include "api/types/road/maps/map_placement.h"
#include "api/types/road/maps/map_tone.h"

MapHeader road_raster_header(const RoadRequest *request, MapKind kind, Faults *faults);

// Adds a fault if the part that the world needs is over the limit.
MapMemory road_raster_memory(const RoadRequest *request, MapKind kind, Faults *faults);

// What is known of a raster while it is loaded.
typedef struct {
    const RoadRequest *request;
    MapKind kind;
    MapKeys keys;
    ImageFile file;
    Image header;     // of the whole, with the bands that are read
    int file_bands;   // before any was picked for the user
    bool is_placed;   // whether the rest is filled in
    double grid_unit; // the metres in a unit of its coordinate system
    MapPlacement placement;
} MapRaster;

// These take a request that has been checked. The first returns false if the context has failed.
bool road_raster_open(Context *context, MapRaster *raster, const RoadRequest *request, MapKind kind);

// Reads the part that the world needs into `image`, and works out its tone.
Tone road_raster_read(Context *context, const MapRaster *raster, Image *image);
