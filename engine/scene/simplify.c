#include "engine/scene/simplify.h"

#include "engine/scene/mesh_edit.h"
#include "kernels/scene/collapse.h"

#define COST_SAMPLES 8192     // edges whose costs set a round's limit
#define BIDDING_SHARE 0.15    // of the edges; more make fewer rounds, but take costly edges too soon
#define LEAST_BIDDING 0.005   // the same, in the last rounds
#define BIDDERS_FOR_WINNER 2  // about, when they are few
#define BYTES_FOR_TRIANGLE 68 // with its half of a vertex

static void find_twins_and_costs(Context *context, CollapseArgs *args) {
    size_t halves = 3 * (size_t)args->mesh.triangle_count, vertices = args->mesh.vertex_count;
    args->twins = CONTEXT_NEW(context, uint32_t, halves);
    args->quadrics = CONTEXT_NEW(context, Quadric, vertices);
    uint64_t mark = context_mark(context);
    args->first_leaving = context_alloc_filled(context, vertices, sizeof(uint32_t), 0xff);
    args->next_leaving = CONTEXT_NEW(context, uint32_t, halves);
    collapse_list_leaving(context, halves, args);
    collapse_find_twins(context, halves, args);
    collapse_sum_planes(context, vertices, args);
    context_release(context, mark);
    args->costs = CONTEXT_NEW(context, uint16_t, halves);
    collapse_price_edges(context, halves, args);
}

static void prepare_rounds(Context *context, CollapseArgs *args) {
    size_t halves = 3 * (size_t)args->mesh.triangle_count, vertices = args->mesh.vertex_count;
    args->verdicts = CONTEXT_NEW_ZEROED(context, uint16_t, halves);
    args->best_bids = CONTEXT_NEW_ZEROED(context, uint64_t, vertices);
    args->changed_in = CONTEXT_NEW_ZEROED(context, uint32_t, vertices);
    args->bidders = CONTEXT_NEW(context, uint32_t, halves / 2);
    args->has_won = CONTEXT_NEW(context, uint8_t, halves / 2);
    args->tally = CONTEXT_NEW_ZEROED(context, CollapseTally, 1);
}

// Reads and clears the tally: the last round's collapses, and a sample of the costs that it left.
static void take_tally(Context *context, CollapseArgs *args, uint32_t triangle_count, CollapseTally *tally) {
    args->sample_stride = 3 * triangle_count / 2 / COST_SAMPLES + 1;
    collapse_sample_costs(context, 3 * (size_t)args->mesh.triangle_count / args->sample_stride, args);
    context_download(context, tally, args->tally, sizeof *tally);
    context_fill(context, args->tally, 0, sizeof *tally);
}

// The cost up to which there are about so many edges.
static uint32_t cost_for_bidders(const CollapseTally *tally, uint32_t stride, double bidders) {
    uint32_t cost = 0;
    for (double cheaper = 0; cost < COLLAPSE_COSTS - 1; cost++) {
        cheaper += (double)tally->sampled[cost] * stride;
        if (cheaper >= bidders)
            break;
    }
    return cost;
}

// Bidders thin out toward the end, so that the last round does not go far past the goal.
static double bidders_wanted(uint32_t triangle_count, uint32_t most_triangles) {
    double edges = 1.5 * triangle_count, collapses = (triangle_count - most_triangles) / 2.0;
    return CLAMP(BIDDERS_FOR_WINNER * collapses, LEAST_BIDDING * edges, BIDDING_SHARE * edges);
}

// Returns whether any edge could be collapsed.
static bool play_round(Context *context, const CollapseArgs *args) {
    uint32_t bidders;
    collapse_bid(context, args->mesh.triangle_count, args);
    context_download(context, &bidders, &args->tally->bidders, sizeof bidders);
    collapse_judge(context, bidders, args);
    collapse_commit(context, bidders, args);
    return bidders > 0;
}

static void collapse_in_rounds(Context *context, CollapseArgs *args, uint32_t most_triangles) {
    uint32_t triangle_count = args->mesh.triangle_count;
    for (args->round = 1; args->round <= COLLAPSE_MOST_ROUNDS; args->round++) {
        CollapseTally tally;
        take_tally(context, args, triangle_count, &tally);
        triangle_count -= 2 * tally.collapses;
        if (triangle_count <= most_triangles || !context_ok(context))
            return;
        args->highest_cost =
            cost_for_bidders(&tally, args->sample_stride, bidders_wanted(triangle_count, most_triangles));
        if (!play_round(context, args) && args->highest_cost == COLLAPSE_COSTS - 1)
            return;
    }
}

void mesh_simplify(Context *context, Mesh *mesh, uint32_t most_triangles, float floor) {
    if (mesh->triangle_count <= most_triangles)
        return;
    CollapseArgs args = {*mesh, floor, .is_alive = context_alloc_filled(context, mesh->vertex_count, 1, 1)};
    uint64_t mark = context_mark(context);
    find_twins_and_costs(context, &args);
    prepare_rounds(context, &args);
    if (context_ok(context))
        collapse_in_rounds(context, &args, most_triangles);
    context_release(context, mark);
    mesh_keep_vertices(context, mesh, args.is_alive);
    context_free(context, args.is_alive);
}

size_t mesh_simplify_memory(size_t triangle_count) {
    return triangle_count * BYTES_FOR_TRIANGLE + sizeof(CollapseTally);
}
