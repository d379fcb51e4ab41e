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

// Andrew's monotone chain.
KERNEL_WITH_GRAIN(chain_scan, ChainArgs, 1) {
    uint32_t side = i / a->runs, begin = i % a->runs * a->width, end = MIN(begin + a->width, a->count);
    uint32_t *chain = a->chains + (size_t)side * a->count + begin, size = 0;
    const Point2 *points = a->points;
    int turn = side ? -1 : 1;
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
    a->sizes[i] = size;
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
