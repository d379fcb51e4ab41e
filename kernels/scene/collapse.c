#include "kernels/scene/collapse.h"

#include "kernels/math/random.h"
#include "kernels/runtime/shared_words.h"

#define NO_EDGE UINT32_MAX
#define NO_COST UINT16_MAX
#define COST_SHIFT 20             // leaves a float's exponent and three bits more
#define MOST_NEIGHBOURS 24        // of a merged vertex, which bounds the work of one thread
#define LENGTH_COST 2e-3F         // makes short edges go first where the surface is flat
#define LEAST_TURN_COS 0.2F       // of the angle by which a triangle may turn
#define SLIVER 0.03F              // twice a triangle's area, over the sum of the squares of two of its sides
#define SHARPEST_FOLD_COS (-0.9F) // of the angle between the normals of neighbouring triangles
#define BIDDER_GRAIN 256

KERNEL_FN uint32_t half_next(uint32_t half) {
    return half % 3 == 2 ? half - 2 : half + 1;
}

KERNEL_FN uint32_t half_previous(uint32_t half) {
    return half % 3 == 0 ? half + 2 : half - 1;
}

KERNEL_FN uint32_t half_start(const CollapseArgs *a, uint32_t half) {
    return a->mesh.triangles[half];
}

KERNEL_FN uint32_t half_end(const CollapseArgs *a, uint32_t half) {
    return a->mesh.triangles[half_next(half)];
}

// The next half-edge that leaves the same vertex, counter-clockwise.
KERNEL_FN uint32_t half_turn(const CollapseArgs *a, uint32_t half) {
    return a->twins[half_previous(half)];
}

// NOLINTBEGIN(bugprone-macro-parentheses): `half` is declared
#define FOR_OTHERS_LEAVING(half, first)                                                                      \
    for (uint32_t half = half_turn(a, first); half != (first); half = half_turn(a, half))
// NOLINTEND(bugprone-macro-parentheses)

typedef struct {
    Vec3 at;
    Quadric quadric;
} MergedVertex;

KERNEL_FN MergedVertex merge_ends(const CollapseArgs *a, uint32_t one, uint32_t other) {
    Vec3 from = a->mesh.positions[one], to = a->mesh.positions[other];
    Vec3 middle = vec3_scale(vec3_add(from, to), 0.5F);
    Quadric sum = quadric_add(quadric_moved(a->quadrics[one], vec3_sub(middle, from)),
                              quadric_moved(a->quadrics[other], vec3_sub(middle, to)));
    Vec3 at = vec3_add(middle, quadric_best_point(&sum));
    if (MIN(at.y, MIN(from.y, to.y)) <= a->floor)
        at.y = a->floor;
    MergedVertex merged = {at, quadric_moved(sum, vec3_sub(at, middle))};
    return merged;
}

KERNEL_FN void price_half(const CollapseArgs *a, uint32_t half) {
    uint32_t start = half_start(a, half), end = half_end(a, half), bits;
    if (start > end) {
        a->costs[half] = NO_COST;
        return;
    }
    Vec3 along = vec3_sub(a->mesh.positions[end], a->mesh.positions[start]);
    float error = merge_ends(a, start, end).quadric.constant, squared = vec3_dot(along, along);
    float cost = MAX(error, 0.0F) + LENGTH_COST * squared * squared;
    memcpy(&bits, &cost, sizeof bits);
    a->costs[half] = (uint16_t)(bits >> COST_SHIFT);
}

KERNEL(collapse_list_leaving, CollapseArgs) {
    a->next_leaving[i] = atomic_swap_u32(&a->first_leaving[half_start(a, i)], i);
}

KERNEL(collapse_find_twins, CollapseArgs) {
    uint32_t twin = a->first_leaving[half_end(a, i)];
    while (half_end(a, twin) != half_start(a, i))
        twin = a->next_leaving[twin];
    a->twins[i] = twin;
}

// Twice the area of the half-edge's triangle, along its normal, if the half-edge started at `start`.
KERNEL_FN Vec3 area_from(const CollapseArgs *a, uint32_t half, Vec3 start) {
    const Vec3 *at = a->mesh.positions;
    return vec3_cross(vec3_sub(at[half_end(a, half)], start),
                      vec3_sub(at[half_start(a, half_previous(half))], start));
}

// The order of a vertex's list is by chance, so the sum goes round from its lowest half-edge.
KERNEL(collapse_sum_planes, CollapseArgs) {
    uint32_t first = NO_EDGE;
    for (uint32_t half = a->first_leaving[i]; half != NO_EDGE; half = a->next_leaving[half])
        first = MIN(first, half);
    Quadric sum = quadric_of_face(area_from(a, first, a->mesh.positions[i]));
    FOR_OTHERS_LEAVING(half, first) {
        sum = quadric_add(sum, quadric_of_face(area_from(a, half, a->mesh.positions[i])));
    }
    a->quadrics[i] = sum;
}

KERNEL(collapse_price_edges, CollapseArgs) {
    price_half(a, i);
}

// The link condition (Dey et al. 1999): the ends share no neighbours but the two across the edge's triangles,
// and are not in a tetrahedron. Then the surface stays a manifold of the same genus.
KERNEL_FN bool keeps_topology(const CollapseArgs *a, uint32_t edge) {
    uint32_t neighbours[MOST_NEIGHBOURS], count = 0, shared = 0, others = 0;
    FOR_OTHERS_LEAVING(half, edge) {
        if (count == MOST_NEIGHBOURS)
            return false;
        neighbours[count++] = half_end(a, half);
    }
    FOR_OTHERS_LEAVING(half, a->twins[edge]) {
        uint32_t neighbour = half_end(a, half);
        for (uint32_t known = 0; known < count; known++)
            shared += neighbours[known] == neighbour;
        others++;
    }
    uint32_t merged = count + others - shared;
    return shared == 2 && merged > 2 && merged <= MOST_NEIGHBOURS;
}

// What becomes of the triangles around a merged vertex, which are looked at in turn.
typedef struct {
    Vec3 at;
    Vec3 first_normal, last_normal; // zeros before the first triangle
    bool is_sound;
} Fan;

KERNEL_FN float triangle_fullness(const CollapseArgs *a, uint32_t half, Vec3 start, float area) {
    Vec3 one = vec3_sub(a->mesh.positions[half_end(a, half)], start);
    Vec3 other = vec3_sub(a->mesh.positions[half_start(a, half_previous(half))], start);
    return area / (vec3_dot(one, one) + vec3_dot(other, other));
}

// A triangle may not turn over, fold onto its neighbour, or become a sliver unless it was a worse one.
KERNEL_FN void add_to_fan(const CollapseArgs *a, Fan *fan, uint32_t half) {
    Vec3 start = a->mesh.positions[half_start(a, half)];
    Vec3 before = area_from(a, half, start), after = area_from(a, half, fan->at);
    float old_area = vec3_length(before), area = vec3_length(after);
    Vec3 normal = vec3_scale(after, 1 / area);
    float fullness = triangle_fullness(a, half, fan->at, area);
    fan->is_sound = area > 0 && vec3_dot(normal, before) >= LEAST_TURN_COS * old_area &&
                    vec3_dot(normal, fan->last_normal) > SHARPEST_FOLD_COS &&
                    (fullness > SLIVER || fullness >= triangle_fullness(a, half, start, old_area));
    if (vec3_dot(fan->last_normal, fan->last_normal) == 0)
        fan->first_normal = normal;
    fan->last_normal = normal;
}

// Adds the triangles that stay around the start of one half of the edge.
KERNEL_FN void add_side_to_fan(const CollapseArgs *a, Fan *fan, uint32_t side) {
    uint32_t last = half_next(a->twins[side]);
    for (uint32_t half = half_turn(a, side); half != last && fan->is_sound; half = half_turn(a, half))
        add_to_fan(a, fan, half);
}

KERNEL_FN bool keeps_shape(const CollapseArgs *a, uint32_t edge) {
    Fan fan = {merge_ends(a, half_start(a, edge), half_end(a, edge)).at, {0, 0, 0}, {0, 0, 0}, true};
    add_side_to_fan(a, &fan, edge);
    add_side_to_fan(a, &fan, a->twins[edge]);
    return fan.is_sound && vec3_dot(fan.first_normal, fan.last_normal) > SHARPEST_FOLD_COS;
}

KERNEL_FN bool has_fresh_verdict(const CollapseArgs *a, uint32_t edge) {
    uint32_t checked_in = a->verdicts[edge] >> 1;
    return checked_in > a->changed_in[half_start(a, edge)] && checked_in > a->changed_in[half_end(a, edge)];
}

KERNEL(collapse_sample_costs, CollapseArgs) {
    uint32_t edge = i * a->sample_stride + (uint32_t)random_hash(a->round, i) % a->sample_stride;
    if (a->costs[edge] != NO_COST && ((a->verdicts[edge] & 1) || !has_fresh_verdict(a, edge)))
        atomic_add_u32(&a->tally->sampled[a->costs[edge]], 1);
}

// A later round beats an earlier one, and then a lower cost wins. Costs within a factor of four are told
// apart by chance, or else a smooth slope of costs would have only one winner.
KERNEL_FN uint64_t bid_of(const CollapseArgs *a, uint32_t edge) {
    uint64_t cheapness = (COLLAPSE_COSTS - 1 - a->costs[edge]) >> 4, luck = random_hash(a->round, edge) >> 52;
    return (uint64_t)a->round << 52 | cheapness << 44 | luck << 32 | edge;
}

KERNEL_RARE_FN void bid_if_safe(const CollapseArgs *a, uint32_t edge) {
    if (!has_fresh_verdict(a, edge))
        a->verdicts[edge] = (uint16_t)(a->round << 1 | (keeps_topology(a, edge) && keeps_shape(a, edge)));
    if (!(a->verdicts[edge] & 1))
        return;
    raise_u64(&a->best_bids[half_start(a, edge)], bid_of(a, edge));
    raise_u64(&a->best_bids[half_end(a, edge)], bid_of(a, edge));
    a->bidders[atomic_take_u32(&a->tally->bidders, 1)] = edge;
}

KERNEL(collapse_bid, CollapseArgs) {
    for (uint32_t edge = 3 * i; edge < 3 * i + 3; edge++)
        if (a->costs[edge] <= a->highest_cost)
            bid_if_safe(a, edge);
}

KERNEL_FN bool is_best_around(const CollapseArgs *a, uint32_t side, uint64_t bid) {
    FOR_OTHERS_LEAVING(half, side) {
        if (a->best_bids[half_end(a, half)] > bid)
            return false;
    }
    return true;
}

KERNEL_WITH_GRAIN(collapse_judge, CollapseArgs, BIDDER_GRAIN) {
    uint32_t edge = a->bidders[i];
    uint64_t bid = bid_of(a, edge);
    a->has_won[i] = a->best_bids[half_start(a, edge)] == bid && a->best_bids[half_end(a, edge)] == bid &&
                    is_best_around(a, edge, bid) && is_best_around(a, a->twins[edge], bid);
}

KERNEL_FN void merge_vertices(const CollapseArgs *a, uint32_t kept, uint32_t gone) {
    MergedVertex merged = merge_ends(a, kept, gone);
    if (a->mesh.colors) {
        Vec3 from = a->mesh.positions[kept], along = vec3_sub(a->mesh.positions[gone], from);
        float share = vec3_dot(vec3_sub(merged.at, from), along) / vec3_dot(along, along);
        a->mesh.colors[kept] =
            color_mix(a->mesh.colors[kept], a->mesh.colors[gone], CLAMP(share, 0.0F, 1.0F));
    }
    a->mesh.positions[kept] = merged.at;
    a->quadrics[kept] = merged.quadric;
    a->is_alive[gone] = 0;
}

// Makes twins of the half-edges beyond the triangle's two other sides.
KERNEL_FN void drop_triangle(const CollapseArgs *a, uint32_t half, uint32_t gone_vertex) {
    uint32_t one = a->twins[half_next(half)], other = a->twins[half_previous(half)], first = half - half % 3;
    a->twins[one] = other;
    a->twins[other] = one;
    a->mesh.triangles[first] = gone_vertex;
    for (uint32_t side = first; side < first + 3; side++)
        a->costs[side] = NO_COST;
}

KERNEL_FN void refresh_edge(const CollapseArgs *a, uint32_t half) {
    price_half(a, half);
    price_half(a, a->twins[half]);
    raise_u32(&a->changed_in[half_end(a, half)], a->round);
}

KERNEL_WITH_GRAIN(collapse_commit, CollapseArgs, BIDDER_GRAIN) {
    if (!a->has_won[i])
        return;
    uint32_t edge = a->bidders[i], twin = a->twins[edge], staying = half_turn(a, edge);
    uint32_t kept = half_start(a, edge), gone = half_end(a, edge);
    merge_vertices(a, kept, gone);
    FOR_OTHERS_LEAVING(half, twin) {
        a->mesh.triangles[half] = kept;
    }
    drop_triangle(a, edge, gone);
    drop_triangle(a, twin, gone);
    a->changed_in[kept] = a->round;
    refresh_edge(a, staying);
    FOR_OTHERS_LEAVING(half, staying) {
        refresh_edge(a, half);
    }
    atomic_take_u32(&a->tally->collapses, 1);
}
