#include "api/types/road/steering/earlier_job.h"

#include "api/types/road/steering/city_check.h"
#include "api/types/road/steering/road_list.h"
#include "engine/road/gazetteer/attributes.h"
#include "engine/road/gazetteer/names.h"
#include "engine/road/gazetteer/ways.h"

// The world's origin in degrees, and the degrees in a metre.
#define PLACE_ARRAY "place_on_earth"
#define DEGREE_PARTS 1e12 // rounding to these undoes the error of going by the degrees in a metre
#define SAME_DEGREES 1e-7 // about a centimetre
#define SAME_METRES 0.005
#define WAY_PIECE 4096 // edges
#define DAMAGED "names a road job whose stored result is damaged: its array %s is missing or unsound"

void earlier_job_store_place(const RoadRequest *request, Result *result, Context *context) {
    const RoadParams *road = &request->road;
    Bounds bounds;
    if (road_bounds(request, &bounds))
        result_copy(result, context, PLACE_ARRAY, ARRAY_F64, 2, 2,
                    (double[]){bounds.west, bounds.south, (bounds.east - bounds.west) / road->world_width,
                               (bounds.north - bounds.south) / road->world_height});
}

static double round_degrees(double degrees) {
    return floor(degrees * DEGREE_PARTS + 0.5) / DEGREE_PARTS;
}

static bool read_bounds(const Array *array, const City *city, Bounds *bounds) {
    if (array->type != ARRAY_F64 || array->rows != 2 || array->columns != 2)
        return false;
    const double *place = array->data;
    *bounds = (Bounds){place[0], place[1], round_degrees(place[0] + place[2] * city->width),
                       round_degrees(place[1] + place[3] * city->height)};
    return bounds_are_on_earth(bounds);
}

static bool are_same_bounds(const Bounds *a, const Bounds *b) {
    return fabs(a->west - b->west) <= SAME_DEGREES && fabs(a->south - b->south) <= SAME_DEGREES &&
           fabs(a->east - b->east) <= SAME_DEGREES && fabs(a->north - b->north) <= SAME_DEGREES;
}

// A job with no place of its own may be given one.
static void take_bounds(RoadRequest *request, const City *city, Faults *faults) {
    const Array *place = result_find(request->existing_roads.result, PLACE_ARRAY);
    Bounds own, given;
    if (!place)
        return;
    if (!read_bounds(place, city, &own))
        faults_add(faults, "existing_roads", DAMAGED, PLACE_ARRAY);
    else if (!road_bounds(request, &given))
        request->bounds = json_pack("[ffff]", own.west, own.south, own.east, own.north);
    else if (!are_same_bounds(&own, &given))
        faults_add(faults, "bounds",
                   "must be left out, or be those of the job in existing_roads: [%.12g, %.12g, %.12g, %.12g]",
                   own.west, own.south, own.east, own.north);
}

static void take_side(double *side, double own, const char *name, Faults *faults) {
    if (fabs(*side - own) > SAME_METRES)
        faults_add(faults, name, "must be left out, or be that of the job in existing_roads: %.10g", own);
    *side = own;
}

static bool check_result(const Input *input, Faults *faults) {
    if (strcmp(input->job_type, "road") != 0) {
        faults_add(faults, "existing_roads", "is a %s job, and only a road job has roads", input->job_type);
        return false;
    }
    Context context;
    context_open(&context, backend_cpu(), 1);
    const char *damaged = city_find_damage(&context, input->result);
    bool is_checked = context_ok(&context);
    if (damaged)
        faults_add(faults, "existing_roads", DAMAGED, damaged);
    else if (!is_checked)
        faults_add(faults, "existing_roads", "cannot be checked: %s", context.message);
    context_close(&context);
    return is_checked && !damaged;
}

bool earlier_job_settle(RoadRequest *request, Faults *faults) {
    size_t earlier = faults->count;
    if (!check_result(&request->existing_roads, faults))
        return false;
    City city = city_of(request->existing_roads.result);
    if (city.edge_count == 0)
        faults_add(faults, "existing_roads", "names a job that has no roads");
    else if (city.edge_count > (size_t)request->road.max_edges)
        faults_add(faults, "existing_roads", "has %zu edges, more than the limit of %lld that max_edges sets",
                   city.edge_count, (long long)request->road.max_edges);
    take_side(&request->road.world_width, city.width, "world_width", faults);
    take_side(&request->road.world_height, city.height, "world_height", faults);
    take_bounds(request, &city, faults);
    return faults->count == earlier;
}

typedef struct {
    const City *city;
    RoadList list;
    uint32_t *edge_roads;
} RoadKeeper;

// Names and speeds that were worked out when they were shown become the roads' own, so that they stay.
static GivenRoad road_as_shown(const City *city, uint32_t edge) {
    const GivenRoad *given = city_given_road(city, edge);
    GivenRoad road = given ? *given : (GivenRoad){0};
    road.lanes = (uint8_t)city_edge_lanes(city, edge);
    road.speed = (uint8_t)city_edge_speed(city, edge);
    return road;
}

// The edges of a way share their name.
static void keep_way(void *state, WayPiece piece) {
    RoadKeeper *keeper = state;
    Name invented;
    const char *name = city_way_name(keeper->city, piece.anchor, &invented);
    GivenRoad last = {0};
    uint32_t index = ROAD_NONE;
    for (size_t i = 0; i < piece.count; i++) {
        uint32_t edge = piece.halves[i] / 2;
        GivenRoad road = road_as_shown(keeper->city, edge);
        if (i == 0 || memcmp(&road, &last, sizeof road) != 0)
            index = road_list_add(&keeper->list, road, name);
        keeper->edge_roads[edge] = index;
        last = road;
    }
}

ExistingRoads earlier_job_load(Context *context, const Input *input) {
    ExistingRoads existing = {EXISTING_JOB, .city = city_of(input->result)};
    RoadKeeper keeper = {
        &existing.city, {context}, CONTEXT_NEW_HOST(context, uint32_t, existing.city.edge_count)};
    city_visit_ways(context, &existing.city, WAY_PIECE, keep_way, &keeper);
    existing.edge_roads = keeper.edge_roads;
    road_list_finish(&keeper.list, &existing);
    return existing;
}
