// Every type's flat pictures are the same on every back end, and keep within the memory that they ask for.
#include "tests/unit/support.h"

#include "engine/draw/paint.h"
#include "engine/road/gazetteer/ways.h"
#include "engine/road/map/map.h"

#include <stdlib.h>

#define EVERY_LAYER "layers=default,population,lots,cells,filaments,spawn_points,labels"

// `queries` ends with NULL. Frees the job.
static void check_pictures(TestJob *job, const char *const *queries) {
    for (; *queries; queries++) {
        test_format_is_same_everywhere(job, "png", *queries);
        test_format_memory_suffices(job, "png", *queries);
        test_format_memory_suffices(job, "svg", *queries);
    }
    test_job_free(job);
}

static void street_maps(void **state) {
    static const char *const queries[] = {"",
                                          "width=700&" EVERY_LAYER,
                                          "width=640&height=300&zoom=6&background=transparent&" EVERY_LAYER,
                                          "width=900&zoom=60&" EVERY_LAYER,
                                          "width=1200&zoom=10000&background=33669980",
                                          "width=31&" EVERY_LAYER,
                                          "width=1&height=1&" EVERY_LAYER,
                                          "width=8192&height=3",
                                          "width=200&layers=water",
                                          "width=500&layers=labels",
                                          NULL};
    check_pictures(test_run(2, "{\"type\": \"road\", \"params\": {\"seed\": 7, \"buildings\": true}}"),
                   queries);
    check_pictures(test_run(2, "{\"type\": \"road\", \"params\": {\"max_edges\": 1, \"world_height\": 900}}"),
                   (const char *const[]){"width=300&" EVERY_LAYER, NULL});
    check_pictures(test_run(2, "{\"type\": \"road\", \"params\": {\"world_width\": 20000}}"),
                   (const char *const[]){"width=400", "width=1500&" EVERY_LAYER, NULL});
}

static void plots_of_drawn_points(void **state) {
    static const char *const queries[] = {"", "width=333&background=transparent", "width=40&height=900",
                                          NULL};
    static const char *const draws[] = {"\"normal\", \"count\": 2", "\"ball\", \"count\": 3000",
                                        "\"normal\", \"count\": 400000", "\"sphere\", \"count\": 100000",
                                        "\"line\", \"count\": 50000, \"dimensions\": 3"};
    for (size_t i = 0; i < COUNT_OF(draws); i++)
        for (int type = 0; type < 2; type++)
            check_pictures(test_run(2, "{\"type\": \"%s\", \"params\": {\"points\": {\"distribution\": %s}}}",
                                    type ? "hull" : "closest_pair", draws[i]),
                           queries);
}

static void plots_of_awkward_points(void **state) {
    static const char *const lists[] = {
        "[[1, 1], [1, 1]]",
        "[[-1.7e308, -1.7e308], [1.7e308, -1e308], [0, 1.7e308], [1, 1], [2, 1]]",
        "[[0, 0], [5e-324, 0], [0, 2e-323], [3e-323, 3e-323]]",
        "[[1e15, 1e15], [1000000000000001, 1e15], [1e15, 1000000000000400]]",
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (int type = 0; type < 2; type++)
            check_pictures(test_run(1, "{\"type\": \"%s\", \"params\": {\"points\": %s}}",
                                    type ? "hull" : "closest_pair", lists[i]),
                           (const char *const[]){"width=300", "width=1&height=1", "width=2500", NULL});
}

static void mosaics(void **state) {
    static const char *const queries[] = {"", "borders=true&width=901", "width=77&height=30&borders=true",
                                          "stretch=percentile&red=3&background=fff&width=100&height=300",
                                          NULL};
    check_pictures(
        test_run(2, "{\"type\": \"segment\", \"params\": %s}", job_type_find("segment")->examples[0].params),
        queries);
}

static void note_way(void *anchors, WayPiece piece) {
    for (size_t i = 0; i < piece.count; i++)
        ((uint32_t *)anchors)[piece.halves[i] / 2] = piece.anchor;
}

// A name comes from a way's anchor, and a map enters each way by whichever edge is in view.
static void a_way_is_the_same_from_any_of_its_edges(void **state) {
    const size_t longest = 40;
    TestJob *job = test_run(2, "{\"type\": \"road\", \"params\": {\"pattern\": \"radial\"}}");
    City city = city_of(job->result);
    Context context;
    context_open(&context, backend_cpu(), 1);
    uint32_t *wanted = CONTEXT_NEW(&context, uint32_t, city.edge_count);
    uint32_t *found = CONTEXT_NEW(&context, uint32_t, city.edge_count);
    city_visit_ways(&context, &city, longest, note_way, wanted);
    for (uint32_t edge = 0; edge < city.edge_count; edge++) {
        found[edge] = ROAD_NONE;
        city_visit_ways_of(&context, &city, &edge, 1, longest, note_way, found);
        assert_int_equal(found[edge], wanted[edge]);
    }
    context_close(&context);
    test_job_free(job);
}

// Each part is compared with the same pixels of the whole map.
static void a_zoomed_map_leaves_out_nothing_that_is_in_view(void **state) {
    const int part = 256, parts = 8;
    const unsigned layers =
        1 << LAYER_BLOCKS | 1 << LAYER_LOTS | 1 << LAYER_BUILDINGS | 1 << LAYER_CELLS | 1 << LAYER_ROADS;
    TestJob *job =
        test_run(2, "{\"type\": \"road\", \"params\": {\"world_width\": 2048, \"buildings\": true}}");
    City city = city_of(job->result);
    Context context;
    context_open(&context, backend_cpu(), 2);
    CityMap map = {&city, layers, {part * parts, part * parts, 0, city.height, 1, false, 0xffffffff}};
    Drawing drawing = city_map_draw(&context, &map);
    Picture whole = paint_drawing(&context, &drawing);
    for (int i = 0; i < parts * parts; i++) {
        uint64_t mark = context_mark(&context);
        int left = i % parts * part, top = i / parts * part;
        map.viewport = (Viewport){part, part, left, city.height - top, 1, false, 0xffffffff};
        drawing = city_map_draw(&context, &map);
        const uint8_t *pixels = paint_drawing(&context, &drawing).pixels;
        for (int y = 0; y < part; y++)
            for (int byte = 0; byte < 4 * part; byte++)
                assert_true(abs(pixels[4 * part * y + byte] -
                                whole.pixels[4 * ((top + y) * whole.width + left) + byte]) <= 2);
        context_release(&context, mark);
    }
    context_close(&context);
    test_job_free(job);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(street_maps),
        cmocka_unit_test(plots_of_drawn_points),
        cmocka_unit_test(plots_of_awkward_points),
        cmocka_unit_test(mosaics),
        cmocka_unit_test(a_way_is_the_same_from_any_of_its_edges),
        cmocka_unit_test(a_zoomed_map_leaves_out_nothing_that_is_in_view),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
