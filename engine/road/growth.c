// Runs the rounds of kernels/road/growth.h, and gives them more memory whenever they ask for it.
#include "engine/road/stages.h"

#include "kernels/primitives.h"

#define SORT_FROM_TIPS 3000
#define BATCH_MS 20.0 // rounds are launched in batches about this long, between looks at cancel

typedef struct {
    RoadWork *work;
    Context *context;
    GrowthArgs args;
    Counters counters; // as last read
    double index_cell; // metres
    uint32_t edge_capacity;
    double expected_edges; // when the stage ends
    const char *stage;
    double first_fraction, last_fraction; // of the whole job
} Growth;

static const uint32_t *tip_counts(const Growth *growth) {
    return growth->counters.tips[growth->counters.round % 3];
}

static uint32_t ready_tips(const Growth *growth) {
    return tip_counts(growth)[TIPS_READY];
}

static uint32_t live_tips(const Growth *growth) {
    return ready_tips(growth) + tip_counts(growth)[TIPS_WAITING];
}

static Graph graph_so_far(const Growth *growth) {
    return (Graph){growth->args.nodes, growth->args.edges, growth->counters.nodes, growth->counters.edges};
}

static void write_counters(Growth *growth) {
    context_upload(growth->context, growth->args.counters, &growth->counters, sizeof(Counters));
}

static void read_counters(Growth *growth) {
    context_download(growth->context, &growth->counters, growth->args.counters, sizeof(Counters));
}

static void clear_claims(Growth *growth) {
    Claims *claims = &growth->args.claims;
    context_fill(growth->context, claims->cells, 0xff,
                 (size_t)claims->columns * claims->rows * sizeof(uint64_t));
    context_fill(growth->context, claims->edges, 0xff, growth->edge_capacity * sizeof(uint64_t));
}

// The index's count of spills moves in with the other counters, so that one download reads them all.
static void build_index(Growth *growth, uint32_t spill_capacity) {
    Context *context = growth->context;
    GrowthArgs *args = &growth->args;
    road_free_index(context, &args->grid);
    args->grid = road_index_graph(context, graph_so_far(growth), args->ground.size, growth->index_cell,
                                  spill_capacity);
    context_download(context, &growth->counters.spills, args->grid.spill_count, sizeof(uint32_t));
    context_free(context, args->grid.spill_count);
    args->grid.spill_count = args->counters ? &args->counters->spills : NULL;
    write_counters(growth);
}

static void reserve_graph(Growth *growth, uint32_t nodes, uint32_t edges) {
    Context *context = growth->context;
    GrowthArgs *args = &growth->args;
    if (nodes > args->node_room) {
        args->node_room = nodes + nodes / 2;
        args->nodes =
            context_resize(context, args->nodes, growth->counters.nodes, args->node_room, sizeof(Node));
    }
    if (edges > growth->edge_capacity) {
        growth->edge_capacity = edges + edges / 2;
        args->edges =
            context_resize(context, args->edges, growth->counters.edges, growth->edge_capacity, sizeof(Edge));
        context_free(context, args->claims.edges);
        args->claims.edges = context_alloc_filled(context, growth->edge_capacity, sizeof(uint64_t), 0xff);
    }
}

static void reserve_tips(Growth *growth, uint32_t tips) {
    Context *context = growth->context;
    GrowthArgs *args = &growth->args;
    if (tips <= args->tip_room)
        return;
    args->tip_room = tips + tips / 2;
    for (uint32_t side = 0; side < 2; side++) {
        for (int list = 0; list < TIP_LISTS; list++) {
            Tip **held = &args->tips[side][list];
            size_t keep = side == growth->counters.round % 2 && *held ? tip_counts(growth)[list] : 0;
            *held = context_resize(context, *held, keep, args->tip_room, sizeof(Tip));
        }
    }
    context_free(context, args->proposals);
    args->proposals = CONTEXT_NEW(context, Proposal, args->tip_room / MAX_CHILDREN);
}

static void make_room(Growth *growth) {
    uint32_t tips = ready_tips(growth);
    reserve_graph(growth, growth->counters.nodes + 2 * tips, growth->counters.edges + 2 * tips);
    reserve_tips(growth, growth_most_tips(tip_counts(growth)));
    if (growth->counters.spills > growth->args.grid.spill_capacity)
        build_index(growth, 4 * growth->counters.spills);
}

static void launch_rounds(Growth *growth, uint32_t rounds, int phases, uint32_t edge_room) {
    GrowthArgs *args = &growth->args;
    uint32_t round = growth->counters.round;
    args->last_round = round + MIN(rounds, CLAIM_ROUNDS - round % CLAIM_ROUNDS);
    args->phases = phases;
    args->edge_room = edge_room;
    // A GPU is given a warp for each tip, and has the tips' offspring in mind too.
    size_t width =
        growth->context->backend->is_gpu ? 32 * (size_t)MAX(4 * live_tips(growth), 512) : live_tips(growth);
    road_grow(growth->context, MIN(width, UINT32_MAX), args);
    read_counters(growth);
    if (growth->counters.round > round && growth->counters.round % CLAIM_ROUNDS == 0)
        clear_claims(growth);
}

static bool winners_fit(Growth *growth, uint64_t rank_limit) {
    growth->args.rank_limit = rank_limit;
    growth->counters.tally = 0;
    write_counters(growth);
    road_tally_winners(growth->context, ready_tips(growth), &growth->args);
    read_counters(growth);
    return (int64_t)growth->counters.edges + growth->counters.tally <= growth->work->params->max_edges;
}

// Near `max_edges` the winners are counted before they build, and if they are too many only the lowest
// ranks do.
static void run_careful_round(Growth *growth) {
    launch_rounds(growth, 1, PHASE_PROPOSE, growth->edge_capacity);
    if (!winners_fit(growth, UINT64_MAX)) {
        uint64_t limit = 0;
        for (uint64_t bit = (uint64_t)1 << (RANK_BITS - 1); bit > 0; bit /= 2)
            limit |= winners_fit(growth, limit | bit) ? bit : 0;
        growth->args.rank_limit = limit;
        growth->work->is_full = true;
    }
    launch_rounds(growth, 1, PHASE_COMMIT, growth->edge_capacity);
}

// The list that the coming round will fill is empty yet, and takes the sorted tips.
static void sort_ready_tips(Growth *growth) {
    Context *context = growth->context;
    uint32_t count = ready_tips(growth), side = growth->counters.round % 2;
    Tip **now = &growth->args.tips[side][TIPS_READY], **next = &growth->args.tips[!side][TIPS_READY],
        *unsorted = *now;
    Spot size = growth->args.ground.size;
    uint64_t mark = context_mark(context),
             scale = ((uint64_t)1 << (32 + TIP_KEY_BITS)) / (uint64_t)MAX(size.x, size.y);
    TipSortArgs args = {unsorted, *next, CONTEXT_NEW(context, uint64_t, count), NULL, scale};
    args.order = CONTEXT_NEW(context, uint32_t, count);
    road_key_tips(context, count, &args);
    primitive_sort(context, args.keys, args.order, count, 2 * TIP_KEY_BITS);
    road_move_tips(context, count, &args);
    context_release(context, mark);
    *now = *next;
    *next = unsorted;
}

static bool report_progress(const Growth *growth) {
    double share = growth->counters.edges / (growth->counters.edges + 0.3 * growth->expected_edges + 1);
    return context_progress(growth->context, growth->stage,
                            math_mix(growth->first_fraction, growth->last_fraction, share));
}

// The size of a batch follows the clock, but what grows does not depend on it.
static void run_rounds(Growth *growth) {
    uint32_t max_edges = (uint32_t)growth->work->params->max_edges;
    bool is_gpu = growth->context->backend->is_gpu;
    uint32_t batch = is_gpu ? 32 : 1,
             most = is_gpu ? 256 : 4; // a CPU launch is cheap, and sizes its team anew
    while (live_tips(growth) > 0 && !growth->work->is_full && report_progress(growth)) {
        make_room(growth);
        if (growth->counters.edges + 2 * ready_tips(growth) > max_edges) {
            run_careful_round(growth);
            continue;
        }
        if (!is_gpu && ready_tips(growth) >= SORT_FROM_TIPS) {
            sort_ready_tips(growth);
            batch = 1;
        }
        double began = clock_ms();
        launch_rounds(growth, batch, PHASE_PROPOSE | PHASE_COMMIT, MIN(growth->edge_capacity, max_edges));
        batch = clock_ms() - began > BATCH_MS ? MAX(batch / 2, 1) : MIN(2 * batch, most);
    }
}

// Takes over the work's graph, with room for `tips` in a list and for the edges that are expected.
static void begin_growth(Growth *growth, RoadWork *work, double claim_cell, int list, uint32_t tips) {
    Context *context = growth->context = work->context;
    GrowthArgs *args = &growth->args;
    growth->work = work;
    growth->counters = (Counters){.nodes = work->graph.node_count, .edges = work->graph.edge_count};
    growth->counters.tips[0][list] = tips;
    args->rules = work->rules;
    args->ground = work->ground;
    args->towns = work->towns;
    args->nodes = work->graph.nodes;
    args->edges = work->graph.edges;
    args->rank_limit = UINT64_MAX;
    args->counters = CONTEXT_NEW(context, Counters, 1);
    GridShape shape = road_grid_shape(work->ground.size, claim_cell, ROAD_MAX_CLAIM_CELLS);
    args->claims = (Claims){.columns = shape.columns, .rows = shape.rows, .scale = shape.scale};
    args->claims.cells =
        context_alloc_filled(context, (size_t)shape.columns * shape.rows, sizeof(uint64_t), 0xff);
    uint32_t edges = (uint32_t)(growth->expected_edges / 2) + work->graph.edge_count + 2 * tips + 1024;
    reserve_graph(growth, edges, edges);
    reserve_tips(growth, MAX_CHILDREN * tips / 2 + edges / 8);
    build_index(growth, edges / 2);
}

static void end_growth(Growth *growth) {
    GrowthArgs *args = &growth->args;
    const void *blocks[] = {args->tips[0][0],   args->tips[0][1],   args->tips[1][0],
                            args->tips[1][1],   args->proposals,    args->counters,
                            args->claims.cells, args->claims.edges, args->served.pixels};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        context_free(growth->context, blocks[i]);
    road_free_index(growth->context, &args->grid);
    growth->work->graph = road_sort_graph(growth->context, graph_so_far(growth), args->ground.size);
}

void road_grow_highways(RoadWork *work) {
    const Rules *rules = &work->rules;
    Growth growth = {
        .args = {.highways = true,
                 .max_generations = (uint32_t)work->params->max_highway_derivation,
                 .max_depth = (uint32_t)work->params->max_highway_branch_depth},
        .index_cell = MAX(0.4 * rules->branching_distance, rules->highway_length),
        .expected_edges = road_expected_edges(work->params) / 8,
        .stage = "highways",
        .first_fraction = 0.1,
        .last_fraction = 0.25,
    };
    begin_growth(&growth, work, MAX(0.6 * rules->highway_length, rules->min_length), TIPS_READY,
                 4 * work->town_count);
    GridShape shape =
        road_grid_shape(work->ground.size, rules->branching_distance / 4, ROAD_MAX_GROUND_PIXELS);
    const uint8_t *served = CONTEXT_NEW_ZEROED(work->context, uint8_t, (size_t)shape.columns * shape.rows);
    growth.args.served = raster_over(work->ground.size, served, shape.columns, shape.rows);
    road_plant_towns(work->context, work->town_count, &growth.args);
    growth.counters.nodes = work->town_count;
    write_counters(&growth);
    run_rounds(&growth);
    PruneArgs prune = {graph_so_far(&growth), 1.1F * rules->branching_distance};
    if (!work->is_full)
        road_prune_stubs(work->context, prune.graph.node_count, &prune);
    end_growth(&growth);
}

void road_grow_streets(RoadWork *work, const District *districts, Tip *seeds, uint32_t seed_count) {
    const Rules *rules = &work->rules;
    Growth growth = {
        .args = {.max_generations = (uint32_t)work->params->max_street_derivation,
                 .max_depth = (uint32_t)work->params->max_street_branch_depth,
                 .districts = districts},
        .index_cell = 1.3 * rules->street_length,
        .expected_edges = road_expected_edges(work->params),
        .stage = "streets",
        .first_fraction = 0.3,
        .last_fraction = 0.85,
    };
    begin_growth(&growth, work, MAX(0.33 * rules->street_length, rules->min_length), TIPS_WAITING,
                 seed_count);
    context_copy(work->context, growth.args.tips[0][TIPS_WAITING], seeds, seed_count * sizeof(Tip));
    context_free(work->context, seeds);
    run_rounds(&growth);
    end_growth(&growth);
}
