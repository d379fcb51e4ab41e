// The ground and the roads of the street model, measured on its triangles with a plumb line.
#include "tests/unit/road/road_checks.h"
#include "tests/unit/scene/plumb.h"

#include "kernels/math/random.h"

#define CITY(params) "{\"type\": \"road\", \"params\": {" params "}}"
#define GROUND_PARTS "parts=terrain,water,streets,highways,bridges"
#define ROAD_NAMES "streets highways bridges"
#define MONACO "%s, \"elevation_range\": [0, 765], \"elevation_map\": {\"path\": \"%s\"}"

#define GRAPH_TOLERANCE 0.05 // metres
#define MOST_CROSSFALL 0.06
#define PROBE_STEP 1.3        // metres along an edge
#define CLEAR_OF_JUNCTIONS 15 // metres from a node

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

// Counts of the probes that found each flaw.
typedef struct {
    size_t probes, off_graph, holes, pokes, tilts;
} Flaws;

static bool is_in_world(const City *city, double x, double y) {
    return x > 0 && y > 0 && x < city->width && y < city->height;
}

// `along` is a share of the edge.
static void probe_section(const Survey *survey, uint32_t edge, double along, Flaws *flaws) {
    const City *city = &survey->city;
    const double *from = city_tail(city, 2 * edge), *to = city_tail(city, 2 * edge + 1);
    double z = math_mix(from[2], to[2], along), length = city_edge_length(city, edge);
    Vec left = vec_left(city_direction(city, 2 * edge));
    bool is_lifted = city->flags[edge] & EDGE_EXISTING && city->flags[edge] & EDGE_BRIDGE;
    for (int lane = -2; lane <= 2; lane++) {
        double aside = 0.33 * lane * city_half_width(city, edge);
        double x = math_mix(from[0], to[0], along) + aside * left.x,
               y = math_mix(from[1], to[1], along) + aside * left.y;
        if (!is_in_world(city, x, y))
            continue;
        PlumbHit road = plumb_nearest(lane == 0 ? &survey->asphalt : &survey->roads, x, y, z);
        double ground = plumb_nearest(&survey->ground, x, y, INFINITY).height;
        flaws->probes++;
        flaws->holes += isnan(road.height);
        flaws->off_graph += lane == 0 && !is_lifted && !(fabs(road.height - z) <= GRAPH_TOLERANCE);
        flaws->pokes += ground > road.height;
        double crossfall = fabs((double)road.normal.x * left.x - road.normal.z * left.y) / road.normal.y;
        flaws->tilts += MIN(along, 1 - along) * length > CLEAR_OF_JUNCTIONS && crossfall > MOST_CROSSFALL;
    }
}

static Flaws probe_roads(const Survey *survey) {
    Flaws flaws = {0};
    for (uint32_t edge = 0; edge < survey->city.edge_count; edge++) {
        int steps = 1 + (int)(city_edge_length(&survey->city, edge) / PROBE_STEP);
        for (int step = 0; step <= steps && !(survey->city.flags[edge] & EDGE_TUNNEL); step++)
            probe_section(survey, edge, (double)step / steps, &flaws);
    }
    return flaws;
}

// The limits are in probes for each million. Where two roads with different grades meet at a sharp angle they
// overlap far from the node, and the ground between them has to tilt.
static void check_roads(TestJob *job, const char *query, Flaws limits) {
    Survey survey;
    survey_open(&survey, job, query);
    Flaws flaws = probe_roads(&survey);
    assert_true(flaws.probes > 10000);
    double per_million = 1e6 / (double)flaws.probes;
    assert_between(per_million * (double)flaws.off_graph, 0, limits.off_graph);
    assert_between(per_million * (double)flaws.holes, 0, limits.holes);
    assert_between(per_million * (double)flaws.pokes, 0, limits.pokes);
    assert_between(per_million * (double)flaws.tilts, 0, limits.tilts);
    context_close(&survey.context);
}

// The plain model's roads narrow towards a sharp corner, and are not level.
static void check_both_details(TestJob *job, Flaws limits) {
    check_roads(job, "detail=streets&" GROUND_PARTS, limits);
    check_roads(job, GROUND_PARTS, (Flaws){.off_graph = 100, .holes = 3000, .pokes = 50, .tilts = 1000000});
    test_job_free(job);
}

static void grown_roads_lie_on_the_graph_and_clear_of_the_ground(void **state) {
    static const char *const requests[] = {
        CITY("\"seed\": 7, \"world_width\": 3000"),
        CITY("\"seed\": 1, \"world_width\": 3000, \"landscape\": \"valley\""),
        CITY("\"world_width\": 2500, \"landscape\": \"river\", \"pattern\": \"radial\""),
        CITY("\"world_width\": 600, \"street_length\": 10"),
    };
    for (size_t i = 0; i < COUNT_OF(requests); i++)
        check_both_details(test_run(2, "%s", requests[i]), (Flaws){.holes = 20, .tilts = 300});
}

static void so_do_those_on_a_stepped_hillside(void **state) {
    check_both_details(
        test_run(2, CITY(MONACO), road_scene("monaco"), test_shared("scenes/monaco/elevation.png")),
        (Flaws){.holes = 20, .tilts = 300});
}

static void and_real_ones_with_tunnels_and_flyovers(void **state) {
    check_both_details(
        test_run(
            2,
            CITY(MONACO
                 ", \"bounds\": [7.4065, 43.72496, 7.43828, 43.748], \"existing_roads\": {\"path\": \"%s\"}"),
            road_scene("monaco"), test_shared("scenes/monaco/elevation.png"),
            test_shared("scenes/monaco/streets.osm.pbf")),
        (Flaws){.off_graph = 20, .holes = 20, .pokes = 50, .tilts = 500});
}

static void the_ground_has_no_holes_and_water_has_a_bed(void **state) {
    TestJob *job = test_run(2, CITY("\"world_width\": 2000, \"landscape\": \"coast\""));
    Survey survey;
    survey_open(&survey, job, "detail=streets&" GROUND_PARTS);
    const City *city = &survey.city;
    Plumb land = plumb_open(&survey.context, &survey.scene, "terrain", NULL, city->width, city->height);
    Plumb water = plumb_open(&survey.context, &survey.scene, "water", NULL, city->width, city->height);
    int open_water = 0;
    for (uint64_t probe = 0; probe < 200000; probe++) {
        double x = city->width * random_unit(1, probe), y = city->height * random_unit(2, probe);
        double ground = plumb_nearest(&land, x, y, INFINITY).height,
               level = plumb_nearest(&water, x, y, 0).height;
        float shade = raster_smooth(&city->ground.maps[MAP_WATER], vec((float)x, (float)y), false);
        assert_false(isnan(ground));
        assert_false(shade < 64 && level > ground);
        if (shade == UINT8_MAX && isnan(plumb_nearest(&survey.roads, x, y, 0).height))
            open_water += level > ground + 2 ? 1 : -1000;
    }
    assert_true(open_water > 10000);
    context_close(&survey.context);
    test_job_free(job);
}

// A straight road from west to east across a flat town, along y = 500.
static TestJob *run_one_road(const char *road_class) {
    return test_run(
        2,
        CITY("\"world_width\": 1000, \"max_street_derivation\": 0, \"max_edges\": 10, "
             "\"population_density_map\": {\"polygons\": [[[0, 0], [1000, 0], [1000, 1000], [0, 1000]]]}, "
             "\"existing_roads\": {\"lines\": [{\"points\": [[0, 500], [1000, 500]], \"class\": \"%s\"}]}"),
        road_class);
}

static int count_lines(const Plumb *paint, double half_width) {
    int lines = 0;
    bool was_painted = false;
    for (int centimetres = (int)(-100 * half_width); centimetres < 100 * half_width; centimetres += 2) {
        bool is_painted = false;
        for (int x = 400; x < 420; x++)
            is_painted |= !isnan(plumb_nearest(paint, x, 500 + centimetres / 100.0, 0).height);
        lines += is_painted && !was_painted;
        was_painted = is_painted;
    }
    return lines;
}

static void each_class_has_its_lines_between_raised_pavements(void **state) {
    static const struct {
        const char *name;
        double half_width;
        int lines;
    } classes[] = {{"residential", 4, 0}, {"tertiary", 4.5, 1}, {"secondary", 6, 3}, {"primary", 8, 6}};
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        TestJob *job = run_one_road(classes[i].name);
        Survey survey;
        survey_open(&survey, job, "detail=streets&" GROUND_PARTS);
        Plumb paint = plumb_open(&survey.context, &survey.scene, ROAD_NAMES, "paint", 1000, 1000);
        Plumb paving = plumb_open(&survey.context, &survey.scene, ROAD_NAMES, "paving", 1000, 1000);
        assert_int_equal(count_lines(&paint, classes[i].half_width), classes[i].lines);
        for (int side = -1; side <= 1; side += 2) {
            double kerb = 500 + side * classes[i].half_width;
            assert_between(plumb_nearest(&survey.asphalt, 410, kerb - side * 0.1, 0).height, -0.001, 0.001);
            assert_between(plumb_nearest(&paving, 410, kerb + side * 1.9, 0).height, 0.119, 0.121);
        }
        context_close(&survey.context);
        test_job_free(job);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grown_roads_lie_on_the_graph_and_clear_of_the_ground),
        cmocka_unit_test(so_do_those_on_a_stepped_hillside),
        cmocka_unit_test(and_real_ones_with_tunnels_and_flyovers),
        cmocka_unit_test(the_ground_has_no_holes_and_water_has_a_bed),
        cmocka_unit_test(each_class_has_its_lines_between_raised_pavements),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
