// The ground and the roads of the street model, measured on its triangles with a plumb line.
#include "tests/unit/road/road_checks.h"
#include "tests/unit/scene/plumb.h"

#include <stdio.h>

#define CITY(params) "{\"type\": \"road\", \"params\": {" params "}}"
#define GROUND_PARTS "parts=terrain,water,streets,highways,bridges"
#define ROAD_NAMES "streets highways bridges"
#define MONACO "%s, \"elevation_range\": [0, 765], \"elevation_map\": {\"path\": \"%s\"}"

#define GRAPH_TOLERANCE 0.05 // metres
#define MOST_CROSSFALL 0.06
#define PROBE_STEP 1.3 // metres along an edge
#define CLEAR_OF_JUNCTIONS 45

typedef struct {
    Context context;
    City city;
    Scene scene;
    Plumb ground, asphalt, roads;
} Survey;

static void survey_open(Survey *survey, TestJob *job, const char *query) {
    Context *context = &survey->context;
    context_open(context, backend_cpu(), 2);
    City *city = &survey->city;
    *city = city_of(job->result);
    survey->scene = test_scene(context, job, "glb", query);
    const char *asphalt = survey->scene.is_detailed ? "asphalt" : NULL;
    survey->ground = plumb_open(context, &survey->scene, "terrain water", NULL, city->width, city->height);
    survey->asphalt = plumb_open(context, &survey->scene, ROAD_NAMES, asphalt, city->width, city->height);
    survey->roads = plumb_open(context, &survey->scene, ROAD_NAMES, NULL, city->width, city->height);
}

// Counts of the probes that found each fault.
typedef struct {
    size_t probes, off_graph, holes, pokes, tilts;
} Flaws;

static bool is_in_world(const City *city, double x, double y) {
    return x > 0 && y > 0 && x < city->width && y < city->height;
}

static void note(size_t *count, const char *what, double x, double y, double amount) {
    if (++*count <= 4 || (getenv("ALL") && *count % 50 == 0))
        print_message("%s at %.1f,%.1f: %.3f\n", what, x, y, amount);
}

// `along` is a share of the edge.
static void probe_section(const Survey *survey, uint32_t edge, double along, Flaws *faults) {
    const City *city = &survey->city;
    const double *from = city_tail(city, 2 * edge), *to = city_tail(city, 2 * edge + 1);
    double z = math_mix(from[2], to[2], along), length = city_edge_length(city, edge);
    Vec left = vec_left(city_direction(city, 2 * edge));
    bool is_lifted = city->flags[edge] & EDGE_EXISTING && city->flags[edge] & EDGE_BRIDGE;
    for (int lane = -2; lane <= 2; lane++) {
        double aside = 0.33 * lane * city_half_width(city, edge);
        double x = math_mix(from[0], to[0], along) + aside * left.x, y = math_mix(from[1], to[1], along) + aside * left.y;
        if (!is_in_world(city, x, y))
            continue;
        PlumbHit road = plumb_nearest(lane == 0 ? &survey->asphalt : &survey->roads, x, y, z);
        double ground = plumb_nearest(&survey->ground, x, y, INFINITY).height;
        faults->probes++;
        if (isnan(road.height))
            note(&faults->holes, "a hole", x, y, aside);
        else if (lane == 0 && !is_lifted && fabs(road.height - z) > GRAPH_TOLERANCE)
            note(&faults->off_graph, "off the graph", x, y, road.height - z);
        if (ground > road.height)
            note(&faults->pokes, "ground through the road", x, y, ground - road.height);
        double crossfall = fabs(road.normal.x * left.x - road.normal.z * left.y) / road.normal.y;
        if (MIN(along, 1 - along) * length > CLEAR_OF_JUNCTIONS / 3.0 && crossfall > MOST_CROSSFALL)
            note(&faults->tilts, "a crossfall", x, y, crossfall);
    }
}

static Flaws probe_roads(const Survey *survey) {
    Flaws faults = {0};
    for (uint32_t edge = 0; edge < survey->city.edge_count; edge++) {
        int steps = 1 + (int)(city_edge_length(&survey->city, edge) / PROBE_STEP);
        for (int step = 0; step <= steps && !(survey->city.flags[edge] & EDGE_TUNNEL); step++)
            probe_section(survey, edge, (double)step / steps, &faults);
    }
    print_message("== probes %zu off %zu holes %zu pokes %zu tilts %zu\n", faults.probes, faults.off_graph, faults.holes, faults.pokes, faults.tilts);
    return faults;
}

static void run(TestJob *job) {
    Survey survey;
    survey_open(&survey, job, getenv("Q") ? getenv("Q") : "detail=streets&" GROUND_PARTS);
    probe_roads(&survey);
    context_close(&survey.context);
    test_job_free(job);
}

static void stats(void **state) {
    run(test_run(2, CITY("\"seed\": 7")));
    run(test_run(2, CITY("\"seed\": 1, \"landscape\": \"valley\"")));
    run(test_run(2, CITY("\"world_width\": 1000, \"street_length\": 10")));
    run(test_run(2, CITY(MONACO), road_scene("monaco"), test_shared("scenes/monaco/elevation.png")));
    run(test_run(2, CITY(MONACO ", \"bounds\":[7.4065,43.72496,7.43828,43.748], \"existing_roads\": {\"path\": \"%s\"}"), road_scene("monaco"), test_shared("scenes/monaco/elevation.png"), test_shared("scenes/monaco/streets.osm.pbf")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
