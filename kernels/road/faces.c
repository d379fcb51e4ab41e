#include "kernels/road/faces.h"

#define SIGHTING_STEPS 64 // to a centimetre

KERNEL(road_count_fans, FaceArgs) {
    atomic_add_u32(&a->fan_starts[half_tail(a->graph.edges, i)], 1);
}

KERNEL(road_fill_fans, FaceArgs) {
    uint32_t node = half_tail(a->graph.edges, i);
    a->fans[a->fan_starts[node] + atomic_add_u32(&a->fan_filled[node], 1)] = i;
}

// Whether the clockwise turn from one half-edge to `one` is less than that to `other`. All three leave the
// same node. It is exact, since existing roads may part at any small angle.
KERNEL_FN bool turns_sooner(const Edge *edges, uint32_t from, uint32_t one, uint32_t other) {
    Spot hub = half_start(edges, from), behind = half_end(edges, from);
    bool one_is_right = spot_turn(hub, behind, half_end(edges, one)) <= 0,
         other_is_right = spot_turn(hub, behind, half_end(edges, other)) <= 0;
    return one_is_right != other_is_right ? one_is_right
                                          : spot_turn(hub, half_end(edges, one), half_end(edges, other)) < 0;
}

KERNEL_FN bool is_filament(const FaceArgs *a, uint32_t half) {
    return a->cycle[half] == a->cycle[half ^ 1];
}

KERNEL_FN bool may_go_on(const FaceArgs *a, uint32_t half, uint32_t out, bool in_ring) {
    return out != (half ^ 1) && (!in_ring || (a->cycle[out] == a->cycle[half] && !is_filament(a, out)));
}

// The half-edge that follows another. In a cycle it is the sharpest turn to the left. In a ring it is the
// sharpest turn to the right that stays on the same cycle. At a dead end it is the way back.
KERNEL_FN uint32_t way_on(const FaceArgs *a, uint32_t half, bool in_ring) {
    uint32_t back = half ^ 1, node = half_tail(a->graph.edges, back), best = back;
    for (uint32_t slot = a->fan_starts[node]; slot < a->fan_starts[node + 1]; slot++) {
        uint32_t out = a->fans[slot];
        if (may_go_on(a, half, out, in_ring) &&
            (best == back || turns_sooner(a->graph.edges, back, out, best) != in_ring))
            best = out;
    }
    return best;
}

KERNEL(road_link_cycles, FaceArgs) {
    a->next[i] = way_on(a, i, false);
}

KERNEL(road_walk_links, FaceArgs) {
    CycleStretch stretch = {a->links[i], i, 0};
    for (uint32_t steps = 1; steps < FIRST_STRETCH && stretch.beyond != i; steps++) {
        stretch.steps = stretch.beyond < stretch.least ? steps : stretch.steps;
        stretch.least = MIN(stretch.least, stretch.beyond);
        stretch.beyond = a->links[stretch.beyond];
    }
    a->stretches[i] = stretch;
    a->chosen[i] = stretch.beyond != i;
}

KERNEL(road_double_stretches, FaceArgs) {
    uint32_t half = a->unfinished[i];
    CycleStretch own = a->stretches[half], ahead = a->stretches[own.beyond];
    own.beyond = ahead.beyond;
    if (ahead.least < own.least) {
        own.least = ahead.least;
        own.steps = a->stretch_length + ahead.steps;
        if (!*a->changed)
            *a->changed = 1;
    }
    a->doubled[half] = own;
}

KERNEL(road_name_cycles, FaceArgs) {
    a->cycle[i] = a->stretches[i].least;
}

KERNEL(road_link_rings, FaceArgs) {
    a->ring_next[i] = is_filament(a, i) ? i : way_on(a, i, true);
}

KERNEL(road_measure_rings, FaceArgs) {
    Edge *edges = a->graph.edges;
    if (i % 2 == 0)
        edges[i / 2].flags = (edges[i / 2].flags & ~EDGE_FILAMENT) | (is_filament(a, i) ? EDGE_FILAMENT : 0);
    if (is_filament(a, i))
        return;
    int64_t area = spot_turn(spot(0, 0), half_start(edges, i), half_end(edges, i));
    atomic_add_u64(&a->ring_areas[a->stretches[i].least], (uint64_t)area);
}

KERNEL(road_choose_outlines, FaceArgs) {
    a->chosen[i] = (int64_t)a->ring_areas[i] > 0;
}

KERNEL(road_number_faces, FaceArgs) {
    a->cycle_faces[a->cycle[a->outlines[i]]] = i;
}

KERNEL(road_choose_components, FaceArgs) {
    a->chosen[i] = a->cycle[i] == i && a->cycle_faces[i] == ROAD_NONE;
}

// A component's foot is its southernmost node. Edges are sorted by place, so that is where the edge of its
// cycle's least half-edge starts.
KERNEL_FN Spot component_foot(const FaceArgs *a, uint32_t component) {
    return a->graph.edges[a->components[component] / 2].a;
}

KERNEL_FN uint32_t first_component_above(const FaceArgs *a, int32_t y) {
    uint32_t low = 0, high = a->component_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (component_foot(a, middle).y > y)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

// Each component casts a ray westward, and each edge offers itself to the rays that cross it. A ray starts
// half a centimetre south of the component's foot, so it can never pass through a node.
KERNEL(road_cast_rays, FaceArgs) {
    Spot low = a->graph.edges[i].a, high = a->graph.edges[i].b;
    for (uint32_t component = first_component_above(a, low.y); component < a->component_count; component++) {
        Spot foot = component_foot(a, component);
        if (foot.y > high.y)
            break;
        double x = math_mix(low.x, high.x, (foot.y - 0.5 - low.y) / (high.y - low.y));
        if (x >= foot.x)
            continue;
        uint64_t distance = (uint64_t)((foot.x - x) * SIGHTING_STEPS);
        uint32_t southward_half = 2 * i + 1; // its face lies to the east, toward the component
        atomic_min_u64(&a->sightings[component], distance << 32 | southward_half);
    }
}

KERNEL_FN uint32_t component_of_cycle(const FaceArgs *a, uint32_t cycle) {
    uint32_t component = first_component_above(a, a->graph.edges[cycle / 2].a.y - 1);
    while (a->components[component] != cycle)
        component++;
    return component;
}

// If a ray meets another component from outside, the two lie in the same face, so the search goes on with
// that one's ray. It must end, since each such component reaches further south than the last.
KERNEL_HEAVY(road_place_components, FaceArgs) {
    for (uint32_t component = i; a->sightings[component] != UINT64_MAX;) {
        uint32_t cycle = a->cycle[(uint32_t)a->sightings[component]];
        if (!a->chosen[cycle]) {
            a->cycle_faces[a->components[i]] = a->cycle_faces[cycle];
            return;
        }
        component = component_of_cycle(a, cycle);
    }
}

KERNEL_FN uint32_t face_beside(const FaceArgs *a, uint32_t half) {
    return a->cycle_faces[a->cycle[half]];
}

KERNEL(road_choose_rings, FaceArgs) {
    a->chosen[i] = a->ring_areas[i] != 0 && face_beside(a, i) != ROAD_NONE;
}

KERNEL(road_key_rings, FaceArgs) {
    bool is_hole = (int64_t)a->ring_areas[a->rings[i]] < 0;
    a->ring_keys[i] = (uint64_t)face_beside(a, a->rings[i]) << 1 | is_hole;
}

KERNEL(road_size_rings, FaceArgs) {
    uint32_t ring = a->rings[i], face = (uint32_t)(a->ring_keys[i] >> 1);
    a->ring_starts[i] = a->stretches[a->ring_next[ring]].steps + 1;
    atomic_add_u64(&a->face_areas[face], a->ring_areas[ring]);
    if (a->ring_keys[i] % 2 == 0)
        a->face_starts[face] = i;
}

KERNEL(road_place_rings, FaceArgs) {
    a->ring_numbers[a->rings[i]] = i;
}

KERNEL(road_list_rings, FaceArgs) {
    CycleStretch own = a->stretches[i];
    if (a->chosen[own.least]) {
        uint32_t ring = a->ring_numbers[own.least], start = a->ring_starts[ring];
        uint32_t size = a->ring_starts[ring + 1] - start;
        bool is_hole = a->ring_keys[ring] % 2;
        // A hole was linked clockwise, and is listed the other way round.
        uint32_t place = is_hole ? own.steps : (size - own.steps) % size;
        a->ring_nodes[start + place] = half_tail(a->graph.edges, i);
    }
    a->face_of[i] = face_beside(a, i);
}
