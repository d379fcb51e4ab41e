// Estimates of memory against what the arena really held, for every example and a seeded spread of requests.
#include "tests/unit/support.h"

#include "api/formats/picture_formats.h"
#include "kernels/math/math.h"
#include "kernels/math/random.h"

#include <stdio.h>
#include <stdlib.h>

#define MOST_EXCESS 3.0
#define MOST_SHORTFALL 2.0
#define MOST_SHARE_TOO_LOW 0.1
#define FIXED_ALLOWANCE ((double)(3 << 20))

typedef struct {
    uint64_t draws;
    int jobs, too_low;
} Series;

static double draw_unit(Series *series) {
    return random_unit(14, series->draws++);
}

// As likely in one decade as in another.
static int draw_size(Series *series, double least, double most) {
    return (int)(least * pow(most / least, draw_unit(series)));
}

#define DRAW_ONE_OF(series, list) (list)[random_hash(15, (series)->draws++) % COUNT_OF(list)]

static void judge(Series *series, const char *type, const char *params) {
    TestJob *job = test_run(1, "{\"type\": \"%s\", \"params\": %s}", type, params);
    Estimate estimate = job->request.type->estimate(job->request.params);
    double claimed = (double)(estimate.host_bytes + estimate.work_bytes);
    double peak = (double)(job->run.loading.host_peak + job->run.computing.host_peak), result = 0;
    for (int i = 0; i < job->result->count; i++)
        result += (double)array_bytes(&job->result->arrays[i]);
    if (claimed > MOST_EXCESS * peak + FIXED_ALLOWANCE || claimed < peak / MOST_SHORTFALL)
        fail_msg("%s %.200s claims %.0f bytes and takes %.0f", type, params, claimed, peak);
    if ((double)estimate.result_bytes + FIXED_ALLOWANCE < result / MOST_SHORTFALL)
        fail_msg("%s %.200s expects %zu bytes of result and has %.0f", type, params, estimate.result_bytes,
                 result);
    assert_true(estimate.cpu_ms > 0 && estimate.gpu_ms > 0);
    series->jobs++;
    series->too_low += claimed < peak;
    test_job_free(job);
}

static void assert_seldom_too_low(const Series *series) {
    if (series->too_low > ceil(MOST_SHARE_TOO_LOW * series->jobs))
        fail_msg("%d of %d estimates are too low", series->too_low, series->jobs);
}

// The path of a grey PNG of smooth hills with some noise on them.
static const char *draw_image(Series *series, int side) {
    Context context;
    context_open(&context, backend_cpu(), 1);
    Picture picture = {side, side, CONTEXT_NEW(&context, uint8_t, 4 * (size_t)side * side)};
    double noise = 60 * draw_unit(series);
    for (size_t i = 0; i < (size_t)side * side; i++) {
        size_t row = i / side, column = i % side;
        double hills = sin(9.0 * (double)row / side) * sin(7.0 * (double)column / side);
        memset(picture.pixels + 4 * i, (int)(97 + 97 * hills + noise * random_unit(series->draws, i)), 3);
        picture.pixels[4 * i + 3] = 255;
    }
    SinkMemory png = {0};
    Sink sink;
    sink_open(&sink, &context, sink_to_memory, &png);
    png_write_picture(&sink, &picture);
    sink_flush(&sink);
    const char *path = test_file(png.bytes, png.size);
    free(png.bytes);
    context_close(&context);
    return path;
}

static void examples(void **state) {
    Series series = {0};
    for (const JobType *const *type = job_types; *type; type++)
        for (const Example *example = (*type)->examples; example->title; example++)
            judge(&series, (*type)->name, example->params);
    assert_int_equal(series.too_low, 0);
}

static void cities(void **state) {
    static const char *const patterns[] = {"mixed", "natural", "raster", "radial"};
    static const char *const extras[] = {
        "\"buildings\": false",          "\"buildings\": true",    "\"max_street_derivation\": 0",
        "\"max_edges\": 2000",           "\"highway_length\": 20", "\"highway_branching_distance\": 200",
        "\"max_highway_derivation\": 8", "\"world_height\": 1500",
    };
    Series series = {0};
    char params[512];
    for (size_t i = 0; i < 3 * COUNT_OF(extras); i++) {
        int street = draw_size(&series, 10, 300), blocks = draw_size(&series, 30, 110);
        const char *pattern = DRAW_ONE_OF(&series, patterns);
        snprintf(params, sizeof params,
                 "{\"seed\": %zu, \"world_width\": %d, \"street_length\": %d, \"pattern\": \"%s\", %s}", i,
                 street * blocks, street, pattern, extras[i % COUNT_OF(extras)]);
        judge(&series, "road", params);
    }
    judge(&series, "road", "{\"world_width\": 4000, \"street_length\": 10, \"buildings\": true}");
    judge(&series, "road", "{\"world_width\": 500000, \"max_edges\": 1}");
    assert_seldom_too_low(&series);
}

static void cities_on_maps(void **state) {
    static const char *const maps[] = {"population_density_map", "elevation_map", "water_bodies_map"};
    Series series = {0};
    char params[512];
    for (size_t i = 0; i < 2 * COUNT_OF(maps); i++) {
        const char *path = draw_image(&series, draw_size(&series, 100, 1500));
        snprintf(params, sizeof params, "{\"world_width\": %d, \"%s\": {\"path\": \"%s\"}}",
                 draw_size(&series, 2000, 9000), maps[i % COUNT_OF(maps)], path);
        judge(&series, "road", params);
    }
    judge(&series, "road",
          "{\"world_width\": 15000, \"edits\": [{\"map\": \"water\", \"value\": 1, \"radius\": 50, "
          "\"points\": [[9, 9]]}]}");
    judge(&series, "road", "{\"blockades_map\": {\"polygons\": [[[0, 0], [900, 0], [0, 900]]]}}");
    assert_seldom_too_low(&series);
}

// The path of a grid of drawn streets over a square world.
static const char *draw_grid(int side, int lines) {
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    fputs("{\"lines\": [", file);
    for (int line = 0; line < 2 * lines; line++) {
        fprintf(file, "%s{\"class\": \"residential\", \"points\": [", line ? "," : "");
        for (int step = 0; step < lines; step++) {
            int along = side * step / lines, across = side * (line / 2) / lines;
            fprintf(file, "%s[%d, %d]", step ? "," : "", line % 2 ? along : across,
                    line % 2 ? across : along);
        }
        fputs("]}", file);
    }
    fputs("]}", file);
    fclose(file);
    const char *path = test_file(text, size);
    free(text);
    return path;
}

// The path of a road job's result.
static const char *store_city(const char *params) {
    TestJob *job = test_run(1, "{\"type\": \"road\", \"params\": %s}", params);
    Context context;
    context_open(&context, backend_cpu(), 1);
    SinkMemory stored = {0};
    Sink sink;
    sink_open(&sink, &context, sink_to_memory, &stored);
    safetensors_write(&sink, job->result, &job->run.label);
    sink_flush(&sink);
    const char *path = test_file(stored.bytes, stored.size);
    free(stored.bytes);
    context_close(&context);
    test_job_free(job);
    return path;
}

static void cities_on_existing_roads(void **state) {
    Series series = {0};
    char params[512];
    for (int lines = 60; lines <= 240; lines *= 2) {
        snprintf(params, sizeof params, "{\"world_width\": 4000, \"existing_roads\": {\"path\": \"%s\"}}",
                 draw_grid(4000, lines));
        judge(&series, "road", params);
    }
    for (int side = 4000; side <= 12000; side *= 3) {
        snprintf(params, sizeof params, "{\"world_width\": %d, \"urban_share\": 0.8, \"buildings\": true}",
                 side);
        const char *path = store_city(params);
        snprintf(params, sizeof params,
                 "{\"existing_roads\": {\"path\": \"%s\"}, \"buildings\": true, \"site\": {\"polygons\": "
                 "[[[2000, 2000], [2500, 2000], [2500, 2500]]]}}",
                 path);
        judge(&series, "road", params);
    }
    assert_seldom_too_low(&series);
}

static void corals(void **state) {
    static const char *const extras[] = {
        "\"form\": \"classic\"", "\"form\": \"fan\"",
        "\"form\": \"table\"",   "\"seeds\": 40",
        "\"seeds\": 900",        "\"drift\": [0.2, 0, 0]",
        "\"spawn_radius\": 9",   "\"seeds\": [[0, 0, 0], [4000, 0, 0], [0, -4000, 0], [0, 0, 4000]]",
        "\"form\": \"reef\"",    "\"form\": \"plate\", \"seeds\": 3",
        "\"form\": \"column\"",
    };
    Series series = {0};
    char params[512];
    for (size_t i = 0; i < 2 * COUNT_OF(extras); i++) {
        snprintf(params, sizeof params, "{\"seed\": %zu, \"particles\": %d, %s}", i,
                 draw_size(&series, 1000, 25000), extras[i % COUNT_OF(extras)]);
        judge(&series, "coral", params);
    }
    assert_seldom_too_low(&series);
}

static void drawn_points(void **state) {
    static const char *const distributions[] = {"uniform", "normal", "ball", "sphere", "line"};
    Series series = {0};
    char params[512];
    for (size_t i = 0; i < 4 * COUNT_OF(distributions); i++) {
        snprintf(params, sizeof params,
                 "{\"points\": {\"distribution\": \"%s\", \"count\": %d, \"dimensions\": %zu}}",
                 distributions[i % COUNT_OF(distributions)], draw_size(&series, 3000, 200000), 2 + i % 2);
        judge(&series, "hull", params);
        judge(&series, "closest_pair", params);
    }
    assert_seldom_too_low(&series);
}

static void points_in_files(void **state) {
    Series series = {0};
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        char *text, params[512];
        size_t size;
        FILE *table = open_memstream(&text, &size);
        for (int i = 0; i < 150000 * dimensions; i++)
            fprintf(table, "%.6f%c", draw_unit(&series), (i + 1) % dimensions ? ',' : '\n');
        fclose(table);
        snprintf(params, sizeof params, "{\"points\": {\"path\": \"%s\"}}", test_file(text, size));
        free(text);
        judge(&series, "hull", params);
        judge(&series, "closest_pair", params);
    }
    assert_int_equal(series.too_low, 0);
}

static void images(void **state) {
    Series series = {0};
    char params[512];
    for (int i = 0; i < 8; i++) {
        const char *path = draw_image(&series, draw_size(&series, 100, 500));
        snprintf(params, sizeof params, "{\"image\": {\"path\": \"%s\"}, \"scale\": %d, \"min_size\": %d}",
                 path, draw_size(&series, 1, 100), i % 2 ? 1 : 20);
        judge(&series, "segment", params);
    }
    assert_seldom_too_low(&series);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(examples),       cmocka_unit_test(cities),
        cmocka_unit_test(cities_on_maps), cmocka_unit_test(corals),
        cmocka_unit_test(drawn_points),   cmocka_unit_test(points_in_files),
        cmocka_unit_test(images),         cmocka_unit_test(cities_on_existing_roads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
