// Takes the streets on the site out of an earlier job's graph. kernels/steer/fates.h says which, and plain C
// does the rest, which is a few searches.
#include "engine/road/steer/steering.h"

#include "engine/road/city.h"

typedef struct {
    RoadWork *work;
    const City *city;
    EdgeFate *fates;
    uint32_t *entries;       // for each node: the half-edge by which a search reached it, or a value below
    uint32_t *stack, *queue; // of half-edges
} Earlier;

#define UNREACHED ROAD_NONE
#define ROOT (ROAD_NONE - 1) // it is joined to where the search began

static EdgeFate *find_fates(RoadWork *work, const City *city) {
    Context *context = work->context;
    EdgeFate *fates = CONTEXT_NEW_HOST(context, EdgeFate, city->edge_count);
    uint64_t mark = context_mark(context);
    RoadFateArgs args = {work->rules, city_import(context, city, CITY_GRAPH | CITY_NEXT),
                         work->ground.maps[MAP_SITE], work->obstacles};
    args.is_by_block = CONTEXT_NEW_ZEROED(context, uint8_t, city->node_count);
    args.fates = CONTEXT_NEW(context, EdgeFate, city->edge_count);
    fates_find_blocked(context, city->edge_count, &args);
    fates_judge_edges(context, city->edge_count, &args);
    context_download(context, fates, args.fates, city->edge_count * sizeof *fates);
    context_release(context, mark);
    return fates;
}

static bool is_highway(const Earlier *earlier, uint32_t half) {
    return earlier->city->flags[half / 2] & EDGE_HIGHWAY;
}

static float share_at_tail(const Earlier *earlier, uint32_t half) {
    EdgeFate fate = earlier->fates[half / 2];
    return fate_is_whole(fate) ? 1 : half % 2 ? fate.tail : fate.head;
}

// Notes for each node the way to it that has the fewest lost streets. A cut highway will be mended, and costs
// nothing. The stack has the half-edges that cost nothing, and the queue the others.
static void search_from(Earlier *earlier, uint32_t start) {
    const City *city = earlier->city;
    size_t stacked = 0, first = 0, queued = 0;
    earlier->stack[stacked++] = start ^ 1;
    while (stacked > 0 || first < queued) {
        uint32_t entry = stacked > 0 ? earlier->stack[--stacked] : earlier->queue[first++];
        uint32_t node = city->ends[entry ^ 1], half = entry ^ 1;
        if (earlier->entries[node] != UNREACHED)
            continue;
        earlier->entries[node] = node == city->ends[start] ? ROOT : entry;
        do {
            EdgeFate fate = earlier->fates[half / 2];
            bool is_new = earlier->entries[city->ends[half ^ 1]] == UNREACHED;
            if (is_new && (fate_is_whole(fate) || is_highway(earlier, half)))
                earlier->stack[stacked++] = half;
            else if (is_new && !fate.is_blocked)
                earlier->queue[queued++] = half;
            half = half_beside(city->next, half);
        } while (half != (entry ^ 1));
    }
}

// New streets are not sure to reach all that the old ones led to. So a street stays if it is the way to
// something outside the site that would otherwise be cut off.
static void keep_ways_in(Earlier *earlier) {
    const City *city = earlier->city;
    uint32_t halves = 2 * (uint32_t)city->edge_count;
    memset(earlier->entries, 0xff, city->node_count * sizeof *earlier->entries);
    for (int of_highways = 1; of_highways >= 0; of_highways--)
        for (uint32_t half = 0; half < halves; half++)
            if (is_highway(earlier, half) == of_highways && share_at_tail(earlier, half) > 0 &&
                earlier->entries[city->ends[half]] == UNREACHED)
                search_from(earlier, half);
    for (uint32_t half = 0; half < halves; half++) {
        for (uint32_t node = city->ends[half];
             share_at_tail(earlier, half) > 0 && earlier->entries[node] < ROOT;) {
            uint32_t entry = earlier->entries[node];
            if (!is_highway(earlier, entry))
                earlier->fates[entry / 2] = (EdgeFate){1, 0, false};
            earlier->entries[node] = ROOT;
            node = city->ends[entry];
        }
    }
}

static Node node_along(const City *city, uint32_t half, double share, uint32_t marks) {
    const double *from = city_tail(city, half), *to = city_tail(city, half ^ 1);
    int32_t place[3];
    for (int axis = 0; axis < 3; axis++)
        place[axis] = math_round(100 * math_mix(from[axis], to[axis], share));
    return node_at(spot(place[0], place[1]), place[2], marks);
}

static bool is_cut_highway(const Earlier *earlier, uint32_t half) {
    return is_highway(earlier, half) && !fate_is_whole(earlier->fates[half / 2]);
}

// Whether any of a highway stays at the node that this half-edge leaves.
static bool highway_stays_at(const Earlier *earlier, uint32_t start) {
    uint32_t half = start;
    do {
        if (is_highway(earlier, half) && share_at_tail(earlier, half) > 0)
            return true;
        half = half_beside(earlier->city->next, half);
    } while (half != start);
    return false;
}

// A gap is the cut highways that meet where nothing of them stays. Lists the ends of one, and marks its
// edges.
static void follow_gap(Earlier *earlier, uint32_t edge, uint8_t *is_done) {
    RoadWork *work = earlier->work;
    size_t stacked = 0;
    earlier->stack[stacked++] = edge;
    is_done[edge] = 1;
    while (stacked > 0) {
        uint32_t own = earlier->stack[--stacked];
        for (uint32_t half = 2 * own; half <= 2 * own + 1; half++) {
            if (highway_stays_at(earlier, half)) {
                Spot at = node_along(earlier->city, half, share_at_tail(earlier, half), 0).at;
                work->cut_places[work->cut_count] = (Place){at, 1};
                work->cut_ends[work->cut_count++] = (CutEnd){edge, city_edge_class(earlier->city, own)};
                continue;
            }
            for (uint32_t other = half_beside(earlier->city->next, half); other != half;
                 other = half_beside(earlier->city->next, other)) {
                if (is_cut_highway(earlier, other) && !is_done[other / 2]) {
                    is_done[other / 2] = 1;
                    earlier->stack[stacked++] = other / 2;
                }
            }
        }
    }
}

static void list_cut_ends(Earlier *earlier) {
    RoadWork *work = earlier->work;
    uint32_t edges = (uint32_t)earlier->city->edge_count;
    size_t cut = 0;
    for (uint32_t edge = 0; edge < edges; edge++)
        cut += is_cut_highway(earlier, 2 * edge);
    work->cut_places = CONTEXT_NEW_HOST(work->context, Place, 2 * cut);
    work->cut_ends = CONTEXT_NEW_HOST(work->context, CutEnd, 2 * cut);
    uint8_t *is_done = context_alloc_host_filled(work->context, edges, 1, 0);
    if (!context_ok(work->context))
        return;
    for (uint32_t edge = 0; edge < edges; edge++)
        if (is_cut_highway(earlier, 2 * edge) && !is_done[edge])
            follow_gap(earlier, edge, is_done);
    context_free(work->context, is_done);
}

// Adds what stays of an edge at one end. It has nodes of its own, which welding joins to the others.
static void add_part(const Earlier *earlier, uint32_t half, Graph *graph) {
    const City *city = earlier->city;
    float share = share_at_tail(earlier, half);
    uint32_t edge = half / 2, flags = city->flags[edge] & (EDGE_STORED_FLAGS & ~EDGE_FILAMENT);
    for (uint32_t end = 0; end < 2; end++) {
        uint32_t node = city->ends[half ^ end];
        uint32_t marks = end == 1 && share < 1                       ? NODE_LOOSE
                         : city->junctions && !city->junctions[node] ? NODE_APART
                                                                     : 0;
        graph->nodes[graph->node_count++] = node_along(city, half, end * (double)share, marks);
    }
    uint32_t from = graph->node_count - 2, to = from + 1;
    flags = (flags ^ (half % 2 ? EDGE_BACKWARD : 0)) | EDGE_EXISTING |
            city_edge_class(city, edge) << EDGE_CLASS_SHIFT;
    flags |= spot_equal(graph->nodes[from].at, graph->nodes[to].at) ? EDGE_PRUNED : 0;
    graph->edges[graph->edge_count++] = (Edge){graph->nodes[from].at,
                                               graph->nodes[to].at,
                                               from,
                                               to,
                                               flags,
                                               .road = earlier->work->inputs->existing.edge_roads[edge]};
}

// A node that loses an edge is loose too. Welding gives that mark to whatever else is there.
static void add_parts(const Earlier *earlier, Graph *graph) {
    for (uint32_t half = 0; half < 2 * earlier->city->edge_count; half++) {
        float share = share_at_tail(earlier, half);
        if (share > 0 && (share < 1 || half % 2 == 0))
            add_part(earlier, half, graph);
    }
    for (uint32_t half = 0; half < 2 * earlier->city->edge_count; half++)
        if (share_at_tail(earlier, half) == 0)
            graph->nodes[graph->node_count++] = node_along(earlier->city, half, 0, NODE_LOOSE);
}

static Graph upload_parts(const Earlier *earlier) {
    Context *context = earlier->work->context;
    size_t most = earlier->city->edge_count;
    for (size_t edge = 0; edge < earlier->city->edge_count; edge++)
        most += !fate_is_whole(earlier->fates[edge]);
    Graph graph = {CONTEXT_NEW(context, Node, 2 * most), CONTEXT_NEW(context, Edge, most)};
    Graph own = {CONTEXT_NEW_HOST(context, Node, 2 * most), CONTEXT_NEW_HOST(context, Edge, most)};
    if (!context_ok(context))
        return (Graph){0};
    add_parts(earlier, &own);
    context_upload(context, graph.nodes, own.nodes, own.node_count * sizeof(Node));
    context_upload(context, graph.edges, own.edges, own.edge_count * sizeof(Edge));
    context_free(context, own.nodes);
    context_free(context, own.edges);
    return (Graph){graph.nodes, graph.edges, own.node_count, own.edge_count};
}

Graph road_keep_earlier_roads(RoadWork *work) {
    Context *context = work->context;
    const City *city = &work->inputs->existing.city;
    Earlier earlier = {work,
                       city,
                       find_fates(work, city),
                       CONTEXT_NEW_HOST(context, uint32_t, city->node_count),
                       CONTEXT_NEW_HOST(context, uint32_t, city->edge_count + 1),
                       CONTEXT_NEW_HOST(context, uint32_t, city->edge_count)};
    if (!context_ok(context))
        return (Graph){0};
    keep_ways_in(&earlier);
    list_cut_ends(&earlier);
    Graph graph = upload_parts(&earlier);
    const void *blocks[] = {earlier.fates, earlier.entries, earlier.stack, earlier.queue};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        context_free(context, blocks[i]);
    return graph;
}
