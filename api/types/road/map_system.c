#include "api/types/road/map_system.h"

#include "api/formats/gdal/projection.h"
#include "api/types/road/maps/map_polygons.h"
#include "api/types/road/maps/map_raster.h"
#include "api/types/road/maps/shape_walk.h"

#define ARRAY_NAME "map_system"

// Each of these returns whether the map has a place on Earth.
static bool read_from_shapes(ShapeWalk walk, MapSystem *system) {
    bool is_placed = shape_walk_open(&walk) && !walk.is_plain;
    if (walk.pen.projection)
        projection_describe(walk.pen.projection, system->wkt);
    shape_walk_close(&walk);
    return is_placed;
}

static bool read_from_raster(Context *context, const RoadRequest *request, MapKind kind, MapSystem *system) {
    MapRaster raster;
    if (!road_raster_open(context, &raster, request, kind) || !raster.is_placed)
        return false;
    Projection *projection = projection_of_image(&raster.header.georeference);
    projection_describe(projection, system->wkt);
    projection_close(projection);
    return true;
}

static bool read_from_map(Context *context, const RoadRequest *request, MapKind kind, MapSystem *system) {
    const Input *input = &request->maps[kind];
    if (input->kind == INPUT_NONE || !context_ok(context))
        return false;
    return road_polygons_are_in(input) ? read_from_shapes(shape_walk_of(context, input, kind), system)
                                       : read_from_raster(context, request, kind, system);
}

static bool read_from_roads(Context *context, const RoadRequest *request, MapSystem *system) {
    static const char *const no_tags[] = {NULL};
    if (request->existing.kind != EXISTING_MAPPED || !context_ok(context))
        return false;
    ShapeWalk walk = shape_walk_of(context, &request->existing_roads, MAP_COUNT);
    walk.line_tags = no_tags;
    return read_from_shapes(walk, system);
}

MapSystem map_system_find(Context *context, const RoadRequest *request) {
    MapSystem system = {""};
    if (!request->bounds)
        return system;
    if (request->existing.kind == EXISTING_JOB)
        return map_system_stored(request->existing_roads.result);
    for (int kind = 0; kind < MAP_SITE; kind++)
        if (read_from_map(context, request, kind, &system))
            return system;
    if (!read_from_roads(context, request, &system))
        read_from_map(context, request, MAP_SITE, &system);
    return system;
}

void map_system_store(const MapSystem *system, Result *result, Context *context) {
    if (system->wkt[0])
        result_copy(result, context, ARRAY_NAME, ARRAY_U8, strlen(system->wkt), 0, system->wkt);
}

MapSystem map_system_stored(const Result *result) {
    MapSystem system = {""};
    const Array *stored = result_find(result, ARRAY_NAME);
    if (stored && stored->rows < sizeof system.wkt)
        memcpy(system.wkt, stored->data, stored->rows);
    return system;
}
