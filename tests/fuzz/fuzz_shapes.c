// Maps of shapes, with each of the keys that say how to read them. JSON that passes the check also loads.
#include "tests/fuzz/fuzz.h"

#include "api/io/json.h"
#include "api/request/faults.h"
#include "api/types/road/maps/map_polygons.h"

#define WORLD 100.0 // metres, which keeps the map small

static void try_keys(const uint8_t *bytes, size_t size, MapKind kind, const char *keys) {
    json_t *beside = json_constant(keys);
    RoadRequest request = {.road = {.world_width = WORLD, .world_height = WORLD}};
    Input *input = &request.maps[kind];
    *input = (Input){INPUT_BYTES, bytes, size, .value = beside};
    Faults faults = {0};
    if (road_polygons_are_in(input)) {
        MapHeader header = road_polygons_header(input, kind, &faults);
        Bounds box = header.bounds;
        request.bounds =
            header.is_placed ? json_pack("[ffff]", box.west, box.south, box.east, box.north) : NULL;
        Context context;
        context_open(&context, backend_cpu(), 1);
        if (faults.count == 0)
            road_polygons_load(&context, &request, kind, kind == MAP_WATER);
        REQUIRE(context.status == STATUS_OK || *bytes != '{');
        context_close(&context);
    }
    json_decref(faults.errors);
    json_decref(request.bounds);
    json_decref(beside);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    try_keys(bytes, size, MAP_WATER, "{\"width\": 7}");
    try_keys(bytes, size, MAP_POPULATION, "{}");
    try_keys(bytes, size, MAP_POPULATION, "{\"field\": \"n\", \"width\": 0.1}");
    try_keys(bytes, size, MAP_WATER, "{\"layer\": \"a\", \"field\": \"n\", \"range\": [5, -5]}");
    return 0;
}
