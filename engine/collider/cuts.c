// A cell's hull holds every chord between two points of its surface, so chords that stray outside the mesh
// show where that hull would. With each weighted by the square of its depth, the root of their sum goes as
// the volume that the hull would waste. The best plane is the one that leaves least of that on its two sides.
//
// Unlike the volumes of the two hulls, this needs no looking ahead: halving a ring saves no volume, but it
// severs most of the chords. And one pass over the chords scores all the planes of a direction.
//
// The chords' ends are samples of the surface, which can miss a sliver that a cut has left in a cell. So now
// and then the mesh is clipped exactly, and each cell's tips, its farthest points, join the samples.
#include "engine/collider/cuts.h"

#include "engine/collider/shards.h"
#include "kernels/runtime/primitives.h"

#define AREA_TOTAL 1073741824.0 // 2^30, which the triangles' shares add up to
#define ROUND_SHARE 0.25        // of the worst cell's waste, from which a cell is cut in the same round

enum {
    LEAST_SAMPLES = 1 << 17,
    SAMPLES_A_LEAF = 256,
    FEWEST_SAMPLES = 2, // of a cell that is cut
    ROUND_CELLS = 128,
};

typedef struct {
    Context *context;
    CutArgs args;
    CutTree tree;
    double *wastes;  // for each node; 0 unless it is a leaf that should be cut
    uint8_t *depths; // for each node
    double least_depth;
    uint32_t *cells; // in the back end's memory, for args.cells
    CutNode *nodes;  // the same for args.nodes
} Cutter;

static uint32_t samples_for(uint32_t most_leaves) {
    return MAX(LEAST_SAMPLES, SAMPLES_A_LEAF * most_leaves);
}

static void draw_samples(Context *context, CutArgs *args) {
    uint32_t triangles = args->mesh.triangle_count;
    size_t room = args->drawn_count + (size_t)CUT_TIPS * args->nowhere;
    args->samples = CONTEXT_NEW(context, SurfaceSample, room);
    args->owners = CONTEXT_NEW(context, uint64_t, room);
    args->order = CONTEXT_NEW(context, uint32_t, room);
    args->sample_count = args->drawn_count;
    uint64_t mark = context_mark(context);
    args->areas = CONTEXT_NEW(context, uint64_t, triangles);
    args->area_starts = CONTEXT_NEW(context, uint32_t, triangles);
    cut_measure_areas(context, triangles, args);
    args->area_share =
        AREA_TOTAL / ((double)primitive_reduce(context, args->areas, triangles, REDUCE_SUM) + 1);
    cut_share_areas(context, triangles, args);
    args->area_total = primitive_scan(context, args->area_starts, triangles);
    cut_draw_samples(context, args->sample_count, args);
    context_release(context, mark);
}

static void weigh_cells(Cutter *cutter, const uint32_t *cells, uint32_t count) {
    Context *context = cutter->context;
    CutArgs *args = &cutter->args;
    CellSurvey surveys[2 * ROUND_CELLS];
    context_upload(context, cutter->cells, cells, count * sizeof *cells);
    context_fill(context, args->surveys, 0, count * sizeof *surveys);
    cut_survey(context, (size_t)count * CUT_CHORDS, args);
    context_download(context, surveys, args->surveys, count * sizeof *surveys);
    // Two crumbs far apart waste no volume, but their hull is a needle. So each cell counts as a little
    // larger.
    double spare = 2.0 * args->drawn_count / (args->nowhere + 1);
    for (uint32_t i = 0; i < count; i++) {
        bool is_cut = sqrt(surveys[i].heaviest) > cutter->least_depth * FIELD_STEPS &&
                      surveys[i].samples >= FEWEST_SAMPLES && cutter->depths[cells[i]] < CUT_MAX_DEPTH;
        cutter->wastes[cells[i]] =
            is_cut ? (surveys[i].samples + spare) * sqrt((double)surveys[i].weight) : 0;
    }
}

// Sorts the samples into their cells, and finds the waste of the leaves from `first` on.
static void survey(Cutter *cutter, uint32_t first) {
    Context *context = cutter->context;
    CutArgs *args = &cutter->args;
    primitive_sort(context, args->owners, args->order, args->sample_count, bits_needed(args->nowhere) + 1);
    context_fill(context, args->spans, 0, 4 * sizeof(uint32_t) * (args->nowhere + 1));
    cut_find_spans(context, args->sample_count, args);
    uint32_t cells[2 * ROUND_CELLS], count = 0;
    for (uint32_t node = first; node < cutter->tree.node_count; node++) {
        cells[count] = node;
        count += cutter->tree.nodes[node].behind == 0;
        if (count == COUNT_OF(cells) || node + 1 == cutter->tree.node_count) {
            weigh_cells(cutter, cells, count);
            count = 0;
        }
    }
}

static void find_tips(Cutter *cutter) {
    Context *context = cutter->context;
    CutArgs *args = &cutter->args;
    uint32_t tips = CUT_TIPS * cutter->tree.node_count;
    uint64_t mark = context_mark(context);
    args->shards = shards_list(context, &args->mesh, args->nodes);
    args->tips = CONTEXT_NEW_ZEROED(context, uint64_t, tips);
    args->sample_count = args->drawn_count + tips;
    cut_find_tips(context, args->shards.count, args);
    cut_take_tips(context, args->sample_count, args);
    context_release(context, mark);
    survey(cutter, 0);
}

// Takes the worst cells off the list, and returns how many.
static uint32_t pick_cells(Cutter *cutter, uint32_t most, uint32_t *cells) {
    double least = 0;
    for (uint32_t count = 0; count < most; count++) {
        uint32_t worst = 0;
        for (uint32_t node = 1; node < cutter->tree.node_count; node++)
            worst = cutter->wastes[node] > cutter->wastes[worst] ? node : worst;
        if (cutter->wastes[worst] <= least)
            return count;
        least = count == 0 ? ROUND_SHARE * cutter->wastes[worst] : least;
        cutter->wastes[worst] = 0;
        cells[count] = worst;
    }
    return most;
}

static void find_planes(Cutter *cutter, const uint32_t *cells, uint32_t count, Plane *planes) {
    Context *context = cutter->context;
    CutArgs *args = &cutter->args;
    size_t chords = (size_t)count * CUT_CHORDS;
    uint64_t mark = context_mark(context);
    context_upload(context, cutter->cells, cells, count * sizeof *cells);
    args->chords = CONTEXT_NEW(context, Chord, chords);
    args->chord_places = CONTEXT_NEW_ZEROED(context, uint32_t, chords + 1);
    cut_draw_chords(context, chords, args);
    args->heavy_chords = CONTEXT_NEW(context, Chord, primitive_scan(context, args->chord_places, chords + 1));
    cut_keep_heavy_chords(context, chords, args);

    args->planes = CONTEXT_NEW(context, Plane, (size_t)count * CUT_DIRECTIONS);
    args->best = context_alloc_filled(context, (size_t)count * CUT_STAGES, sizeof(uint64_t), 0xff);
    args->chosen = CONTEXT_NEW(context, Plane, count);
    for (args->stage = 0; args->stage < CUT_STAGES; args->stage++)
        cut_try_directions(
            context, (size_t)count * (args->stage == 0 ? CUT_FIRST_DIRECTIONS : CUT_LATER_DIRECTIONS), args);
    cut_choose(context, count, args);
    context_download(context, planes, args->chosen, count * sizeof *planes);
    context_release(context, mark);
}

static void cut_cells(Cutter *cutter, const uint32_t *cells, uint32_t count) {
    Context *context = cutter->context;
    CutTree *tree = &cutter->tree;
    Plane planes[ROUND_CELLS];
    find_planes(cutter, cells, count, planes);
    uint32_t first = tree->node_count;
    for (uint32_t i = 0; i < count; i++) {
        if (point3_reach(planes[i].normal) == 0)
            continue;
        tree->nodes[cells[i]].plane = planes[i];
        tree->nodes[cells[i]].behind = tree->node_count;
        tree->leaf_count++;
        for (int side = 0; side < 2; side++) {
            cutter->depths[tree->node_count] = cutter->depths[cells[i]] + 1;
            tree->nodes[tree->node_count++] = (CutNode){.parent = cells[i]};
        }
    }
    CutArgs *args = &cutter->args;
    context_upload(context, cutter->nodes, tree->nodes, tree->node_count * sizeof(CutNode));
    cut_pass_down(context, args->sample_count, args);
    survey(cutter, first);
}

// Cuts until there are so many leaves, or none is worth it. Returns whether it has cut any.
static bool cut_up_to(Cutter *cutter, uint32_t leaves, uint32_t most_leaves) {
    CutTree *tree = &cutter->tree;
    uint32_t before = tree->leaf_count, cells[ROUND_CELLS], count;
    while (context_progress(cutter->context, "cuts", 0.2 + 0.4 * tree->leaf_count / most_leaves) &&
           (count = pick_cells(cutter, MIN(leaves - tree->leaf_count, ROUND_CELLS), cells)) > 0)
        cut_cells(cutter, cells, count);
    return tree->leaf_count > before;
}

static void grow_tree(Cutter *cutter, uint32_t most_leaves) {
    Context *context = cutter->context;
    size_t nodes = 2 * (size_t)most_leaves;
    cutter->wastes = CONTEXT_NEW_HOST(context, double, nodes);
    cutter->depths = CONTEXT_NEW_HOST(context, uint8_t, nodes);
    cutter->args.cells = cutter->cells = CONTEXT_NEW(context, uint32_t, (size_t)2 * ROUND_CELLS);
    cutter->args.nodes = cutter->nodes = CONTEXT_NEW_ZEROED(context, CutNode, nodes);
    cutter->args.spans = CONTEXT_NEW(context, uint32_t, 4 * nodes);
    cutter->args.nowhere = (uint32_t)nodes - 1;
    cutter->args.surveys = CONTEXT_NEW(context, CellSurvey, (size_t)2 * ROUND_CELLS);
    draw_samples(context, &cutter->args);
    if (!context_ok(context))
        return;
    cutter->depths[0] = 0;
    survey(cutter, 0);
    // The tips are found again whenever these shares of the leaves are used, or the cutting has come to rest.
    const double shares[] = {0.6, 0.88, 1, 1, 1, 1};
    for (size_t stint = 0; stint < COUNT_OF(shares) && cutter->tree.leaf_count < most_leaves; stint++) {
        if (stint > 0)
            find_tips(cutter);
        if (!cut_up_to(cutter, (uint32_t)(shares[stint] * most_leaves), most_leaves) && stint > 0)
            break;
    }
}

CutTree cuts_find(Context *context, const SolidMesh *mesh, const DistanceField *field, uint32_t most_leaves,
                  double depth) {
    Cutter cutter = {context,
                     {*mesh, *field, .drawn_count = samples_for(most_leaves)},
                     {CONTEXT_NEW_HOST(context, CutNode, 2 * (size_t)most_leaves), 1, 1},
                     .least_depth = depth};
    CutTree *tree = &cutter.tree;
    if (!tree->nodes)
        return (CutTree){0};
    tree->nodes[0] = (CutNode){0};
    uint64_t mark = context_mark(context);
    if (most_leaves > 1)
        grow_tree(&cutter, most_leaves);
    context_release(context, mark);
    return *tree;
}

// No round cuts more than half of the leaves that there will be.
size_t cuts_memory(size_t triangles, uint32_t most_leaves) {
    const size_t per_sample = sizeof(SurfaceSample) + 24, per_triangle = 12;
    size_t per_cell = CUT_CHORDS * (2 * sizeof(Chord) + sizeof(uint32_t)) + CUT_DIRECTIONS * sizeof(Plane);
    return (samples_for(most_leaves) + (size_t)2 * CUT_TIPS * most_leaves) * per_sample +
           MAX(triangles * per_triangle, MIN(most_leaves / 2, ROUND_CELLS) * per_cell);
}
