#include "kernels/road/survey.h"

#include "kernels/math/random.h"

KERNEL_FN bool leaves_a_bend(const uint32_t *next, uint32_t half) {
    uint32_t beside = half_beside(next, half);
    return beside != half && half_beside(next, beside) == half;
}

// Several half-edges leave a node. So that it counts once, only the least of them counts it.
KERNEL_FN void tally_node(const uint32_t *next, uint32_t half, StreetTally *tally) {
    uint32_t degree = 1;
    for (uint32_t other = half_beside(next, half); other != half; other = half_beside(next, other), degree++)
        if (other < half)
            return;
    atomic_add_u64(&tally->junctions, 1);
    atomic_add_u64(&tally->segment_ends, degree);
    if (degree == 1 || degree == 4)
        atomic_add_u64(degree == 1 ? &tally->dead_ends : &tally->four_ways, 1);
}

KERNEL_FN void tally_angle(const SurveyArgs *a, uint32_t half, StreetTally *tally) {
    const Edge *edges = a->graph.edges;
    uint32_t beside = half_beside(a->faces.next, half);
    if (beside == half)
        return;
    Spot from = half_start(edges, half);
    Vec one = spot_to(from, half_end(edges, half)), other = spot_to(from, half_end(edges, beside));
    double cosine = vec_dot(one, other) / (vec_length(one) * vec_length(other));
    atomic_max_u64(&tally->sharpest, (uint64_t)(MAX(1 + cosine, 1e-9) * 1e9));
}

KERNEL(road_tally_streets, SurveyArgs) {
    const Edge *edges = a->graph.edges;
    const uint32_t *next = a->faces.next;
    StreetTally *tally = &a->tallies[(KERNEL_ON_GPU ? i : i / KERNEL_GRAIN) % TALLY_COPIES];
    Spot start = half_start(edges, i);
    if (i % 2 == 0)
        atomic_add_u64(&tally->length,
                       2 * (uint64_t)math_round(100 * spot_distance(start, half_end(edges, i))));
    tally_angle(a, i, tally);
    if (leaves_a_bend(next, i))
        return;
    tally_node(next, i, tally);
    uint32_t last = i;
    while (leaves_a_bend(next, last ^ 1))
        last = next[last];
    Spot end = half_end(edges, last);
    if (spot_key(start) >= spot_key(end))
        return; // its other end counts it, or it is a loop
    atomic_add_u64(&tally->chord_length, 2 * (uint64_t)math_round(100 * spot_distance(start, end)));
    double bearing = math_atan2(end.y - start.y, end.x - start.x) / MATH_PI;
    atomic_add_u64(&tally->bearings[math_round(bearing * BEARING_BINS) % BEARING_BINS], 1);
}

KERNEL(road_export_nodes, SurveyArgs) {
    const Node *node = &a->graph.nodes[i];
    double *position = a->positions + 3 * (size_t)i;
    position[0] = node->at.x / 100.0;
    position[1] = node->at.y / 100.0;
    position[2] = node->z / 100.0;
}

KERNEL(road_export_edges, SurveyArgs) {
    const Edge *edge = &a->graph.edges[i];
    a->ends[2 * (size_t)i] = edge->from;
    a->ends[2 * (size_t)i + 1] = edge->to;
    a->flags[i] = (uint8_t)(edge->flags % (1 << EDGE_CLASS_SHIFT));
    a->classes[i] = (uint8_t)edge_class(edge->flags);
}

// A block that is far larger than its streets would make is country. Very small blocks are parks, and so are
// a few others, picked at random.
KERNEL(road_export_blocks, SurveyArgs) {
    double area = (double)a->faces.areas[i] * FACE_AREA_UNIT, usual = a->street_length * a->street_length;
    a->block_areas[i] = area;
    bool is_park = area < 0.09 * usual ||
                   (area < 6 * usual && random_unit(a->seed + 10, i) < 0.012 * (1 + area / usual));
    a->block_uses[i] = (uint8_t)(area > 14 * usual ? BLOCK_COUNTRY : is_park ? BLOCK_PARK : BLOCK_BUILT);
}
