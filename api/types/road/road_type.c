#include "api/io/json.h"
#include "api/types/road/formats.h"
#include "api/types/road/map_system.h"
#include "api/types/road/maps/map_advice.h"
#include "api/types/road/maps/maps.h"
#include "api/types/road/settle.h"
#include "api/types/road/steering/earlier_job.h"
#include "api/types/road/steering/edits.h"
#include "api/types/road/steering/existing.h"
#include "api/types/road/tiles/tiles.h"
#include "api/types/road/trials.h"
#include "engine/road/city.h"
#include "engine/road/estimate.h"
#include "engine/road/road.h"

// Below this many edges, rounds have too few tips to keep a GPU busy.
#define GPU_EDGES 3000

// Fitted to `make bench-computing`.
#define CPU_MS_PER_EDGE 4.5e-3
#define CPU_MS_PER_LOT 5e-3
#define CPU_MS_PER_PIXEL 2.4e-4
#define CPU_MS_PER_ROUTING_CELL 1e-3
#define GPU_START_MS 8.0
#define GPU_SPEED_UP 180.0

// Bytes for each existing edge or lot.
enum {
    LOADING_PER_EDGE = 120, // its segment, road and name, in lists that grow by doubling
    WORK_PER_EDGE = 700,
    RESULT_PER_EDGE = 80,
    WORK_PER_LOT = 450,
    RESULT_PER_LOT = 200,
};

// Water and blockades may both be painted, and each then has a map for growth and one for the result.
enum {
    WORK_PER_PAINTED_PIXEL = 6,
    RESULT_PER_PAINTED_PIXEL = 2,
};

// A site is no map of the ground, but real roads and a job count as such.
static bool has_maps(const RoadRequest *request) {
    for (int kind = 0; kind < MAP_SITE; kind++)
        if (request->maps[kind].kind != INPUT_NONE)
            return true;
    return request->existing.kind == EXISTING_MAPPED || request->existing.kind == EXISTING_JOB;
}

// What exists is counted on top of all that could grow.
static RoadSize guess_size(const RoadRequest *request) {
    const ExistingSize *existing = &request->existing;
    RoadSize size = road_guess_size(&request->road, has_maps(request));
    size.edges += (double)existing->edges;
    size.lots = MAX(size.lots, (double)existing->lots);
    size.work_bytes +=
        WORK_PER_EDGE * existing->edges + WORK_PER_LOT * existing->lots + 2 * existing->map_bytes;
    size_t painted = road_edits_dab_count(request) > 0 ? (size_t)road_painted_pixels(&request->road) : 0;
    size.work_bytes += WORK_PER_PAINTED_PIXEL * painted;
    size.result_bytes += RESULT_PER_PAINTED_PIXEL * painted;
    size.result_bytes +=
        RESULT_PER_EDGE * existing->edges + RESULT_PER_LOT * existing->lots + existing->map_bytes;
    return size;
}

static Estimate estimate(const void *params) {
    const RoadRequest *request = params;
    MapMemory maps = request->maps_memory;
    RoadSize size = guess_size(request);
    double cpu_ms = CPU_MS_PER_EDGE * size.edges + CPU_MS_PER_LOT * size.lots +
                    CPU_MS_PER_PIXEL * size.map_pixels + CPU_MS_PER_ROUTING_CELL * size.routing_cells;
    return (Estimate){
        .host_bytes = maps.loading + request->existing.reading_bytes +
                      LOADING_PER_EDGE * request->existing.edges +
                      sizeof(Dab) * road_edits_dab_count(request),
        .work_bytes = size.work_bytes + maps.loaded,
        .result_bytes = size.result_bytes + maps.loaded,
        .prefers_gpu = size.edges + size.lots / 2 >= GPU_EDGES,
        .cpu_ms = cpu_ms,
        .gpu_ms = GPU_START_MS + cpu_ms / GPU_SPEED_UP,
    };
}

typedef struct {
    RoadInputs inputs;
    MapSystem system;
} RoadLoad;

static const void *load(Context *context, const void *params) {
    const RoadRequest *request = params;
    size_t count = json_array_size(request->spawn_points);
    RoadLoad *loaded = CONTEXT_NEW_ZEROED(context, RoadLoad, 1);
    double *points = CONTEXT_NEW(context, double, 2 * count);
    if (!context_ok(context))
        return NULL;
    for (size_t i = 0; i < 2 * count; i++)
        points[i] = json_number_at(json_array_get(request->spawn_points, i / 2), i % 2);
    road_advise_on_request(context, request);
    RoadInputs *inputs = &loaded->inputs;
    inputs->spawn_points = count > 0 ? points : NULL;
    inputs->spawn_point_count = count;
    for (int kind = 0; kind < MAP_COUNT && context_ok(context); kind++)
        inputs->maps[kind] = road_map_load(context, request, kind);
    inputs->existing = road_existing_load(context, request);
    road_edits_load(context, request, inputs);
    loaded->system = map_system_find(context, request);
    return loaded;
}

static void run(Context *context, const void *params, const void *loaded, Result *result) {
    const RoadParams *road = &((const RoadRequest *)params)->road;
    const RoadLoad *given = loaded;
    road_generate(context, road, &given->inputs, result);
    map_system_store(&given->system, result, context);
    earlier_job_store_place(params, result, context);
}

static json_t *summary(const Result *result) {
    static const struct {
        const char *name;
        Figure figure;
        double parts; // of a unit, that it is rounded to
    } figures[] = {
        {"total_length", FIGURE_TOTAL_LENGTH, 100},        {"mean_degree", FIGURE_MEAN_DEGREE, 1e4},
        {"dead_end_share", FIGURE_DEAD_ENDS, 1e4},         {"four_way_share", FIGURE_FOUR_WAYS, 1e4},
        {"mean_segment_length", FIGURE_MEAN_SEGMENT, 100}, {"circuity", FIGURE_CIRCUITY, 1e4},
        {"orientation_order", FIGURE_ORDER, 1e4},          {"median_block_area", FIGURE_MEDIAN_BLOCK, 100},
        {"sharpest_junction", FIGURE_SHARPEST, 100},
    };
    City city = city_of(result);
    json_t *summary =
        json_pack("{sI sI sI sI sI sI sI}", "nodes", (json_int_t)city.node_count, "edges",
                  (json_int_t)city.edge_count, "blocks", (json_int_t)city.block_count, "components",
                  (json_int_t)city.figures[FIGURE_COMPONENTS], "cells", (json_int_t)city.cell_outlines.count,
                  "lots", (json_int_t)city.lots.count, "buildings", (json_int_t)city.buildings.count);
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        double value = floor(city.figures[figures[i].figure] * figures[i].parts + 0.5) / figures[i].parts;
        json_object_set_new(summary, figures[i].name, isnan(value) ? json_null() : json_real(value));
    }
    const double *heights = result_data(result, "height_range");
    json_object_set_new(summary, "places", json_integer((json_int_t)city.spawn_point_count));
    json_object_set_new(summary, "height_range",
                        heights ? json_pack("[ff]", heights[0], heights[1]) : json_null());
    return summary;
}

static const PublicArray arrays[] = {
    {"positions", ARRAY_F64, "[nodes, 3]", "Each node's x east, y north and height, in metres."},
    {"edges", ARRAY_U32, "[edges, 2]", "The two nodes of each edge, the lower first."},
    {"edge_flags", ARRAY_U8, "[edges]",
     "The sum of 1 for a highway, 2 for a bridge, 4 for a filament, 8 for an existing road, 16 for a tunnel, "
     "and 32 if it runs against the direction of its existing road."},
    {"edge_classes", ARRAY_U8, "[edges]",
     "0 residential, 1 unclassified, 2 tertiary, 3 secondary, 4 primary, 5 trunk, 6 motorway."},
    {"block_starts", ARRAY_U32, "[blocks + 1]",
     "The first ring of each block: its outline, which its holes follow."},
    {"ring_starts", ARRAY_U32, "[rings + 1]", "Where each ring begins in ring_nodes."},
    {"ring_nodes", ARRAY_U32, "[corners]", "The nodes of every ring, counter-clockwise."},
    {"block_areas", ARRAY_F64, "[blocks]", "Each block's area less its holes, in square metres."},
    {"block_uses", ARRAY_U8, "[blocks]",
     "0 farmland, 1 park, 2 residential, 3 commercial, 4 industrial, 5 civic, 6 forest."},
    {"spawn_points", ARRAY_F64, "[spawn points, 2]", "Where the highways started: the centre of each place."},
    {"place_populations", ARRAY_U32, "[spawn points]", "The people of each place."},
    {0},
};

static const Example examples[] = {
    {"A harbour city", "{\"seed\": 10, \"landscape\": \"coast\"}"},
    {"A grid city", "{\"seed\": 2, \"pattern\": \"raster\", \"landscape\": \"river\"}"},
    {"A town of winding lanes", "{\"seed\": 3, \"pattern\": \"natural\", \"landscape\": \"lake\"}"},
    {"Rings and spokes", "{\"seed\": 4, \"pattern\": \"radial\", \"landscape\": \"plain\"}"},
    {"A town with buildings", "{\"seed\": 5, \"world_width\": 2500, \"buildings\": true}"},
    {"A region of cities",
     "{\"seed\": 6, \"world_width\": 14000, \"urban_share\": 0.35, \"landscape\": \"island\"}"},
    {"Villages in a valley",
     "{\"seed\": 4, \"world_width\": 8000, \"urban_share\": 0.04, \"landscape\": \"valley\"}"},
    {"A drawn road by a painted lake",
     "{\"seed\": 8, \"world_width\": 3000, \"landscape\": \"plain\", \"existing_roads\": {\"lines\": [{"
     "\"points\": [[0, 900], [700, 1050], [1300, 1400], [1700, 1900], [2200, 2150], [3000, 2200]], "
     "\"class\": \"primary\", \"name\": \"Lakeside Drive\"}]}, \"edits\": [{\"map\": \"water\", \"value\": "
     "1, "
     "\"points\": [[1750, 1250], [2000, 1550], [2350, 1650]], \"radius\": 220}]}"},
    {0},
};

const JobType road_type = {
    .name = "road",
    .description = "Grows a city's highways and streets over maps of people, water and hills, or over an "
                   "invented landscape.",
    .params = road_params,
    .params_size = sizeof(RoadRequest),
    .formats = road_formats,
    .arrays = arrays,
    .examples = examples,
    .trials = road_trials,
    .tiles = road_tiles,
    .settle = road_settle,
    .estimate = estimate,
    .load = load,
    .run = run,
    .summary = summary,
};
