#include "kernels/steer/weld.h"

#define FRAGILE_GAP 0.1F // metres; a new road moves an edge by under a centimetre each time that it splits it

KERNEL(weld_measure_crowding, WeldArgs) {
    if (a->grid.cells[i].count > GRID_SLOTS)
        atomic_max_u32(&a->counters->most_in_cell, a->grid.cells[i].count);
}

KERNEL_FN int64_t magnitude(int64_t value) {
    return value < 0 ? -value : value;
}

KERNEL_FN bool is_between_ends(const Edge *edge, Spot place) {
    Box box = box_around(edge->a, edge->b, 0);
    return place.x >= box.west && place.x <= box.east && place.y >= box.south && place.y <= box.north &&
           !spot_equal(place, edge->a) && !spot_equal(place, edge->b);
}

// Whether the edge runs through the inside of the square centimetre about a place that is not its end.
KERNEL_FN bool runs_through(const Edge *edge, Spot place) {
    return is_between_ends(edge, place) &&
           2 * magnitude(spot_turn(edge->a, edge->b, place)) <
               magnitude(edge->b.x - edge->a.x) + magnitude(edge->b.y - edge->a.y);
}

KERNEL_FN bool parts_ends(const Edge *edge, const Edge *other) {
    int64_t one = spot_turn(edge->a, edge->b, other->a), two = spot_turn(edge->a, edge->b, other->b);
    return (one < 0 && two > 0) || (one > 0 && two < 0);
}

// Both edges must get the same answer, so the caller gives the one with the lower id first.
KERNEL_FN Spot crossing_of(const Edge *first, const Edge *second) {
    double before = (double)spot_turn(second->a, second->b, first->a),
           after = (double)spot_turn(second->a, second->b, first->b);
    double share = before / (before - after);
    return spot(math_round(math_mix(first->a.x, first->b.x, share)),
                math_round(math_mix(first->a.y, first->b.y, share)));
}

KERNEL_FN void add_cut(const WeldArgs *a, uint32_t edge, Spot at, const Edge *other) {
    bool meets = a->graph.edges[edge].flags & other->flags & EDGE_AT_GRADE;
    uint64_t slot = atomic_add_u64(&a->counters->cuts, 1);
    Cut cut = {edge, at, meets ? 0U : (uint32_t)NODE_APART};
    if (slot < a->cut_room)
        a->cuts[slot] = cut;
}

KERNEL_FN bool nearly_touches(const Edge *edge, Spot place) {
    return !spot_equal(place, edge->a) && !spot_equal(place, edge->b) &&
           segment_is_within(spot_to(place, edge->a), spot_to(place, edge->b), vec(0, 0), FRAGILE_GAP);
}

KERNEL_HEAVY(weld_find_cuts, WeldArgs) {
    Edge own = a->graph.edges[i];
    a->is_fragile[i] = 0;
    if (own.flags & EDGE_PRUNED)
        return;
    GridSearch search;
    grid_search_begin(&search, &a->grid, box_around(own.a, own.b, FRAGILE_GAP));
    while (grid_search_next(&search, &a->grid, a->graph.edges)) {
        const Edge *other = &search.edge;
        if (search.id == i || other->flags & EDGE_PRUNED)
            continue;
        a->is_fragile[i] |= nearly_touches(&own, other->a) || nearly_touches(&own, other->b);
        bool at_start = runs_through(&own, other->a), at_end = runs_through(&own, other->b);
        if (at_start)
            add_cut(a, i, other->a, other);
        if (at_end)
            add_cut(a, i, other->b, other);
        // If either is cut at an end of the other, they may cross no longer.
        if (at_start || at_end || !parts_ends(&own, other) || !parts_ends(other, &own) ||
            runs_through(other, own.a) || runs_through(other, own.b))
            continue;
        Spot at = i < search.id ? crossing_of(&own, other) : crossing_of(other, &own);
        if (is_between_ends(&own, at))
            add_cut(a, i, at, other);
    }
}

KERNEL(weld_flag_fragile, WeldArgs) {
    a->graph.edges[i].flags |= a->is_fragile[i] ? EDGE_FRAGILE : 0;
}

// Equal keys mean equal cuts, so the order in which the cuts were found cannot reach the result.
KERNEL(weld_key_cuts, WeldArgs) {
    const int64_t most_aside = 3; // centimetres that a cut lies off its edge
    Cut cut = a->cuts[i];
    const Edge *edge = &a->graph.edges[cut.edge];
    int64_t width = magnitude(edge->b.x - edge->a.x), height = magnitude(edge->b.y - edge->a.y);
    int64_t x = magnitude(cut.at.x - edge->a.x), y = magnitude(cut.at.y - edge->a.y);
    int64_t along = width >= height ? x : y;
    int64_t aside = width >= height ? y - x * height / width : x - y * width / height;
    a->keys[i] = (uint64_t)cut.edge << CUT_EDGE_SHIFT | (uint64_t)along << 4 |
                 (uint64_t)(aside + most_aside) << 1 | (cut.marks != 0);
    a->order[i] = i;
}

KERNEL_FN Node node_on_edge(const Graph *graph, Cut cut) {
    const Edge *edge = &graph->edges[cut.edge];
    double share = spot_distance(edge->a, cut.at) / spot_distance(edge->a, edge->b);
    return node_at(cut.at, math_round(math_mix(graph->nodes[edge->from].z, graph->nodes[edge->to].z, share)),
                   cut.marks);
}

// Each cut adds the piece that follows it. The first of an edge also shortens the edge itself.
KERNEL(weld_make_cuts, WeldArgs) {
    Cut cut = a->cuts[a->order[i]];
    uint32_t node = a->graph.node_count + i;
    a->cut.nodes[node] = node_on_edge(&a->graph, cut);
    if (i == 0 || a->cuts[a->order[i - 1]].edge != cut.edge) {
        a->cut.edges[cut.edge].b = cut.at;
        a->cut.edges[cut.edge].to = node;
    }
    Edge piece = a->graph.edges[cut.edge];
    piece.a = cut.at;
    piece.from = node;
    if (i + 1 < a->cut_count && a->cuts[a->order[i + 1]].edge == cut.edge) {
        piece.b = a->cuts[a->order[i + 1]].at;
        piece.to = node + 1;
    }
    piece.flags |= spot_equal(piece.a, piece.b) ? EDGE_PRUNED : 0;
    a->cut.edges[a->graph.edge_count + i] = piece;
}

KERNEL(weld_key_nodes, WeldArgs) {
    a->keys[i] = spot_key(a->graph.nodes[i].at);
    a->order[i] = i;
}

// The sort is stable, so a node that was given leads those that cuts have made, and its height holds.
KERNEL(weld_merge_nodes, WeldArgs) {
    if (i > 0 && a->keys[i - 1] == a->keys[i])
        return;
    uint32_t leader = a->order[i];
    for (uint32_t same = i; same < a->graph.node_count && a->keys[same] == a->keys[i]; same++) {
        a->leaders[a->order[same]] = leader;
        a->graph.nodes[leader].marks |= a->graph.nodes[a->order[same]].marks;
    }
}

KERNEL(weld_follow_leaders, WeldArgs) {
    Edge *edge = &a->graph.edges[i];
    edge->from = a->leaders[edge->from];
    edge->to = a->leaders[edge->to];
    edge->flags |= edge->from == edge->to ? EDGE_PRUNED : 0;
}

// Of edges that lie on each other the one on the surface stays, then the greatest, and then the first.
KERNEL_FN uint32_t precedence(const Edge *edge) {
    return (edge->flags & EDGE_TUNNEL ? 0 : CLASS_COUNT) + edge_class(edge->flags);
}

KERNEL(weld_drop_doubles, WeldArgs) {
    const Edge *edges = a->graph.edges;
    if (i > 0 && edges[i - 1].from == edges[i].from && edges[i - 1].to == edges[i].to)
        return;
    uint32_t best = i;
    for (uint32_t other = i + 1;
         other < a->graph.edge_count && edges[other].from == edges[i].from && edges[other].to == edges[i].to;
         other++) {
        bool is_better = precedence(&edges[other]) > precedence(&edges[best]);
        a->graph.edges[is_better ? best : other].flags |= EDGE_PRUNED;
        best = is_better ? other : best;
    }
}
