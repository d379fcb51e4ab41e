#include "tests/unit/road/road_checks.h"

#include "tests/unit/two_memories.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>

double road_figure(const TestJob *job, const char *name) {
    const json_t *value = json_object_get(job->summary, name);
    assert_true(json_is_number(value));
    return json_number_value(value);
}

double road_param(const TestJob *job, const char *name) {
    const Param *param = params_find(job->request.type->params, name);
    const void *field = param_field(param, job->request.params);
    return param->kind == PARAM_INTEGER ? (double)*(const int64_t *)field : *(const double *)field;
}

size_t road_count_edges(const City *city, uint8_t mask, uint8_t flags) {
    size_t count = 0;
    for (size_t edge = 0; edge < city->edge_count; edge++)
        count += (city->flags[edge] & mask) == flags;
    return count;
}

static int64_t centimetres(double metres) {
    return llround(metres * 100);
}

static int64_t turn(const double *a, const double *b, const double *c) {
    return centimetres(b[0] - a[0]) * centimetres(c[1] - a[1]) -
           centimetres(b[1] - a[1]) * centimetres(c[0] - a[0]);
}

static bool lies_on(const double *a, const double *b, const double *point) {
    return turn(a, b, point) == 0 &&
           (point[0] - a[0]) * (point[0] - b[0]) + (point[1] - a[1]) * (point[1] - b[1]) <= 0;
}

static void check_pair(const City *city, uint32_t one, uint32_t other) {
    const double *a = city_tail(city, 2 * one), *b = city_tail(city, 2 * one + 1);
    const double *c = city_tail(city, 2 * other), *d = city_tail(city, 2 * other + 1);
    int shared = (a == c) + (a == d) + (b == c) + (b == d);
    assert_true(shared < 2);
    if (shared == 0) {
        assert_false((turn(a, b, c) > 0) != (turn(a, b, d) > 0) &&
                     (turn(c, d, a) > 0) != (turn(c, d, b) > 0));
        assert_false(lies_on(a, b, c) || lies_on(a, b, d) || lies_on(c, d, a) || lies_on(c, d, b));
        return;
    }
    if (city->flags[one] & city->flags[other] & EDGE_EXISTING) {
        assert_false((c != a && c != b && lies_on(a, b, c)) || (d != a && d != b && lies_on(a, b, d)));
        return;
    }
    const double *hub = a == c || a == d ? a : b, *first = hub == a ? b : a, *second = hub == c ? d : c;
    double angle =
        atan2(first[1] - hub[1], first[0] - hub[0]) - atan2(second[1] - hub[1], second[0] - hub[0]);
    assert_true(cos(angle) < cos(25 * MATH_DEGREE));
}

// Edges come in order of their southern ends, so each need only be tried against those that start below its
// top.
static void check_planar(const City *city) {
    for (uint32_t one = 0; one < city->edge_count; one++) {
        const double *low = city_tail(city, 2 * one), *high = city_tail(city, 2 * one + 1);
        assert_true(low[1] <= high[1] && (one == 0 || city_tail(city, 2 * one - 2)[1] <= low[1]));
        double west = fmin(low[0], high[0]), east = fmax(low[0], high[0]);
        for (uint32_t other = one + 1; other < city->edge_count && city_tail(city, 2 * other)[1] <= high[1];
             other++) {
            double from = city_tail(city, 2 * other)[0], to = city_tail(city, 2 * other + 1)[0];
            if (MAX(from, to) >= west && MIN(from, to) <= east)
                check_pair(city, one, other);
        }
    }
}

static bool meets_box(const double *from, const double *to, const double low[2], const double high[2]) {
    double enters = 0, leaves = 1;
    for (int axis = 0; axis < 2; axis++) {
        double span = to[axis] - from[axis];
        if (span == 0 && (from[axis] < low[axis] || from[axis] > high[axis]))
            return false;
        if (span != 0) {
            double one = (low[axis] - from[axis]) / span, other = (high[axis] - from[axis]) / span;
            enters = fmax(enters, fmin(one, other));
            leaves = fmin(leaves, fmax(one, other));
        }
    }
    return enters <= leaves;
}

bool road_segment_is_on(const City *city, MapKind kind, const double *from, const double *to) {
    const Raster *map = &city->ground.maps[kind];
    if (!map->pixels)
        return false;
    double across = city->width / map->width, up = city->height / map->height;
    int last_row = (int)fmin(fmax(from[1], to[1]) / up, map->height - 1);
    int last_column = (int)fmin(fmax(from[0], to[0]) / across, map->width - 1);
    for (int row = (int)(fmin(from[1], to[1]) / up); row <= last_row; row++)
        for (int column = (int)(fmin(from[0], to[0]) / across); column <= last_column; column++)
            if (((const uint8_t *)map->pixels)[(map->height - 1 - row) * map->width + column] >= 128 &&
                meets_box(from, to, (double[]){column * across, row * up},
                          (double[]){(column + 1) * across, (row + 1) * up}))
                return true;
    return false;
}

static void check_edge(const TestJob *job, const City *city, uint32_t edge) {
    const double *from = city_tail(city, 2 * edge), *to = city_tail(city, 2 * edge + 1);
    double length = hypot(to[0] - from[0], to[1] - from[1]);
    bool is_bridge = city->flags[edge] & EDGE_BRIDGE;
    if (city->flags[edge] & EDGE_EXISTING)
        return;
    assert_true(length >= road_param(job, "min_road_length") - 1e-4);
    assert_true(fabs(to[2] - from[2]) <= road_param(job, "max_grade") * length);
    assert_false(road_segment_is_on(city, MAP_BLOCKADES, from, to));
    assert_int_equal(road_segment_is_on(city, MAP_WATER, from, to), is_bridge);
    if (is_bridge) {
        assert_true(city->flags[edge] & EDGE_HIGHWAY && length <= road_param(job, "max_bridge_length"));
        assert_false(road_segment_is_on(city, MAP_WATER, from, from) ||
                     road_segment_is_on(city, MAP_WATER, to, to));
    }
}

// A spanning forest. An edge outside it closes a cycle, and every tree edge on that cycle is marked.
typedef struct {
    uint32_t *parent, *parent_edge, *depth, *root;
    bool *on_cycle;
    size_t components, edges;
} Forest;

static Forest span(const City *city, uint8_t needs) {
    size_t nodes = city->node_count, halves = 2 * city->edge_count;
    uint32_t *memory = calloc(6 * nodes + halves + 1, sizeof *memory);
    Forest forest = {memory,
                     memory + nodes,
                     memory + 2 * nodes,
                     memory + 3 * nodes,
                     calloc(city->edge_count + 1, sizeof(bool)),
                     0,
                     0};
    uint32_t *queue = memory + 4 * nodes, *first = memory + 5 * nodes, *next = memory + 6 * nodes;
    for (uint32_t half = 0; half < halves; half++) {
        if ((city->flags[half / 2] & needs) != needs)
            continue;
        next[half] = first[city->ends[half]];
        first[city->ends[half]] = half + 1;
        forest.edges += half % 2;
    }
    for (uint32_t root = 0; root < nodes; root++) {
        size_t count = forest.depth[root] == 0;
        forest.components += count;
        queue[0] = root;
        for (size_t done = 0; done < count; done++) {
            uint32_t node = queue[done];
            forest.root[node] = root;
            forest.depth[node] += node == root;
            for (uint32_t link = first[node]; link; link = next[link - 1]) {
                uint32_t other = city->ends[(link - 1) ^ 1];
                if (forest.depth[other])
                    continue;
                forest.depth[other] = forest.depth[node] + 1;
                forest.parent[other] = node;
                forest.parent_edge[other] = (link - 1) / 2 + 1;
                queue[count++] = other;
            }
        }
    }
    return forest;
}

static void forest_free(Forest *forest) {
    free(forest->parent);
    free(forest->on_cycle);
}

static void check_filaments(const City *city, Forest *forest) {
    for (uint32_t edge = 0; edge < city->edge_count; edge++) {
        uint32_t a = city->ends[2 * edge], b = city->ends[2 * edge + 1];
        if (forest->parent_edge[a] == edge + 1 || forest->parent_edge[b] == edge + 1)
            continue;
        forest->on_cycle[edge] = true;
        while (a != b) {
            uint32_t *deeper = forest->depth[a] > forest->depth[b] ? &a : &b;
            forest->on_cycle[forest->parent_edge[*deeper] - 1] = true;
            *deeper = forest->parent[*deeper];
        }
    }
    for (uint32_t edge = 0; edge < city->edge_count; edge++)
        assert_int_equal(!(city->flags[edge] & EDGE_FILAMENT), forest->on_cycle[edge]);
}

double road_largest_component_share(const City *city) {
    Forest forest = span(city, 0);
    uint32_t *sizes = calloc(city->node_count + 1, sizeof *sizes), largest = 0;
    for (size_t node = 0; node < city->node_count; node++) {
        uint32_t size = ++sizes[forest.root[node]];
        largest = MAX(largest, size);
    }
    free(sizes);
    forest_free(&forest);
    return largest / (double)city->node_count;
}

// Also checks that no node comes twice.
static double ring_area(const City *city, uint32_t ring, uint32_t *last_seen) {
    const uint32_t *nodes = city->ring_nodes + city->ring_starts[ring];
    uint32_t size = city->ring_starts[ring + 1] - city->ring_starts[ring];
    int64_t twice = 0;
    for (uint32_t i = 0; i < size; i++) {
        assert_int_not_equal(last_seen[nodes[i]], ring + 1);
        last_seen[nodes[i]] = ring + 1;
        twice += turn(city->positions, city->positions + 3 * nodes[i],
                      city->positions + 3 * nodes[(i + 1) % size]);
    }
    assert_true(twice > 0);
    return (double)twice / 20000;
}

static void check_blocks(const City *city) {
    uint32_t *last_seen = calloc(city->node_count + 1, sizeof *last_seen);
    double total = 0;
    for (size_t block = 0; block < city->block_count; block++) {
        double area = ring_area(city, city->block_starts[block], last_seen);
        for (uint32_t hole = city->block_starts[block] + 1; hole < city->block_starts[block + 1]; hole++)
            area -= ring_area(city, hole, last_seen);
        assert_true(area > 0 && fabs(area - city->block_areas[block]) < 1e-3);
        total += area;
    }
    assert_true(total <= city->width * city->height + 1);
    free(last_seen);
}

void road_check(const TestJob *job) {
    City city = city_of(job->result);
    assert_true(city.edge_count <= road_param(job, "max_edges"));
    for (const double *node = city.positions; node < city.positions + 3 * city.node_count; node += 3)
        assert_true(node[0] >= 0 && node[1] >= 0 && node[0] <= city.width && node[1] <= city.height);
    for (uint32_t edge = 0; edge < city.edge_count; edge++)
        check_edge(job, &city, edge);
    check_planar(&city);
    check_blocks(&city);

    Forest all = span(&city, 0), highways = span(&city, EDGE_HIGHWAY);
    assert_int_equal(road_figure(job, "components"), all.components);
    assert_int_equal(city.block_count, all.edges + all.components - city.node_count);
    assert_int_equal(city.cell_outlines.count, highways.edges + highways.components - city.node_count);
    check_filaments(&city, &all);
    forest_free(&all);
    forest_free(&highways);
}

TestJob *road_run(const char *format, ...) {
    char params[16384];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(params, sizeof params, format, arguments);
    va_end(arguments);
    if (getenv("SPRAWL_TEST_VERBOSE"))
        puts(params);
    TestJob *job = test_run(1, "{\"type\": \"road\", \"params\": {%s}}", params);
    road_check(job);
    return job;
}

void road_assert_same_on_a_card(const TestJob *job) {
    Context loading, context;
    context_open(&loading, backend_cpu(), 1);
    const void *loaded = job->request.type->load(&loading, job->request.params);
    const Backend *card = two_memories_open(&context, 3), *host = context.backend;
    context_switch_backend(&context, card);
    Result result = {0};
    job->request.type->run(&context, job->request.params, loaded, &result);
    assert_true(context_ok(&context));
    assert_int_equal(result.count, job->result->count);
    for (const Array *array = result.arrays; array < result.arrays + result.count; array++) {
        const Array *wanted = result_find(job->result, array->name);
        assert_int_equal(array_bytes(array), array_bytes(wanted));
        assert_memory_equal(array->data, wanted->data, array_bytes(array));
    }
    context_close(&context);
    context_close(&loading);
    for (Array *array = result.arrays; array < result.arrays + result.count; array++)
        host->release((void *)array->data, array_bytes(array));
}

const char *road_scene(const char *name) {
    static char params[2048];
    char folder[64];
    snprintf(folder, sizeof folder, "scenes/%s", name);
    const char *path = test_shared(folder);
    snprintf(params, sizeof params,
             "\"world_width\": %d, \"population_density_map\": {\"path\": \"%s/population.png\"},"
             " \"water_bodies_map\": {\"path\": \"%s/water.png\"}, \"blockades_map\": {\"path\": "
             "\"%s/blockades.png\"}",
             strcmp(name, "monaco") == 0 ? 2560 : 10240, path, path, path);
    return params;
}

const char *road_map(int width, int height, uint8_t (*shade)(double x, double y)) {
    static char references[8][128];
    static size_t made;
    size_t size = (size_t)width * height + 4096;
    uint8_t *pixels = malloc(size), *file = malloc(size);
    for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++)
            pixels[row * width + column] = shade((column + 0.5) / width, 1 - (row + 0.5) / height);
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_GRAY};
    assert_true(png_image_write_to_memory(&image, file, &size, 0, pixels, 0, NULL));
    char *reference = references[made++ % 8];
    snprintf(reference, sizeof references[0], "{\"path\": \"%s\"}", test_file(file, size));
    free(pixels);
    free(file);
    return reference;
}

bool road_polygon_holds(const double *corners, size_t count, const double *point) {
    bool holds = false;
    for (size_t i = 0; i < count; i++) {
        const double *a = corners + 2 * i, *b = corners + 2 * ((i + 1) % count);
        if ((a[1] > point[1]) != (b[1] > point[1]))
            holds ^= point[0] < a[0] + (b[0] - a[0]) * (point[1] - a[1]) / (b[1] - a[1]);
    }
    return holds;
}
