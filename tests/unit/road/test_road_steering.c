// Existing roads, sites and edits. road_run checks the graph's invariants on every city.
#include "kernels/math/random.h"
#include "tests/unit/road/road_checks.h"

#include <stdio.h>
#include <stdlib.h>

#define TOWN "\"world_width\": 2600, \"buildings\": true"
#define SITE_SIDE 500.0
#define KEPT_LOT_FRONT 12.0 // metres from a kerb; a lot at the site's edge may have lost a little of its road

static const char *const patterns[] = {"mixed", "natural", "raster", "radial"};

static double to_segment(const double *a, const double *b, const double *point) {
    double x = b[0] - a[0], y = b[1] - a[1];
    double share = fmin(fmax(((point[0] - a[0]) * x + (point[1] - a[1]) * y) / (x * x + y * y), 0), 1);
    return hypot(a[0] + share * x - point[0], a[1] + share * y - point[1]);
}

// The distance to the nearest edge that has all of these flags.
static double to_roads(const City *city, uint8_t flags, const double *point) {
    double least = INFINITY;
    for (uint32_t edge = 0; edge < city->edge_count; edge++)
        if ((city->flags[edge] & flags) == flags)
            least = fmin(least, to_segment(city_tail(city, 2 * edge), city_tail(city, 2 * edge + 1), point));
    return least;
}

static double new_length(const City *city) {
    double length = 0;
    for (size_t edge = 0; edge < city->edge_count; edge++)
        length += city->flags[edge] & EDGE_EXISTING ? 0 : city_edge_length(city, edge);
    return length;
}

enum {
    TANGLE_LINES = 40
};

// Lines in a square of `side` metres. In a small one many cross, touch or overlap within a centimetre.
static void draw_tangle(uint64_t seed, double side, double (*lines)[4], char *text) {
    for (int line = 0; line < TANGLE_LINES; line++) {
        for (int i = 0; i < 4; i++)
            lines[line][i] = 100 + round(100 * side * random_unit(seed, 4 * (uint64_t)line + i)) / 100;
        lines[line][2] += lines[line][2] == lines[line][0] ? 0.01 : 0;
        if (line % 8 == 7)
            memcpy(lines[line], lines[line - 3], sizeof lines[line]);
        text += sprintf(text, "%s{\"class\": \"%s\", \"points\": [[%.2f, %.2f], [%.2f, %.2f]]}",
                        line ? ", " : "", (const char *[]){"primary", "residential", "motorway"}[line % 3],
                        lines[line][0], lines[line][1], lines[line][2], lines[line][3]);
    }
}

static void any_tangle_becomes_a_planar_graph_that_keeps_its_lines(void **state) {
    const double sides[] = {0.1, 1, 30, 700};
    for (uint64_t seed = 0; seed < 40; seed++) {
        double lines[TANGLE_LINES][4];
        char text[TANGLE_LINES * 100];
        draw_tangle(seed, sides[seed % 4], lines, text);
        TestJob *job = road_run("\"seed\": %d, \"world_width\": 900, \"existing_roads\": {\"lines\": [%s]}",
                                (int)seed, text);
        City city = city_of(job->result);
        for (int line = 0; line < TANGLE_LINES; line++) {
            for (int tenth = 0; tenth <= 10; tenth++) {
                double point[] = {math_mix(lines[line][0], lines[line][2], tenth / 10.0),
                                  math_mix(lines[line][1], lines[line][3], tenth / 10.0)};
                assert_between(to_roads(&city, EDGE_EXISTING, point), 0, sides[seed % 4] < 10 ? 0.04 : 0.02);
            }
        }
        if (seed < 4)
            road_assert_same_on_a_card(job);
        test_job_free(job);
    }
}

// Long lines from one small knot part at tiny angles, and pass within a centimetre of each other's ends.
static void new_roads_keep_slivers_apart(void **state) {
    for (uint64_t seed = 0; seed < 150; seed++) {
        char text[2048], *end = text;
        for (uint64_t point = 0; point < 30; point++) {
            bool is_far = random_unit(seed, point) < 0.25;
            double low = is_far ? 0 : 300, side = is_far ? 600 : 0.2;
            end += sprintf(end, "%s[%.2f, %.2f]%s",
                           point % 3 ? ", "
                           : point   ? ", {\"points\": ["
                                     : "{\"points\": [",
                           low + side * random_unit(seed, 100 + point),
                           low + side * random_unit(seed, 200 + point), point % 3 == 2 ? "]}" : "");
        }
        test_job_free(road_run("\"world_width\": 600, \"landscape\": \"plain\", \"urban_share\": 1, "
                               "\"existing_roads\": {\"lines\": [%s]}",
                               text));
    }
}

static void streets_grow_from_a_road_drawn_through_empty_country(void **state) {
    const char *country = "\"landscape\": \"plain\", \"urban_share\": 0.01, \"world_width\": 4000";
    TestJob *plain = road_run("%s", country);
    TestJob *job =
        road_run("%s, \"existing_roads\": {\"lines\": [{\"points\": [[200, 900], [3800, 1400]]}]}", country);
    City city = city_of(job->result);
    uint8_t *is_on_line = calloc(city.node_count, 1);
    int side_streets = 0;
    for (uint32_t half = 0; half < 2 * city.edge_count; half++)
        is_on_line[city.ends[half]] |= city.flags[half / 2] & EDGE_EXISTING;
    for (uint32_t half = 0; half < 2 * city.edge_count; half++)
        side_streets += is_on_line[city.ends[half]] && !(city.flags[half / 2] & EDGE_EXISTING);
    assert_between(side_streets, 15, 100);
    assert_true(new_length(&city) > road_figure(plain, "total_length") + 3000);
    free(is_on_line);
    test_job_free(job);
    test_job_free(plain);
}

// What a city shows, as sorted hashes, of the things that `is_wanted` picks by their corners.
typedef struct {
    uint64_t *hashes;
    size_t count;
} Things;

typedef bool Picker(const double *corners, size_t stride, size_t count, const double *about);

static uint64_t hash_numbers(uint64_t hash, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        hash = random_hash(hash, math_to_bits(numbers[i]));
    return hash;
}

static int compare_hashes(const void *one, const void *other) {
    return (*(const uint64_t *)one > *(const uint64_t *)other) -
           (*(const uint64_t *)one < *(const uint64_t *)other);
}

static Things named_edges(TestJob *job, Picker *is_wanted, const double *about) {
    SinkMemory text = test_write(job, "json", NULL);
    json_t *shown = json_loadb((const char *)text.bytes, text.size, 0, NULL);
    City city = city_of(job->result);
    Things things = {malloc((city.edge_count + 1) * sizeof(uint64_t))};
    for (uint32_t edge = 0; edge < city.edge_count; edge++) {
        double ends[6];
        memcpy(ends, city_tail(&city, 2 * edge), sizeof ends / 2);
        memcpy(ends + 3, city_tail(&city, 2 * edge + 1), sizeof ends / 2);
        uint64_t hash = hash_numbers(city_edge_class(&city, edge), ends, 6);
        const json_t *fields = json_array_get(json_object_get(shown, "edges"), edge);
        for (const char *letter = json_string_value(json_object_get(fields, "name")); *letter; letter++)
            hash = random_hash(hash, (uint8_t)*letter);
        if (!is_wanted || is_wanted(ends, 3, 2, about))
            things.hashes[things.count++] = hash;
    }
    json_decref(shown);
    free(text.bytes);
    qsort(things.hashes, things.count, sizeof(uint64_t), compare_hashes);
    return things;
}

static Things buildings_of(TestJob *job, Picker *is_wanted, const double *about) {
    City city = city_of(job->result);
    Things things = {malloc((city.buildings.count + 1) * sizeof(uint64_t))};
    for (size_t building = 0; building < city.buildings.count; building++) {
        uint32_t count, lot_count;
        const double *corners = polygon_corners(&city.buildings, building, &count);
        const double *lot = polygon_corners(&city.lots, city.building_lots[building], &lot_count);
        uint64_t hash = hash_numbers(city_building_use(&city, building), corners, 2 * (size_t)count);
        hash =
            hash_numbers(hash_numbers(hash, lot, 2 * (size_t)lot_count), &city.building_heights[building], 1);
        if (!is_wanted || is_wanted(lot, 2, lot_count, about))
            things.hashes[things.count++] = hash;
    }
    qsort(things.hashes, things.count, sizeof(uint64_t), compare_hashes);
    return things;
}

// The share of `some` that is among `all`. Frees both.
static double share_among(Things some, Things all) {
    size_t found = 0;
    assert_true(some.count > 0);
    for (size_t i = 0; i < some.count; i++)
        found += bsearch(&some.hashes[i], all.hashes, all.count, sizeof(uint64_t), compare_hashes) != NULL;
    free(some.hashes);
    free(all.hashes);
    return (double)found / (double)some.count;
}

// `about` is x, y and a distance along either axis.
static bool is_beyond(const double *corners, size_t stride, size_t count, const double *about) {
    for (int side = 0; side < 4; side++) {
        size_t beyond = 0;
        for (size_t i = 0; i < count; i++)
            beyond += (corners[i * stride + side % 2] - about[side % 2]) * (side < 2 ? 1 : -1) > about[2];
        if (beyond == count)
            return true;
    }
    return false;
}

static bool is_within(const double *corners, size_t stride, size_t count, const double *about) {
    for (size_t i = 0; i < 2 * count; i++)
        if (fabs(corners[i / 2 * stride + i % 2] - about[i % 2]) > about[2])
            return false;
    return true;
}

static const char *reference_to(TestJob *job) {
    static char reference[128];
    SinkMemory stored = test_write(job, "safetensors", NULL);
    snprintf(reference, sizeof reference, "\"existing_roads\": {\"path\": \"%s\"}",
             test_file(stored.bytes, stored.size));
    free(stored.bytes);
    return reference;
}

static const char *square_site(const double *about) {
    static char site[256];
    double west = about[0] - about[2], east = about[0] + about[2], south = about[1] - about[2],
           north = about[1] + about[2];
    snprintf(site, sizeof site,
             "\"site\": {\"polygons\": [[[%.2f, %.2f], [%.2f, %.2f], [%.2f, %.2f], [%.2f, %.2f]]]}", west,
             south, east, south, east, north, west, north);
    return site;
}

static void assert_new_roads_are_within(const City *city, const double *about) {
    for (uint32_t half = 0; half < 2 * city->edge_count; half++)
        assert_true(city->flags[half / 2] & EDGE_EXISTING || is_within(city_tail(city, half), 3, 1, about));
}

static void assert_highways_stay(const City *before, const City *after) {
    for (uint32_t half = 0; half < 2 * before->edge_count; half++)
        if (before->flags[half / 2] & EDGE_HIGHWAY)
            assert_between(to_roads(after, EDGE_HIGHWAY | EDGE_EXISTING, city_tail(before, half)), 0, 1e-9);
}

// Their length, of those that lie well within.
static double streets_within(const City *city, uint8_t flags, const double *about) {
    const double inner[] = {about[0], about[1], about[2] - 20};
    double length = 0;
    for (uint32_t edge = 0; edge < city->edge_count; edge++)
        if ((city->flags[edge] & (EDGE_HIGHWAY | EDGE_EXISTING)) == flags &&
            is_within(city_tail(city, 2 * edge), 3, 1, inner) &&
            is_within(city_tail(city, 2 * edge + 1), 3, 1, inner))
            length += city_edge_length(city, edge);
    return length;
}

static void a_regrown_district_leaves_the_rest_as_it_was(void **state) {
    double streets_before = 0, streets_after = 0;
    const int seeds = 12;
    for (int seed = 0; seed < seeds; seed++) {
        TestJob *earlier =
            road_run("\"seed\": %d, \"landscape\": \"%s\", " TOWN, seed, seed % 3 ? "plain" : "valley");
        City before = city_of(earlier->result);
        const double site[] = {round(before.spawn_points[0] / 2 + 700),
                               round(before.spawn_points[1] / 2 + 600), SITE_SIDE / 2};
        TestJob *job =
            road_run("%s, %s, \"seed\": 99, \"pattern\": \"%s\", \"street_length\": %d, \"buildings\": true",
                     reference_to(earlier), square_site(site), patterns[seed % 4], seed % 5 ? 100 : 50);
        City after = city_of(job->result);
        const double by_site[] = {site[0], site[1], site[2] + 20};
        assert_between(share_among(named_edges(earlier, is_beyond, site), named_edges(job, NULL, NULL)), 1,
                       1);
        assert_between(share_among(named_edges(job, is_beyond, site), named_edges(earlier, NULL, NULL)), 0.99,
                       1);
        assert_between(share_among(buildings_of(earlier, is_beyond, by_site), buildings_of(job, NULL, NULL)),
                       0.97, 1);
        assert_between(share_among(buildings_of(job, is_beyond, site), buildings_of(earlier, NULL, NULL)), 1,
                       1);
        assert_between(share_among(buildings_of(job, is_within, site), buildings_of(earlier, NULL, NULL)), 0,
                       0.15);
        streets_before += streets_within(&before, 0, site);
        streets_after += streets_within(&after, EDGE_EXISTING, site);
        assert_new_roads_are_within(&after, site);
        assert_highways_stay(&before, &after);
        assert_between(new_length(&after), 500, 20000);
        assert_true(road_figure(job, "components") <= road_figure(earlier, "components"));
        road_check_lots(&after, KEPT_LOT_FRONT);
        if (seed < 2)
            road_assert_same_on_a_card(job);
        test_job_free(job);
        test_job_free(earlier);
    }
    assert_between(streets_after / streets_before, 0, 0.15); // those are the only way to something
}

static void an_earlier_job_alone_is_the_same_city(void **state) {
    TestJob *earlier = road_run("\"seed\": 5, " TOWN);
    TestJob *job = road_run("%s, \"seed\": 6", reference_to(earlier));
    const char *const names[] = {"positions",   "edges",      "edge_classes",     "block_uses",
                                 "lot_corners", "lot_blocks", "building_corners", "building_heights",
                                 "spawn_points"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_int_equal(result_rows(job->result, names[i]), result_rows(earlier->result, names[i]));
        assert_memory_equal(result_data(job->result, names[i]), result_data(earlier->result, names[i]),
                            array_bytes(result_find(job->result, names[i])));
    }
    assert_int_equal(job->run.warnings.count, 0);
    test_job_free(job);
    test_job_free(earlier);
}

static void an_earlier_jobs_highways_get_streets(void **state) {
    TestJob *earlier = road_run("\"seed\": 5, \"max_street_derivation\": 0, " TOWN);
    TestJob *job = road_run("%s, \"buildings\": true", reference_to(earlier));
    City before = city_of(earlier->result), after = city_of(job->result);
    assert_highways_stay(&before, &after);
    assert_true(new_length(&after) > road_figure(earlier, "total_length"));
    road_check_lots(&after, KEPT_LOT_FRONT);
    test_job_free(job);
    test_job_free(earlier);
}

static const char *dot(const char *map, const double *at, double radius) {
    static char edits[256];
    snprintf(edits, sizeof edits,
             "\"edits\": [{\"map\": \"%s\", \"value\": 1, \"radius\": %g, \"points\": [[%.2f, %.2f]]}]", map,
             radius, at[0], at[1]);
    return edits;
}

// The middle of an edge of the given kind, well inside the world, that is picked by chance.
static void pick_spot(const City *city, uint8_t kind, uint64_t *draws, double *at) {
    for (;;) {
        uint32_t edge = (uint32_t)(random_hash(7, (*draws)++) % city->edge_count);
        for (int axis = 0; axis < 2; axis++)
            at[axis] = (city_tail(city, 2 * edge)[axis] + city_tail(city, 2 * edge + 1)[axis]) / 2;
        if ((city->flags[edge] & (EDGE_HIGHWAY | EDGE_BRIDGE | EDGE_FILAMENT)) == kind &&
            is_within(at, 2, 1, (double[]){city->width / 2, city->height / 2, city->width / 2 - 300}))
            return;
    }
}

static void a_highway_that_an_edit_cuts_is_mended(void **state) {
    TestJob *earlier = road_run("\"seed\": 3, \"landscape\": \"plain\", " TOWN);
    City before = city_of(earlier->result);
    const int tries = 20;
    int mended = 0;
    uint64_t draws = 0;
    for (int i = 0; i < tries; i++) {
        double at[3] = {0, 0, 300};
        pick_spot(&before, EDGE_HIGHWAY, &draws, at);
        TestJob *job =
            road_run("%s, %s", reference_to(earlier), dot(i % 2 ? "water" : "blockades", at, 20 + 3 * i));
        City after = city_of(job->result);
        assert_between(to_roads(&after, EDGE_EXISTING, at), 20, 300);
        assert_between(share_among(named_edges(earlier, is_beyond, at), named_edges(job, NULL, NULL)), 1, 1);
        // A highway that stayed cut would have opened a cell.
        mended += after.cell_outlines.count >= before.cell_outlines.count;
        if (i < 2)
            road_assert_same_on_a_card(job);
        test_job_free(job);
    }
    print_message("%d of %d highways were mended\n", mended, tries);
    assert_between(mended, 0.9 * tries, tries);
    test_job_free(earlier);
}

static const char *square_map(const char *name, const double *at) {
    static char map[256];
    snprintf(map, sizeof map, "\"%s\"%s", name,
             square_site((double[]){at[0], at[1], 20}) + strlen("\"site\""));
    return map;
}

static void a_small_change_stays_small(void **state) {
    const char *city = "\"seed\": 1, \"landscape\": \"river\", \"world_width\": 3500, \"buildings\": true";
    TestJob *plain = road_run("%s", city);
    City before = city_of(plain->result);
    const int tries = 20;
    int stayed = 0;
    uint64_t draws = 0;
    for (int i = 0; i < tries; i++) {
        double at[3] = {0, 0, 500};
        do
            pick_spot(&before, 0, &draws, at);
        while (to_roads(&before, EDGE_HIGHWAY, at) < 60);
        TestJob *job = road_run("%s, %s", city,
                                i % 4 < 2 ? dot(i % 2 ? "water" : "blockades", at, 20)
                                          : square_map(i % 2 ? "water_bodies_map" : "blockades_map", at));
        City after = city_of(job->result);
        assert_between(to_roads(&after, 0, at), 20, 300);
        assert_memory_equal(result_data(job->result, "elevation"), result_data(plain->result, "elevation"),
                            array_bytes(result_find(plain->result, "elevation")));
        double edges = share_among(named_edges(plain, is_beyond, at), named_edges(job, NULL, NULL));
        double buildings = share_among(buildings_of(plain, is_beyond, at), buildings_of(job, NULL, NULL));
        stayed += edges >= 0.9 && buildings >= 0.9;
        test_job_free(job);
    }
    print_message("%d of %d changes stayed small\n", stayed, tries);
    assert_between(stayed, 0.8 * tries, tries);
    test_job_free(plain);
}

static void strokes_cover_what_they_should_in_order(void **state) {
    const double from[] = {300, 400}, to[] = {1500, 1300}, hole[] = {900, 850};
    TestJob *job = road_run(
        "\"world_width\": 2000, \"elevation_map\": {\"polygons\": []}, \"edits\": ["
        "{\"map\": \"water\", \"value\": 1, \"radius\": 120, \"points\": [[300, 400], [1500, 1300]]},"
        "{\"map\": \"water\", \"value\": 0, \"radius\": 70, \"points\": [[900, 850]]}]");
    City city = city_of(job->result);
    for (uint64_t i = 0; i < 4000; i++) {
        double point[] = {2000 * random_unit(1, i), 2000 * random_unit(2, i)};
        double inside =
            fmin(120 - to_segment(from, to, point), hypot(point[0] - hole[0], point[1] - hole[1]) - 70);
        if (fabs(inside) > 5)
            assert_int_equal(road_segment_is_on(&city, MAP_WATER, point, point), inside > 0);
    }
    road_assert_same_on_a_card(job);
    test_job_free(job);
}

static void people_painted_in_the_country_get_a_town_that_is_joined(void **state) {
    const char *country =
        "\"seed\": 10, \"world_width\": 7000, \"urban_share\": 0.2, \"landscape\": \"coast\"";
    const double at[] = {1800, 1600, 450};
    TestJob *plain = road_run("%s", country), *job = road_run("%s, %s", country, dot("population", at, 500));
    Things before = named_edges(plain, is_within, at), after = named_edges(job, is_within, at);
    assert_true(after.count > before.count + 80);
    free(before.hashes);
    free(after.hashes);
    assert_int_equal(road_figure(job, "places"), road_figure(plain, "places") + 1);
    assert_int_equal(road_figure(job, "components"), road_figure(plain, "components"));
    assert_between(share_among(named_edges(plain, is_beyond, (double[]){at[0], at[1], 1500}),
                               named_edges(job, NULL, NULL)),
                   0.9, 1);
    road_assert_same_on_a_card(job);
    test_job_free(job);
    test_job_free(plain);
}

static void people_painted_far_from_an_earlier_jobs_roads_get_a_lane(void **state) {
    TestJob *earlier =
        road_run("\"world_width\": 3000, \"spawn_points\": [[500, 500]], \"urban_share\": 0.05,"
                 " \"max_highway_derivation\": 6, \"elevation_map\": {\"polygons\": []}");
    const double at[] = {2300, 2300};
    City before = city_of(earlier->result);
    assert_between(to_roads(&before, 0, at), 1000, 3000);
    TestJob *job = road_run("%s, %s", reference_to(earlier), dot("population", at, 200));
    City after = city_of(job->result);
    assert_between(to_roads(&after, 0, at), 0, 30);
    assert_between(new_length(&after), 2500, 20000);
    assert_int_equal(road_figure(job, "components"), 1);
    test_job_free(job);
    test_job_free(earlier);
}

static void a_village_painted_in_a_wood_is_built(void **state) {
    const double spots[][3] = {{558, 1344, 250}, {2687, 537, 250}, {1917, 2966, 250}};
    for (size_t i = 0; i < COUNT_OF(spots); i++) {
        TestJob *job = road_run("\"seed\": 2, \"world_width\": 4000, \"landscape\": \"plain\", "
                                "\"urban_share\": 0.05, \"buildings\": true, %s",
                                dot("population", spots[i], 200));
        Things houses = buildings_of(job, is_within, spots[i]);
        assert_between((double)houses.count, 20, 1000);
        free(houses.hashes);
        test_job_free(job);
    }
}

static void an_edit_beyond_the_site_founds_nothing_and_is_named(void **state) {
    TestJob *earlier =
        road_run("\"seed\": 2, \"world_width\": 4000, \"landscape\": \"plain\", \"urban_share\": 0.05");
    const double site[] = {2700, 2300, 200}, beyond[] = {2654, 1214};
    for (int is_beyond_site = 0; is_beyond_site < 2; is_beyond_site++) {
        TestJob *job = road_run("%s, %s, %s", reference_to(earlier), square_site(site),
                                dot("population", is_beyond_site ? beyond : site, 150));
        assert_int_equal(test_warned(job, "edits_outside_site"), is_beyond_site);
        assert_true(!is_beyond_site || road_figure(job, "places") == road_figure(earlier, "places"));
        test_job_free(job);
    }
    test_job_free(earlier);
}

static void a_site_alone_gets_a_town_of_its_own(void **state) {
    for (int seed = 0; seed < 8; seed++) {
        const double site[] = {1500 + 300 * seed, 3500 - 250 * seed, seed % 2 ? 200 : 600};
        TestJob *job = road_run("\"seed\": %d, \"landscape\": \"plain\", \"buildings\": true, %s", seed,
                                square_site(site));
        City city = city_of(job->result);
        assert_new_roads_are_within(&city, site);
        assert_between(new_length(&city), 2 * site[2], 1e5);
        Things inside = buildings_of(job, is_within, site);
        assert_int_equal(inside.count, city.buildings.count);
        free(inside.hashes);
        if (seed == 0)
            road_assert_same_on_a_card(job);
        test_job_free(job);
    }
}

static void a_site_that_no_road_reaches_is_named(void **state) {
    TestJob *earlier = road_run("\"seed\": 10, \"landscape\": \"coast\"");
    TestJob *job =
        road_run("%s, %s", reference_to(earlier), square_site((double[]){4500, 4600, 200})); // at sea
    assert_true(test_warned(job, "no_streets"));
    test_job_free(job);
    test_job_free(earlier);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_tangle_becomes_a_planar_graph_that_keeps_its_lines),
        cmocka_unit_test(new_roads_keep_slivers_apart),
        cmocka_unit_test(streets_grow_from_a_road_drawn_through_empty_country),
        cmocka_unit_test(a_regrown_district_leaves_the_rest_as_it_was),
        cmocka_unit_test(an_earlier_job_alone_is_the_same_city),
        cmocka_unit_test(an_earlier_jobs_highways_get_streets),
        cmocka_unit_test(a_highway_that_an_edit_cuts_is_mended),
        cmocka_unit_test(a_small_change_stays_small),
        cmocka_unit_test(strokes_cover_what_they_should_in_order),
        cmocka_unit_test(people_painted_in_the_country_get_a_town_that_is_joined),
        cmocka_unit_test(people_painted_far_from_an_earlier_jobs_roads_get_a_lane),
        cmocka_unit_test(a_village_painted_in_a_wood_is_built),
        cmocka_unit_test(an_edit_beyond_the_site_founds_nothing_and_is_named),
        cmocka_unit_test(a_site_alone_gets_a_town_of_its_own),
        cmocka_unit_test(a_site_that_no_road_reaches_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
