#include "kernels/blocks/survey.h"

#define MOST_HEIGHT 1e7F // metres; a greater one is held to this, so that its centimetres fit 32 bits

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
    a->flags[i] = (uint8_t)(edge->flags & EDGE_STORED_FLAGS);
    a->classes[i] = (uint8_t)edge_class(edge->flags);
}

KERNEL(road_export_blocks, SurveyArgs) {
    a->block_areas[i] = (double)a->faces.areas[i] * FACE_AREA_UNIT;
}

KERNEL_WITH_GRAIN(road_find_height_range, SurveyArgs, KERNEL_GRAIN / HEIGHT_RUN) {
    const Raster *map = &a->ground.maps[MAP_ELEVATION];
    uint32_t first = i * HEIGHT_RUN, end = first + HEIGHT_RUN;
    float lowest = map->pixels ? MOST_HEIGHT : 0, highest = -lowest;
    for (uint32_t pixel = first; map->pixels && pixel < MIN(end, (uint32_t)(map->width * map->height));
         pixel++) {
        float height = raster_value(map, (int32_t)pixel, true);
        lowest = MIN(lowest, height);
        highest = MAX(highest, height);
    }
    int32_t low = math_floor(100.0 * MAX(lowest, -MOST_HEIGHT)),
            high = -math_floor(-100.0 * MIN(highest, MOST_HEIGHT));
    for (uint32_t node = first; node < MIN(end, a->graph.node_count); node++) {
        low = MIN(low, a->graph.nodes[node].z);
        high = MAX(high, a->graph.nodes[node].z);
    }
    atomic_min_i32(&a->height_range[0], low);
    atomic_max_i32(&a->height_range[1], high);
}
