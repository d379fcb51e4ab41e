#include "kernels/road/tidy.h"

#define HILL_STUB 3.3 // times as long a stub is pruned on a hillside, where a road goes far to get anywhere
#define CORNER_COSINE 0.927F     // of 22 degrees; a gentler turn is no corner
#define CORNER_PIECE_TURN 0.4    // radians that a curve turns with each piece, where it has the room
#define CORNER_LONGEST_CUT 60.0F // metres from the corner to each end of its curve

KERNEL(road_detach_nodes, TidyArgs) {
    Node *node = &a->graph.nodes[i];
    *node = node_at(node->at, node->z, node->marks - node->marks % NODE_STRANDED);
    NodeHalves none = {ROAD_NONE, 0};
    a->halves[i] = none;
}

KERNEL(road_attach_halves, TidyArgs) {
    const Edge *edges = a->graph.edges;
    if (edges[i / 2].flags & EDGE_PRUNED)
        return;
    uint32_t id = half_tail(edges, i);
    Node *node = &a->graph.nodes[id];
    atomic_add_u32(&node->degree, 1);
    atomic_or_u32(&node->bearings, bearing_bit(spot_to(half_start(edges, i), half_end(edges, i))));
    atomic_or_u32(&node->marks, node_marks_from(edges[i / 2].flags));
    atomic_min_u32(&a->halves[id].least, i);
    atomic_max_u32(&a->halves[id].greatest, i);
}

// The half-edge by which a stub goes on, or ROAD_NONE where it ends.
KERNEL_FN uint32_t stub_next(const TidyArgs *a, uint32_t half) {
    uint32_t id = half_tail(a->graph.edges, half ^ 1);
    const Node *node = &a->graph.nodes[id];
    if (node->degree != 2 || !(node->marks & NODE_STRANDED))
        return ROAD_NONE;
    return a->halves[id].least == (half ^ 1) ? a->halves[id].greatest : a->halves[id].least;
}

// Each stub is walked from its dead end, and only the flags of its own edges are written. So the walks cannot
// affect each other.
KERNEL(road_prune_stubs, TidyArgs) {
    const Node *nodes = a->graph.nodes;
    Edge *edges = a->graph.edges;
    if (nodes[i].degree != 1 || !(nodes[i].marks & NODE_STRANDED))
        return;
    double length = 0, longest = a->longest_stub;
    if (ground_is_steep(&a->ground, spot_metres(nodes[i].at), a->rules.max_grade))
        longest *= HILL_STUB;
    uint32_t first = a->halves[i].least, last = first;
    for (uint32_t half = first; half != ROAD_NONE && length <= longest; half = stub_next(a, half)) {
        // A stub in empty land serves nobody, however long it is.
        if (ground_density(&a->ground, spot_metres(half_end(edges, half))) > 0)
            length += spot_distance(edges[half / 2].a, edges[half / 2].b);
        last = half;
    }
    if (length > longest || (a->keeps_arms && nodes[half_tail(edges, last ^ 1)].marks & NODE_CENTRE))
        return;
    for (uint32_t half = first; half != ROAD_NONE; half = stub_next(a, half))
        edges[half / 2].flags |= EDGE_PRUNED;
}

// One of a corner's two edges, seen from the corner.
typedef struct {
    Vec direction;
    float length, grade;
} Leg;

KERNEL_FN Leg leg_of(const TidyArgs *a, const Node *corner, uint32_t half) {
    const Node *end = &a->graph.nodes[half_tail(a->graph.edges, half ^ 1)];
    Vec span = spot_to(corner->at, end->at);
    Leg leg = {vec_unit(span, span), vec_length(span), 0};
    leg.grade = 0.01F * (float)(end->z - corner->z) / leg.length;
    return leg;
}

// Whether what is left of the leg stays under the steepest grade, even after both its ends are rounded to
// centimetres.
KERNEL_FN bool leg_can_be_cut(const Rules *rules, Leg leg) {
    return leg.grade == 0 || 1.01F * fabsf(leg.grade) + 0.02F / rules->min_length < rules->max_grade;
}

// A parabola that touches both legs `cut` metres from the corner. Returns false if a piece of it cannot be
// built.
KERNEL_FN bool draw_curve(const TidyArgs *a, const Node *corner, const Leg *legs, float cut, int pieces,
                          Curve *curve) {
    for (int point = 0; point <= pieces; point++) {
        float share = (float)point / (float)pieces;
        float first = cut * (1 - share) * (1 - share), second = cut * share * share;
        curve->points[point] =
            spot_move(corner->at, vec_step(vec_scale(legs[0].direction, first), legs[1].direction, second));
        curve->heights[point] =
            corner->z + math_round(100 * (legs[0].grade * first + legs[1].grade * second));
        if (point == 0)
            continue;
        Spot from = curve->points[point - 1], to = curve->points[point];
        double length = spot_distance(from, to),
               rise = 0.01 * (curve->heights[point] - curve->heights[point - 1]);
        if (length < a->rules.min_length || fabs(rise) >= a->rules.max_grade * length ||
            !ground_is_clear(&a->ground, from, to, a->ground.margin))
            return false;
    }
    return true;
}

// Whether another road comes near the triangle in which the curve lies. If none does, no other curve does
// either, since each lies in a triangle of its own edges.
KERNEL_FN bool curve_is_crowded(const TidyArgs *a, uint32_t id, const Leg *legs, float cut) {
    Spot corner = a->graph.nodes[id].at;
    Vec one = vec_scale(legs[0].direction, cut), other = vec_scale(legs[1].direction, cut);
    float clearance = a->rules.min_length / 2, side = vec_cross(one, other);
    GridSearch search;
    grid_search_begin(&search, &a->grid, box_around(corner, corner, cut + clearance));
    while (grid_search_next(&search, &a->grid, a->graph.edges)) {
        if (search.edge.from == id || search.edge.to == id || search.edge.flags & EDGE_PRUNED)
            continue;
        // No edge crosses a leg, so one that enters the triangle ends in it.
        for (int end = 0; end < 2; end++) {
            Vec point = spot_to(corner, end ? search.edge.b : search.edge.a);
            float along_one = vec_cross(point, other) / side, along_other = vec_cross(one, point) / side;
            if ((along_one > 0 && along_other > 0 && along_one + along_other < 1) ||
                segment_is_within(one, other, point, clearance))
                return true;
        }
    }
    return false;
}

KERNEL_HEAVY(road_plan_curves, TidyArgs) {
    const Node *node = &a->graph.nodes[i];
    a->pieces[i] = 0;
    if (node->degree != 2 || node->marks & (NODE_CENTRE | NODE_AT_BRIDGE | NODE_EXISTING) ||
        (bool)(node->marks & NODE_ON_HIGHWAY) != a->rounds_highways)
        return;
    Leg legs[] = {leg_of(a, node, a->halves[i].least), leg_of(a, node, a->halves[i].greatest)};
    // The halves' ids are not the same on every run, but their directions are.
    if (vec_precedes(legs[1].direction, legs[0].direction)) {
        NodeHalves swapped = {a->halves[i].greatest, a->halves[i].least};
        Leg first = legs[0];
        legs[0] = legs[1];
        legs[1] = first;
        a->halves[i] = swapped;
    }
    Vec turn = vec_in_frame(legs[1].direction, vec_scale(legs[0].direction, -1));
    // Both ends of a leg may be cut, and an edge must be left between them.
    float cut =
        MIN((MIN(legs[0].length, legs[1].length) - rules_short_step(&a->rules)) / 2, CORNER_LONGEST_CUT);
    if (turn.x > CORNER_COSINE || cut <= 0 || !leg_can_be_cut(&a->rules, legs[0]) ||
        !leg_can_be_cut(&a->rules, legs[1]) || curve_is_crowded(a, i, legs, cut))
        return;
    int pieces = MIN((int)(math_atan2(fabsf(turn.y), turn.x) / CORNER_PIECE_TURN) + 1, CORNER_MOST_PIECES);
    while (pieces > 0 && !draw_curve(a, node, legs, cut, pieces, &a->curves[i]))
        pieces--;
    a->pieces[i] = (uint32_t)pieces;
}

// Moves the tail of a half-edge to another node. The curve at its other end writes only the other fields.
KERNEL_FN void move_tail(const TidyArgs *a, uint32_t half, uint32_t node) {
    Edge *edge = &a->graph.edges[half / 2];
    *(half & 1 ? &edge->to : &edge->from) = node;
    *(half & 1 ? &edge->b : &edge->a) = a->graph.nodes[node].at;
}

// The corner's own node becomes the curve's first.
KERNEL(road_build_curves, TidyArgs) {
    uint32_t before = a->pieces[i], pieces = a->pieces[i + 1] - before, last = i;
    if (pieces == 0)
        return;
    const Curve *curve = &a->curves[i];
    const Edge *leg = &a->graph.edges[a->halves[i].least / 2];
    a->graph.nodes[i].at = curve->points[0];
    a->graph.nodes[i].z = curve->heights[0];
    for (uint32_t piece = 0; piece < pieces; piece++) {
        uint32_t node = a->graph.node_count + before + piece;
        Edge edge = {curve->points[piece], curve->points[piece + 1], last, node, leg->flags, {leg->town}};
        a->graph.nodes[node] = node_at(edge.b, curve->heights[piece + 1], 0);
        a->graph.edges[a->graph.edge_count + before + piece] = edge;
        last = node;
    }
    move_tail(a, a->halves[i].least, i);
    move_tail(a, a->halves[i].greatest, last);
}
