// Runs the rounds of kernels/road/growth.h, and gives them more memory whenever they ask for it.
#include "engine/road/grow/growth.h"

#include "kernels/road/tip_sort.h"
#include "kernels/runtime/primitives.h"
#include "kernels/runtime/progress.h"

enum {
    SORT_FROM_TIPS = 3000, // with fewer, the world fits a CPU's caches whatever their order
    WARPS_PER_TIP = 4,
    LEAST_WARPS = 512,
    SPARE_ROOM = 3,    // an array that must grow gets one part in so many to spare
    LEAST_ROOM = 1024, // for new edges
    // Rounds in one launch. A launch on the CPU is cheap, and each one sizes its team to the tips again.
    FIRST_GPU_BATCH = 32,
    MOST_GPU_BATCH = 256,
    MOST_CPU_BATCH = 4,
};

static const uint32_t *tip_counts(const RoadGrowth *growth) {
    return growth->counters.tips[growth->counters.round % TIP_COUNT_SETS];
}

static uint32_t ready_tips(const RoadGrowth *growth) {
    return tip_counts(growth)[TIPS_READY];
}

static uint32_t live_tips(const RoadGrowth *growth) {
    return ready_tips(growth) + tip_counts(growth)[TIPS_WAITING];
}

static Graph graph_so_far(const RoadGrowth *growth) {
    return (Graph){growth->args.nodes, growth->args.edges, growth->counters.nodes, growth->counters.edges};
}

static void write_counters(RoadGrowth *growth) {
    context_upload(growth->context, growth->args.counters, &growth->counters, sizeof(Counters));
}

static void read_counters(RoadGrowth *growth) {
    context_download(growth->context, &growth->counters, growth->args.counters, sizeof(Counters));
}

static void clear_claims(RoadGrowth *growth) {
    Claims *claims = &growth->args.claims;
    context_fill(growth->context, claims->cells, 0xff,
                 (size_t)claims->columns * claims->rows * sizeof(uint64_t));
    context_fill(growth->context, claims->edges, 0xff, growth->edge_capacity * sizeof(uint64_t));
}

// Builds the grid of edges anew. Its count of spills is then kept among the other counters, so that one
// download reads them all.
static void build_index(RoadGrowth *growth, uint32_t spill_capacity) {
    Context *context = growth->context;
    GrowthArgs *args = &growth->args;
    road_free_index(context, &args->grid);
    args->grid = road_index_graph(context, graph_so_far(growth),
                                  road_index_shape(growth->work->params, growth->kind), spill_capacity);
    context_download(context, &growth->counters.spills, args->grid.spill_count, sizeof(uint32_t));
    context_free(context, args->grid.spill_count);
    args->grid.spill_count = args->counters ? &args->counters->spills : NULL;
    write_counters(growth);
}

static void reserve_graph(RoadGrowth *growth, uint32_t nodes, uint32_t edges) {
    Context *context = growth->context;
    GrowthArgs *args = &growth->args;
    if (nodes > args->node_room) {
        args->node_room = nodes + nodes / SPARE_ROOM;
        args->nodes =
            context_resize(context, args->nodes, growth->counters.nodes, args->node_room, sizeof(Node));
    }
    if (edges > growth->edge_capacity) {
        growth->edge_capacity = edges + edges / SPARE_ROOM;
        args->edges =
            context_resize(context, args->edges, growth->counters.edges, growth->edge_capacity, sizeof(Edge));
        context_free(context, args->claims.edges);
        args->claims.edges = context_alloc_filled(context, growth->edge_capacity, sizeof(uint64_t), 0xff);
    }
}

static void reserve_tips(RoadGrowth *growth, uint32_t tips) {
    Context *context = growth->context;
    GrowthArgs *args = &growth->args;
    if (tips <= args->tip_room)
        return;
    uint32_t round = growth->counters.round;
    context_free(context, args->proposals);
    context_free(context, args->tips[(round + 1) % 2]);
    GrowthArgs old = *args;
    args->tip_room = tips + tips / SPARE_ROOM;
    args->tips[round % 2] = CONTEXT_NEW(context, Tip, args->tip_room);
    for (int list = 0; list < TIP_LISTS && args->tips[round % 2]; list++) {
        uint32_t count = tip_counts(growth)[list];
        if (count > 0)
            context_copy(context, tips_of_round(args, round, list, 0, count),
                         tips_of_round(&old, round, list, 0, count), count * sizeof(Tip));
    }
    context_free(context, old.tips[round % 2]);
    args->tips[(round + 1) % 2] = CONTEXT_NEW(context, Tip, args->tip_room);
    args->proposals = CONTEXT_NEW(context, Proposal, args->tip_room / MAX_CHILDREN);
}

static void repair_index(RoadGrowth *growth) {
    if (growth->counters.spills > growth->args.grid.spill_capacity)
        build_index(growth, 4 * growth->counters.spills);
}

static void make_room(RoadGrowth *growth) {
    uint32_t added = MOST_ADDED_PER_TIP * ready_tips(growth);
    reserve_graph(growth, growth->counters.nodes + added, growth->counters.edges + added);
    reserve_tips(growth, growth_most_tips(tip_counts(growth)));
    repair_index(growth);
}

// On a GPU, launch four warps for each live tip, since tips multiply within a batch.
static size_t team_size_for(const RoadGrowth *growth) {
    if (!growth->context->backend->is_gpu)
        return live_tips(growth);
    size_t warps = MAX((size_t)WARPS_PER_TIP * live_tips(growth), LEAST_WARPS);
    return MIN(KERNEL_WARP * warps, UINT32_MAX);
}

static void launch_rounds(RoadGrowth *growth, uint32_t rounds, int phases, uint32_t edge_room) {
    GrowthArgs *args = &growth->args;
    uint32_t round = growth->counters.round;
    args->last_round = round + MIN(rounds, CLAIM_ROUNDS - round % CLAIM_ROUNDS);
    args->phases = phases;
    args->edge_room = edge_room;
    static void (*const kernels[])(Context *, size_t, const GrowthArgs *) = {
        [STAGE_ROUTES] = road_run_routes,
        [STAGE_HIGHWAYS] = road_run_highways,
        [STAGE_COLLECTORS] = road_run_collectors,
        [STAGE_STREETS] = road_run_streets,
    };
    kernels[args->stage](growth->context, team_size_for(growth), args);
    read_counters(growth);
    if (growth->counters.round > round && growth->counters.round % CLAIM_ROUNDS == 0)
        clear_claims(growth);
}

static bool winners_fit(RoadGrowth *growth, uint64_t rank_limit) {
    growth->args.rank_limit = rank_limit;
    growth->counters.edges_to_come = 0;
    write_counters(growth);
    road_tally_winners(growth->context, ready_tips(growth), &growth->args);
    read_counters(growth);
    return (int64_t)growth->counters.edges + growth->counters.edges_to_come <=
           growth->work->params->max_edges;
}

// The highest limit on ranks under which the winners stay within `max_edges`, found a bit at a time.
static uint64_t highest_fitting_rank(RoadGrowth *growth) {
    uint64_t limit = 0;
    for (uint64_t bit = (uint64_t)1 << (RANK_BITS - 1); bit > 0; bit /= 2)
        if (winners_fit(growth, limit | bit))
            limit |= bit;
    return limit;
}

// Near `max_edges` the winners are counted before they build. If they are too many, only those with the
// lowest ranks build.
static void run_careful_round(RoadGrowth *growth) {
    launch_rounds(growth, 1, PHASE_PROPOSE, growth->edge_capacity);
    if (!winners_fit(growth, UINT64_MAX)) {
        growth->args.rank_limit = highest_fitting_rank(growth);
        growth->work->is_full = true;
    }
    launch_rounds(growth, 1, PHASE_COMMIT, growth->edge_capacity);
}

// The other side is empty between rounds, so the tips are moved there and then back in order.
static void sort_ready_tips(RoadGrowth *growth) {
    Context *context = growth->context;
    uint32_t count = ready_tips(growth), side = growth->counters.round % 2;
    Tip *sorted = growth->args.tips[side], *unsorted = growth->args.tips[!side];
    context_copy(context, unsorted, sorted, count * sizeof(Tip));
    Spot size = growth->args.ground.size;
    uint64_t scale = ((uint64_t)1 << (32 + TIP_KEY_BITS)) / (uint64_t)MAX(size.x, size.y);

    uint64_t mark = context_mark(context);
    TipSortArgs args = {.tips = unsorted, .sorted = sorted, .scale = scale};
    args.keys = CONTEXT_NEW(context, uint64_t, count);
    args.order = CONTEXT_NEW(context, uint32_t, count);
    road_key_tips(context, count, &args);
    primitive_sort(context, args.keys, args.order, count, 2 * TIP_KEY_BITS);
    road_move_tips(context, count, &args);
    context_release(context, mark);
}

// The number of edges to come is only a guess, so the share nears 1 without ever reaching it.
static bool report_progress(const RoadGrowth *growth) {
    const double halfway = 0.3; // the share of the expected edges at which half is reported
    double grown = growth->counters.edges - growth->work->graph.edge_count;
    return road_report(growth->work, grown / (grown + halfway * growth->expected_edges + 1));
}

// The number of rounds in a launch follows the clock, but what grows does not depend on it.
void growth_run(RoadGrowth *growth) {
    read_counters(growth);
    uint32_t max_edges = (uint32_t)growth->work->params->max_edges;
    bool is_gpu = growth->context->backend->is_gpu;
    uint32_t batch = is_gpu ? FIRST_GPU_BATCH : 1;
    uint32_t most = is_gpu ? MOST_GPU_BATCH : MOST_CPU_BATCH;
    while (live_tips(growth) > 0 && !growth->work->is_full && report_progress(growth)) {
        make_room(growth);
        if (growth->counters.edges + MOST_ADDED_PER_TIP * ready_tips(growth) > max_edges) {
            run_careful_round(growth);
            continue;
        }
        if (!is_gpu && ready_tips(growth) >= SORT_FROM_TIPS) {
            sort_ready_tips(growth);
            batch = 1;
        }
        double began = clock_ms();
        launch_rounds(growth, batch, PHASE_PROPOSE | PHASE_COMMIT, MIN(growth->edge_capacity, max_edges));
        batch = progress_rounds_per_batch(batch, clock_ms() - began, most);
    }
    repair_index(growth);
}

void growth_begin(RoadGrowth *growth, RoadWork *work, uint32_t tips, uint32_t nodes) {
    Context *context = work->context;
    GrowthArgs *args = &growth->args;
    growth->context = context;
    growth->work = work;
    growth->counters = (Counters){.nodes = work->graph.node_count, .edges = work->graph.edge_count};
    args->rules = work->rules;
    args->ground = stage_builds_highways(args->stage) ? road_highway_ground(work) : work->ground;
    args->places = work->places;
    args->nodes = work->graph.nodes;
    args->edges = work->graph.edges;
    args->rank_limit = UINT64_MAX;
    args->counters = CONTEXT_NEW(context, Counters, 1);
    GridShape shape = road_claims_shape(work->params, growth->kind);
    args->claims = (Claims){.columns = shape.columns, .rows = shape.rows, .scale = shape.scale};
    args->claims.cells = context_alloc_filled(context, grid_shape_cells(shape), sizeof(uint64_t), 0xff);
    uint32_t coming = (uint32_t)(growth->expected_edges / 3) + LEAST_ROOM;
    uint32_t edges = work->graph.edge_count + coming;
    reserve_graph(growth, work->graph.node_count + coming + nodes, edges);
    reserve_tips(growth, tips + coming / 2);
    build_index(growth, edges / 2);
}

void growth_count_planted(RoadGrowth *growth, uint32_t tips, uint32_t nodes) {
    growth->counters.tips[0][TIPS_WAITING] += tips;
    growth->counters.nodes += nodes;
    write_counters(growth);
}

Graph growth_graph(RoadGrowth *growth, uint32_t more) {
    reserve_graph(growth, growth->counters.nodes + more, growth->counters.edges + more);
    return graph_so_far(growth);
}

void growth_end(RoadGrowth *growth) {
    GrowthArgs *args = &growth->args;
    const void *blocks[] = {args->tips[0],      args->tips[1],      args->proposals,    args->counters,
                            args->claims.cells, args->claims.edges, args->served.pixels};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        context_free(growth->context, blocks[i]);
    road_free_index(growth->context, &args->grid);
    growth->work->graph = road_sort_graph(growth->context, graph_so_far(growth), args->ground.size);
}
