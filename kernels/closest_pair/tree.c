#include "kernels/closest_pair/tree.h"

// A point that comes after more equal ones than anybody wants can be nobody's neighbour. Leaving those out of
// the boxes keeps a pile of repeats from being searched through by each of them.
KERNEL_FN bool is_surplus(const TreeArgs *a, uint32_t place) {
    if (place <= a->wanted)
        return false;
    Point3 point = point_at(&a->sorted, place);
    for (uint32_t other = place - a->wanted - 1; other < place; other++)
        if (!point3_equal(point, point_at(&a->sorted, other)) || a->order[other] > a->order[place] ||
            group_of(&a->groups, a->order[other]) != group_of(&a->groups, a->order[place]))
            return false;
    return true;
}

KERNEL_WITH_GRAIN(tree_bound_leaves, TreeArgs, KERNEL_GRAIN / TREE_LEAF) {
    PointBox box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t place = i * TREE_LEAF; place < MIN((i + 1) * TREE_LEAF, a->sorted.count); place++) {
        if (is_surplus(a, place))
            continue;
        box.low = point3_least(box.low, point_at(&a->sorted, place));
        box.high = point3_greatest(box.high, point_at(&a->sorted, place));
    }
    a->boxes[a->leaves + i] = box;
}

KERNEL(tree_bound_level, TreeArgs) {
    size_t node = (size_t)a->first_node + i;
    PointBox left = a->boxes[2 * node], right = a->boxes[2 * node + 1];
    PointBox box = {point3_least(left.low, right.low), point3_greatest(left.high, right.high)};
    a->boxes[node] = box;
}

// The search for one point's neighbours.
typedef struct {
    Point3 point;
    uint32_t place, begin, end; // its own, and those of its group
    uint32_t found;
    // Nothing is wanted whose gap, multiplied by `scale` and squared, is over `limit`.
    double scale, limit;
} Quest;

// The nearest so far, in order. They are apart from the quest so that a GPU can keep that in registers.
typedef struct {
    uint32_t places[NEIGHBORS_MAX];
    double squares[NEIGHBORS_MAX];
} Nearest;

KERNEL_FN double square_of(Point3 gap, double scale) {
    gap = point3_times(gap, scale);
    return point3_dot(gap, gap);
}

// A square over this is surely of a longer distance, whatever rounding did to both.
KERNEL_FN double rival_square(const TreeArgs *a, double square) {
    return a->is_geodesic ? geodesic_rival_chord(square)
                          : square * (1 + 2 * ROUNDING_ERROR) + UNDERFLOW_ERROR;
}

KERNEL_FN double distance_between(const TreeArgs *a, uint32_t one, uint32_t other) {
    Point3 from = point_at(&a->points, one), to = point_at(&a->points, other);
    return a->is_geodesic ? geodesic_distance(from, to) : point3_length(point3_minus(from, to));
}

// Settles a near tie between two places.
KERNEL_RARE_FN bool is_nearer_exactly(const TreeArgs *a, uint32_t from, uint32_t one, uint32_t other) {
    Point3 point = point_at(&a->sorted, from), first = point_at(&a->sorted, one);
    Point3 second = point_at(&a->sorted, other);
    int order = 0;
    if (a->is_geodesic)
        order = sign_of(distance_between(a, a->order[from], a->order[one]) -
                        distance_between(a, a->order[from], a->order[other]));
    else if (!point3_equal(first, second))
        order = distance_order(point, first, point, second);
    return order < 0 || (order == 0 && a->order[one] < a->order[other]);
}

KERNEL_FN void narrow_quest(const TreeArgs *a, Quest *quest, uint32_t farthest) {
    Point3 gap = point3_minus(quest->point, point_at(&a->sorted, farthest));
    quest->scale = scale_for_squaring(a->is_geodesic ? 1 : point3_reach(gap));
    quest->limit = rival_square(a, square_of(gap, quest->scale));
}

KERNEL_FN void offer(const TreeArgs *a, Quest *quest, Nearest *nearest, uint32_t place, double square) {
    uint32_t rank = quest->found;
    for (double rival = rival_square(a, square); rank > 0; rank--) {
        uint32_t other = nearest->places[rank - 1];
        double its_square = nearest->squares[rank - 1];
        bool is_nearer = its_square > rival || (square <= rival_square(a, its_square) &&
                                                is_nearer_exactly(a, quest->place, place, other));
        if (!is_nearer)
            break;
        if (rank < a->wanted) {
            nearest->places[rank] = other;
            nearest->squares[rank] = its_square;
        }
    }
    if (rank == a->wanted)
        return;
    nearest->places[rank] = place;
    nearest->squares[rank] = square;
    quest->found = MIN(quest->found + 1, a->wanted);
    if (quest->found == a->wanted)
        narrow_quest(a, quest, nearest->places[a->wanted - 1]);
}

KERNEL_FN void search_leaf(const TreeArgs *a, Quest *quest, Nearest *nearest, uint32_t node) {
    uint32_t first = (node - a->leaves) * TREE_LEAF, end = MIN(first + TREE_LEAF, quest->end);
    for (uint32_t place = MAX(first, quest->begin); place < end; place++) {
        Point3 gap = point3_minus(quest->point, point_at(&a->sorted, place));
        if (square_of(gap, quest->scale) <= quest->limit && place != quest->place)
            offer(a, quest, nearest, place, point3_dot(gap, gap));
    }
}

// The scaled square of the gap to a node's box. It is NaN, which is within no limit, for a node that has none
// of the group's points.
KERNEL_FN double node_square(const TreeArgs *a, const Quest *quest, uint32_t node) {
    if (a->groups.ids) {
        int height = bits_needed(a->leaves) - bits_needed(node);
        uint32_t first = ((node << height) - a->leaves) * TREE_LEAF;
        if (first >= quest->end || first + ((uint32_t)TREE_LEAF << height) <= quest->begin)
            return NAN;
    }
    const PointBox *box = &a->boxes[node];
    Point3 closest = point3_greatest(box->low, point3_least(box->high, quest->point));
    return square_of(point3_minus(closest, quest->point), quest->scale);
}

// Goes from the point's own leaf up to the node that holds its whole group, and into each sibling on the way,
// nearer child first. In place of a stack, `trail` has a bit for each level whose sibling is still to be
// seen.
KERNEL_FN void search_tree(const TreeArgs *a, Quest *quest, Nearest *nearest) {
    uint32_t node = a->leaves + quest->place / TREE_LEAF;
    uint32_t trail = (1U << bits_needed(quest->begin / TREE_LEAF ^ (quest->end - 1) / TREE_LEAF)) - 1;
    for (;;) {
        search_leaf(a, quest, nearest, node);
        bool is_near = false;
        while (!is_near || node < a->leaves) {
            if (is_near) {
                double left = node_square(a, quest, 2 * node), right = node_square(a, quest, 2 * node + 1);
                bool has_left = left <= quest->limit, has_right = right <= quest->limit;
                is_near = has_left || has_right;
                node = 2 * node + (!has_left || right < left);
                trail = trail << 1 | (has_left && has_right);
            } else if (trail == 0) {
                return;
            } else {
                int levels = bits_needed(trail & (0 - trail)) - 1;
                node = node >> levels ^ 1;
                trail = trail >> levels ^ 1;
                is_near = node_square(a, quest, node) <= quest->limit;
            }
        }
    }
}

KERNEL_WITH_GRAIN(tree_search, TreeArgs, KERNEL_GRAIN / TREE_LEAF) {
    uint32_t index = a->order[i], group = group_of(&a->groups, index);
    Quest quest = {
        point_at(&a->sorted, i), i, a->groups.starts[group], a->groups.starts[group + 1], 0, 1, INFINITY};
    Nearest nearest;
    search_tree(a, &quest, &nearest);
    for (uint32_t rank = 0; rank < a->wanted; rank++) {
        size_t at = (size_t)index * a->wanted + rank;
        uint32_t other = POINT_NONE;
        double distance = -1;
        if (rank < quest.found) {
            other = a->order[nearest.places[rank]];
            distance =
                a->is_geodesic
                    ? distance_between(a, index, other)
                    : point3_length(point3_minus(quest.point, point_at(&a->sorted, nearest.places[rank])));
        }
        a->neighbors[at] = other;
        a->distances[at] = distance;
        if (rank == 0)
            lower_u64(&a->least[group], math_to_bits(distance));
    }
}

// Whether one point and its nearest neighbour come before another and its.
KERNEL_FN bool is_closer_pair(const TreeArgs *a, uint32_t one, uint32_t other) {
    size_t first = (size_t)one * a->wanted, second = (size_t)other * a->wanted;
    int order = a->is_geodesic
                    ? sign_of(a->distances[first] - a->distances[second])
                    : distance_order(point_at(&a->points, one), point_at(&a->points, a->neighbors[first]),
                                     point_at(&a->points, other), point_at(&a->points, a->neighbors[second]));
    return order < 0 || (order == 0 && one < other);
}

// The pairs are in a strict order, so the least one ends up holding the group's place whoever comes first.
KERNEL(tree_pick_pairs, TreeArgs) {
    uint32_t group = group_of(&a->groups, i), *first = &a->firsts[group];
    double distance = a->distances[(size_t)i * a->wanted], least = math_from_bits(a->least[group]);
    if (distance > least * (1 + ROUNDING_ERROR) + UNDERFLOW_ERROR && least >= 0)
        return;
    if (a->neighbors[(size_t)i * a->wanted] < i)
        return;
    uint32_t held = shared_u32(first);
    while (held == POINT_NONE || is_closer_pair(a, i, held)) {
        if (atomic_cas_u32(first, held, i) == held)
            return;
        held = shared_u32(first);
    }
}

// A lone point stands at both ends of its pair, which has no indices.
KERNEL(tree_list_pairs, TreeArgs) {
    uint32_t first = a->firsts[i], second = a->neighbors[(size_t)first * a->wanted];
    bool is_lone = second == POINT_NONE;
    a->pairs[2 * (size_t)i] = is_lone ? POINT_NONE : first;
    a->pairs[2 * (size_t)i + 1] = second;
    a->pair_distances[i] = a->distances[(size_t)first * a->wanted];
    point_store(a->ends, a->points.dimensions, 2 * i, point_at(&a->points, first));
    point_store(a->ends, a->points.dimensions, 2 * i + 1, point_at(&a->points, is_lone ? first : second));
}
