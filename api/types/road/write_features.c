// Writes a city's features as GeoJSON or as a GeoPackage, each in its coordinate system.
#include "api/formats/gdal/features_write.h"
#include "api/formats/gdal/projection.h"
#include "api/formats/vector/geojson_features.h"
#include "api/types/road/degrees.h"
#include "api/types/road/features.h"
#include "api/types/road/map_system.h"
#include "api/types/road/writers.h"

#define DEGREE_DECIMALS 8
#define METRE_DECIMALS 2

typedef struct {
    CityFeatures features; // first, since the tables take this state for theirs
    Context *context;
    Bounds bounds;
    Projection *projection; // NULL for degrees
} PlacedFeatures;

static void place_on_earth(void *state, double point[2]) {
    PlacedFeatures *placed = state;
    city_to_degrees(&placed->features.city, &placed->bounds, point);
    if (placed->projection && !projection_from_degrees(placed->projection, point))
        context_fail(placed->context, STATUS_INVALID,
                     "the world reaches beyond the coordinate system of its first map; ask for geojson");
}

// Its `place` is NULL unless the city has a place on Earth.
static FeatureSet open_set(const WriteCall *call, PlacedFeatures *placed) {
    *placed = (PlacedFeatures){.context = call->context};
    bool is_on_earth = road_bounds(call->params, &placed->bounds);
    CityFeatures *features = &placed->features;
    bool is_open = city_features_open(features, call->context, call->result,
                                      ((const FeatureOptions *)call->options)->layers);
    return (FeatureSet){features->tables, is_open ? features->table_count : 0,
                        is_on_earth ? place_on_earth : NULL, placed};
}

void road_write_geojson(const WriteCall *call) {
    PlacedFeatures placed;
    FeatureSet set = open_set(call, &placed);
    geojson_write_features(call->sink, &set, set.place ? DEGREE_DECIMALS : METRE_DECIMALS);
}

size_t road_geojson_memory(const Result *result, const void *options) {
    return city_features_count(result, ((const FeatureOptions *)options)->layers).memory;
}

void road_write_gpkg(const WriteCall *call) {
    PlacedFeatures placed;
    FeatureSet set = open_set(call, &placed);
    MapSystem own = map_system_stored(call->result);
    placed.projection = own.wkt[0] ? projection_of_wkt(own.wkt) : NULL;
    if (context_ok(call->context))
        geopackage_write(call->sink, &set,
                         placed.projection ? own.wkt
                         : set.place       ? SYSTEM_OF_DEGREES
                                           : NULL);
    projection_close(placed.projection);
}

size_t road_gpkg_memory(const Result *result, const void *options) {
    FeatureCounts counts = city_features_count(result, ((const FeatureOptions *)options)->layers);
    return counts.memory + geopackage_write_memory(counts.features, counts.positions, 0);
}
