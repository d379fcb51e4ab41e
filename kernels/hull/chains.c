#include "kernels/hull/chains.h"

typedef struct {
    const Point2 *points;
    const uint32_t *chain;
    uint32_t size;
    int turn; // the way that it bends: 1 for the lower side, -1 for the upper
} Chain;

KERNEL_FN Point2 chain_point(const Chain *chain, uint32_t position) {
    return chain->points[chain->chain[position]];
}

// Of two points with one x, whether the later takes the earlier's place. The sort is stable, so the lowest
// index stays among equals.
KERNEL_FN bool outdoes(Point2 later, Point2 earlier, int turn) {
    return turn > 0 ? later.y < earlier.y : later.y > earlier.y;
}

KERNEL(chain_keys, ChainKeyArgs) {
    double x = point_at(&a->points, a->indices[i]).x, step = (x - a->origin) * a->density;
    a->keys[i] = a->is_rough ? (uint64_t)(int64_t)CLAMP(step, 0.0, (double)UINT32_MAX) : ordered_key(x);
}

// Where several points have the same rough key, the thread of the first sorts them by their true x.
KERNEL(chain_break_ties, ChainKeyArgs) {
    if (i > 0 && a->keys[i - 1] == a->keys[i])
        return;
    for (uint32_t next = i + 1; next < a->count && a->keys[next] == a->keys[i]; next++) {
        if (next - i == LONGEST_TIE) {
            lower_u32(a->ties_are_broken, 0);
            return;
        }
        Point2 point = a->sorted[next];
        uint32_t index = a->indices[next], at = next;
        for (; at > i && a->sorted[at - 1].x > point.x; at--) {
            a->sorted[at] = a->sorted[at - 1];
            a->indices[at] = a->indices[at - 1];
        }
        a->sorted[at] = point;
        a->indices[at] = index;
    }
}

// Andrew's monotone chain. Returns its size.
KERNEL_FN uint32_t scan_run(const Point2 *points, uint32_t begin, uint32_t end, int turn, uint32_t *chain) {
    uint32_t size = 0;
    for (uint32_t next = begin; next < end; next++) {
        Point2 point = points[next];
        if (size > 0 && points[chain[size - 1]].x == point.x) {
            if (!outdoes(point, points[chain[size - 1]], turn))
                continue;
            size--;
        }
        while (size > 1 && turn_sign(points[chain[size - 2]], points[chain[size - 1]], point) != turn)
            size--;
        chain[size++] = next;
    }
    return size;
}

KERNEL_WITH_GRAIN(chain_scan, ChainArgs, 1) {
    uint32_t side = i / a->runs, begin = i % a->runs * a->width, end = MIN(begin + a->width, a->count);
    a->sizes[i] = scan_run(a->points, begin, end, side ? -1 : 1, a->chains + (size_t)side * a->count + begin);
}

// A binary search that begins with short steps, because bridges are seldom long.
typedef struct {
    uint32_t low, high; // the first position that passes the test lies from `low` to `high`
    uint64_t step;
} Search;

KERNEL_FN uint32_t search_probe(const Search *search) {
    return (uint32_t)MIN(search->low + search->step - 1, (search->low + search->high) / 2);
}

KERNEL_FN void search_narrow(Search *search, bool passes) {
    uint32_t probe = search_probe(search);
    if (passes) {
        search->high = probe;
    } else {
        search->low = probe + 1;
        search->step *= 2;
    }
}

// Where the tangent from a point on its left touches the chain, from position `first` on.
KERNEL_FN uint32_t tangent(Point2 from, const Chain *right, uint32_t first) {
    Search search = {first, right->size - 1, 1};
    while (search.low < search.high) {
        uint32_t at = search_probe(&search);
        int turn = turn_sign(from, chain_point(right, at), chain_point(right, at + 1));
        search_narrow(&search, turn == right->turn);
    }
    return search.low;
}

KERNEL_FN Bridge find_bridge(const Chain *left, const Chain *right) {
    Bridge bridge = {left->size, 0};
    if (right->size == 0)
        return bridge;
    Point2 last = chain_point(left, left->size - 1), first = chain_point(right, 0);
    if (last.x == first.x && outdoes(first, last, left->turn))
        bridge.left--;
    else if (last.x == first.x)
        bridge.skipped++;
    if (bridge.left == 0 || bridge.skipped == right->size)
        return bridge;

    Search dropped = {0, bridge.left - 1, 1};
    while (dropped.low < dropped.high) {
        uint32_t at = bridge.left - 1 - search_probe(&dropped);
        Point2 end = chain_point(left, at), beyond = chain_point(right, tangent(end, right, bridge.skipped));
        search_narrow(&dropped, turn_sign(chain_point(left, at - 1), end, beyond) == left->turn);
    }
    bridge.left -= dropped.low;
    bridge.skipped = tangent(chain_point(left, bridge.left - 1), right, bridge.skipped);
    return bridge;
}

// The left (0) or right (1) half of a merged run. The last run may have no right half.
KERNEL_FN Chain half_of(const ChainArgs *a, uint32_t merged, uint32_t half) {
    uint32_t pairs = (a->runs + 1) / 2, side = merged / pairs, run = merged % pairs * 2 + half;
    Chain chain = {a->points, a->chains, 0, side ? -1 : 1};
    if (run < a->runs) {
        chain.chain += (size_t)side * a->count + (size_t)run * a->width;
        chain.size = a->sizes[side * a->runs + run];
    }
    return chain;
}

KERNEL_HEAVY(chain_bridge, ChainArgs) {
    Chain left = half_of(a, i, 0), right = half_of(a, i, 1);
    a->bridges[i] = find_bridge(&left, &right);
    a->merged_sizes[i] = a->bridges[i].left + right.size - a->bridges[i].skipped;
}

KERNEL_WITH_GRAIN(chain_join, ChainArgs, 1) {
    uint32_t run = i / a->lanes, size = a->merged_sizes[run];
    Chain left = half_of(a, run, 0), right = half_of(a, run, 1);
    Bridge bridge = a->bridges[run];
    uint32_t *out = a->merged + (left.chain - a->chains);
    for (uint32_t at = i % a->lanes; at < size; at += a->lanes)
        out[at] = at < bridge.left ? left.chain[at] : right.chain[at - bridge.left + bridge.skipped];
}

KERNEL(chain_ring, RingArgs) {
    a->ring[i] = a->indices[i < a->lower_size ? a->lower[i] : *(a->upper_end - 1 - (i - a->lower_size))];
}

KERNEL(group_chain_keys, GroupChainArgs) {
    a->keys[i] = ordered_key(a->points[i].x);
    a->indices[i] = i;
}

KERNEL(group_chain_rekey, GroupChainArgs) {
    a->keys[i] = a->groups.ids[a->indices[i]];
}

// Where an index of these kernels stands in its group.
typedef struct {
    uint32_t position;
    uint32_t before, left; // the group's points before it, and from it on
    int turn;
} Standing;

KERNEL_FN Standing standing_of(const GroupChainArgs *a, uint32_t i) {
    uint32_t position = i < a->count ? i : i - a->count, group = group_of(&a->groups, position);
    Standing standing = {position, position - a->groups.starts[group], a->groups.starts[group + 1] - position,
                         i < a->count ? 1 : -1};
    return standing;
}

KERNEL(group_chain_scan, GroupChainArgs) {
    Standing at = standing_of(a, i);
    if ((at.before & (a->width - 1)) == 0)
        a->sizes[i] =
            scan_run(a->points, at.position, at.position + MIN(a->width, at.left), at.turn, a->chains + i);
}

KERNEL(group_chain_bridge, GroupChainArgs) {
    Standing at = standing_of(a, i);
    if ((at.before & (2 * a->width - 1)) != 0)
        return;
    Chain left = {a->points, a->chains + i, a->sizes[i], at.turn}, right = {a->points, a->chains, 0, at.turn};
    if (at.left > a->width) {
        right.chain += i + a->width;
        right.size = a->sizes[i + a->width];
    }
    a->bridges[i] = find_bridge(&left, &right);
    a->sizes[i] = a->bridges[i].left + right.size - a->bridges[i].skipped;
}

KERNEL(group_chain_join, GroupChainArgs) {
    uint32_t along = standing_of(a, i).before & (2 * a->width - 1), first = i - along;
    if (along >= a->sizes[first])
        return;
    Bridge bridge = a->bridges[first];
    a->merged[i] = a->chains[along < bridge.left ? i : i + a->width - bridge.left + bridge.skipped];
}

// The end of a group's upper chain, without a last point that the lower chain has too.
KERNEL_FN const uint32_t *upper_end(const GroupChainArgs *a, uint32_t start) {
    const uint32_t *end = a->chains + a->count + start + a->sizes[a->count + start];
    return end - (end[-1] == a->chains[start + a->sizes[start] - 1]);
}

KERNEL(group_chain_count, GroupChainArgs) {
    uint32_t start = a->groups.starts[i];
    const uint32_t *upper = a->chains + a->count + start, *end = upper_end(a, start);
    upper += upper < end && *upper == a->chains[start];
    a->ring_starts[i] = a->sizes[start] + (uint32_t)(end - upper);
}

KERNEL(group_chain_ring, GroupChainArgs) {
    uint32_t group = stretch_of(a->ring_starts, a->groups.count, i), start = a->groups.starts[group];
    uint32_t along = i - a->ring_starts[group], lower_size = a->sizes[start];
    a->ring[i] = a->indices[along < lower_size ? a->chains[start + along]
                                               : *(upper_end(a, start) - 1 - (along - lower_size))];
}
