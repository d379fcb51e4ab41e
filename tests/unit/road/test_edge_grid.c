// The index of edges, against a look at every edge.
#include "engine/road/grow/stages.h"
#include "kernels/math/random.h"
#include "tests/unit/support.h"

enum {
    WORLD = 100000, // centimetres to a side
    LONGEST = 30000,
    EDGES = 400,
    SEARCHES = 200,
};

// Half of the places lie on round numbers, and so on the borders of cells and of the world.
static Spot place_near(Spot middle, int32_t reach, uint64_t seed) {
    int32_t step = random_unit(seed, 0) < 0.5 ? 1 : WORLD / 16;
    int32_t x = middle.x + (int32_t)(reach * (2 * random_unit(seed, 1) - 1));
    int32_t y = middle.y + (int32_t)(reach * (2 * random_unit(seed, 2) - 1));
    return spot(CLAMP(x / step * step, 0, WORLD), CLAMP(y / step * step, 0, WORLD));
}

static Edge random_edge(uint64_t seed) {
    Spot a = place_near(spot(WORLD / 2, WORLD / 2), WORLD * 6 / 10, random_hash(seed, 0));
    return (Edge){.a = a, .b = place_near(a, LONGEST, random_hash(seed, 1))};
}

static bool boxes_meet(Box one, Box other) {
    return one.west <= other.east && other.west <= one.east && one.south <= other.north &&
           other.south <= one.north;
}

// A squad's threads do not meet during a search, so here they take turns.
static void assert_found_once(const EdgeGrid *grid, const Edge *edges, Box box, uint32_t squad_size) {
    int times[EDGES] = {0};
    for (uint32_t rank = 0; rank < squad_size; rank++) {
        GridSearch search;
        grid_search_share(&search, grid, box, (Squad){rank, squad_size});
        while (grid_search_next(&search, grid, edges))
            times[search.id]++;
    }
    for (int id = 0; id < EDGES; id++)
        assert_int_equal(times[id], boxes_meet(box, box_around(edges[id].a, edges[id].b, 0)));
}

static void search_grid_of(int32_t side) {
    Edge edges[EDGES];
    for (int id = 0; id < EDGES; id++)
        edges[id] = random_edge((uint64_t)id);
    Context context;
    context_open(&context, backend_cpu(), 1);
    GridShape shape = {side, side, ((uint64_t)side << 32) / WORLD};
    EdgeGrid grid = road_index_graph(&context, (Graph){NULL, edges, 0, EDGES}, shape, 1);
    for (int id = 0; id < EDGES; id += 2)
        edges[id].b = spot_between(edges[id].a, edges[id].b); // as a split leaves it
    for (int search = 0; search < SEARCHES; search++) {
        Edge corners = random_edge((uint64_t)EDGES + search);
        for (uint32_t size = 1; size <= KERNEL_WARP; size *= 2)
            assert_found_once(&grid, edges, box_around(corners.a, corners.b, (float)(search % 3)), size);
    }
    context_close(&context);
}

static void a_search_finds_each_edge_once_even_after_a_split(void **state) {
    for (int32_t side = 1; side <= 17; side++)
        search_grid_of(side);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_search_finds_each_edge_once_even_after_a_split),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
