// Threads race for two things: which of several duplicate pairs remains, and where each group is stored.
// Neither can reach the result. Choices are minima of keys that do not depend on where a pair is stored, and
// all sums are of integers.
#include "kernels/segment/merge.h"

#include "kernels/math/shuffle.h"

#define NO_CHOICE UINT64_MAX
#define FOLLOWER_RATIO 4        // a region follows a choice at least so many times its area
#define FIXED_ONE 1024.0        // a heterogeneity of 1, in fixed point
#define MOST_FIXED 4e18         // keeps one in fixed point within an int64_t
#define NEAR_PROBES 8           // slots of the table that are tried in a row
#define LOOKAHEAD 24            // pairs
#define GOLDEN_STEP 0x9e3779b9U // 2^32 over the golden ratio

// A pair's mark has two uses in each round. From segment_match to segment_release it is one of the first set
// below. From segment_contract to the next segment_choose it is one of the second.
enum {
    MARK_APART,
    MARK_MATES,
    MARK_A_FOLLOWS,
    MARK_B_FOLLOWS
};
enum {
    MARK_GONE,
    MARK_UNCHANGED,
    MARK_CHANGED
};

// Locked instructions are slow, and stop a CPU from overlapping its cache misses.
#define IS_ALONE(a) (!KERNEL_ON_GPU && (a)->is_alone)

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses
#define SHARED_UPDATE(name, Type, atomic, updated)                                                           \
    KERNEL_FN Type name(const MergeArgs *a, Type *target, Type value) {                                      \
        if (!IS_ALONE(a))                                                                                    \
            return atomic(target, value);                                                                    \
        Type old = *target;                                                                                  \
        *target = updated;                                                                                   \
        return old;                                                                                          \
    }
// NOLINTEND(bugprone-macro-parentheses)

SHARED_UPDATE(add_u32, uint32_t, atomic_add_u32, old + value)
SHARED_UPDATE(add_u64, uint64_t, atomic_add_u64, old + value)
SHARED_UPDATE(lower_u32, uint32_t, atomic_min_u32, MIN(old, value))
SHARED_UPDATE(lower_u64, uint64_t, atomic_min_u64, MIN(old, value))
SHARED_UPDATE(raise_u32, uint32_t, atomic_max_u32, MAX(old, value))

// A hash that differs from round to round. It can be undone, so the region that a key or a rank stands for
// can be read back from it.
KERNEL_FN uint32_t scramble(uint32_t bits, uint32_t round) {
    return shuffle(bits + round * GOLDEN_STEP);
}

KERNEL_FN uint32_t unscramble(uint32_t bits, uint32_t round) {
    return unshuffle(bits) - round * GOLDEN_STEP;
}

// Orders pairs by cost, and breaks ties by a hash of a + b. That sum is different for each pair of one
// region, so their keys are too.
KERNEL_FN uint64_t pair_key(const MergeArgs *a, RegionPair pair) {
    uint32_t bits;
    memcpy(&bits, &pair.cost, sizeof bits);
    bits ^= bits >> 31 ? UINT32_MAX : 1U << 31; // so that they sort as the floats do
    return (uint64_t)bits << 32 | scramble(pair.a + pair.b, a->round + a->salt);
}

KERNEL_FN Region *record_of(const MergeArgs *a, uint32_t region) {
    return region_at(&a->criterion, a->regions, region);
}

// Regions thin out in memory as they merge, and a CPU would wait for each. These ask for them ahead of time.
#define CAN_LOOK_AHEAD(a, i) (!KERNEL_ON_GPU && (i) + 2 * LOOKAHEAD < (a)->pair_count)
#define PREFETCH_NODES(a, pair)                                                                              \
    (kernel_prefetch(&(a)->nodes[(pair).a]), kernel_prefetch(&(a)->nodes[(pair).b]))
#define PREFETCH_RECORD(a, region)                                                                           \
    (kernel_prefetch(record_of(a, region)), kernel_prefetch((const char *)record_of(a, (region) + 1) - 1))

KERNEL_FN bool takes_part(const MergeArgs *a, uint32_t x, uint32_t y) {
    const PixelWindow *window = &a->window;
    return x < window->width && y < window->height &&
           !(window->is_void && window->is_void[y * window->width + x]) &&
           !(a->labels && a->labels[window_pixel(window, x, y)] != SEGMENT_NONE);
}

// The threads of a GPU's warp share out the samples of all their pixels, so that they write side by side.
KERNEL_FN void start_moments(const MergeArgs *a, uint32_t pixel) {
    uint32_t bands = a->criterion.bands, first = KERNEL_ON_GPU ? pixel - pixel % KERNEL_WARP : pixel;
    uint32_t sharers =
        KERNEL_ON_GPU ? MIN((uint32_t)KERNEL_WARP, a->window.width * a->window.height - first) : 1;
    for (uint32_t sample = pixel - first; sample < sharers * bands; sample += sharers) {
        uint32_t ahead = sharers > 1 ? sample / bands : 0;
        uint64_t tone = window_tone(&a->window, (size_t)first * bands + sample);
        Moments moments = {tone, tone * tone};
        region_moments(record_of(a, first + ahead))[sample - ahead * bands] = moments;
    }
}

KERNEL(segment_start, MergeArgs) {
    const PixelWindow *window = &a->window;
    uint32_t x = i % window->width, y = i / window->width;
    bool is_region = takes_part(a, x, y);
    RegionNode node = {NO_CHOICE, {SEGMENT_NONE}, is_region ? i : SEGMENT_NONE, 1, 0, 0, 0, {0}};
    a->nodes[i] = node;
    a->marks[2 * (size_t)i] = is_region && takes_part(a, x + 1, y);
    a->marks[2 * (size_t)i + 1] = is_region && takes_part(a, x, y + 1);

    Footprint footprint = {
        1, 4, window->left + x, window->top + y, window->left + x + 1, window->top + y + 1};
    Region record = {footprint, a->pixel_heterogeneity};
    *record_of(a, i) = record;
    start_moments(a, i);
}

KERNEL(segment_resume, MergeArgs) {
    RegionNode node = {NO_CHOICE, {SEGMENT_NONE}, i, record_of(a, i)->footprint.area, 1, 0, 0, {0}};
    a->nodes[i] = node;
}

// The pair between the regions that its own have joined.
KERNEL_FN RegionPair pair_renamed(const MergeArgs *a, const RegionPair *pair) {
    uint32_t one = a->nodes[pair->a].parent, other = a->nodes[pair->b].parent;
    RegionPair renamed = {MIN(one, other), MAX(one, other), 0, 0};
    return renamed;
}

// A cost under the threshold is never rounded up to it.
KERNEL_FN float rounded_cost(const MergeArgs *a, double cost) {
    float rounded = (float)cost;
    return cost < a->threshold ? MIN(rounded, a->just_under) : rounded;
}

// Gives to the last bit what the records would, without reading them: the spread of two tones is their
// difference.
KERNEL_FN RegionPair pair_of_pixels(const MergeArgs *a, uint32_t side) {
    RegionPair pair = {side / 2, side / 2 + (side % 2 ? a->window.width : 1), 1, 0};
    size_t bands = a->criterion.bands;
    double heterogeneity = a->pixel_pair_heterogeneity;
    for (uint32_t band = 0; band < bands; band++) {
        uint32_t one = window_tone(&a->window, pair.a * bands + band);
        uint32_t other = window_tone(&a->window, pair.b * bands + band);
        heterogeneity += a->criterion.color[band] * (MAX(one, other) - MIN(one, other));
    }
    pair.cost = rounded_cost(a, heterogeneity - 2 * a->pixel_heterogeneity);
    return pair;
}

KERNEL_FN RegionPair pair_carried(const MergeArgs *a, uint32_t old) {
    if (a->marks[old] == MARK_UNCHANGED)
        return a->old_pairs[old];
    RegionPair pair = pair_renamed(a, &a->old_pairs[old]);
    pair.border = a->old_pairs[old].border;
    const Region *one = record_of(a, pair.a), *other = record_of(a, pair.b);
    pair.cost = rounded_cost(a, region_union_heterogeneity(&a->criterion, one, other, pair.border) -
                                    (one->heterogeneity + other->heterogeneity));
    return pair;
}

KERNEL_FN bool is_ripe(const MergeArgs *a, uint32_t region) {
    return a->ripe_side && a->nodes[region].is_ripe;
}

KERNEL_FN bool may_choose(const MergeArgs *a, uint32_t region, float cost) {
    if (a->min_size)
        return a->nodes[region].area < a->min_size;
    return cost < (float)a->round_threshold && !is_ripe(a, region);
}

KERNEL(segment_choose, MergeArgs) {
    if (a->old_pairs && CAN_LOOK_AHEAD(a, i)) {
        PREFETCH_NODES(a, a->old_pairs[a->remaining[i + 2 * LOOKAHEAD]]);
        RegionPair soon = pair_renamed(a, &a->old_pairs[a->remaining[i + LOOKAHEAD]]);
        PREFETCH_RECORD(a, soon.a);
        PREFETCH_RECORD(a, soon.b);
    }
    RegionPair pair = a->old_pairs ? pair_carried(a, a->remaining[i]) : pair_of_pixels(a, a->remaining[i]);
    a->pairs[i] = pair;
    uint64_t key = pair_key(a, pair);
    if (may_choose(a, pair.a, pair.cost))
        lower_u64(a, &a->nodes[pair.a].choice, key);
    if (may_choose(a, pair.b, pair.cost))
        lower_u64(a, &a->nodes[pair.b].choice, key);
}

KERNEL(segment_claim, MergeArgs) {
    if (CAN_LOOK_AHEAD(a, i))
        PREFETCH_NODES(a, a->pairs[i + 2 * LOOKAHEAD]);
    RegionPair pair = a->pairs[i];
    uint64_t key = pair_key(a, pair);
    uint32_t rank_a = a->nodes[pair.a].choice == key ? scramble(pair.a, a->round + a->salt) : SEGMENT_NONE;
    uint32_t rank_b = a->nodes[pair.b].choice == key ? scramble(pair.b, a->round + a->salt) : SEGMENT_NONE;
    uint32_t rank = MIN(rank_a, rank_b);
    if (rank != SEGMENT_NONE && !is_ripe(a, pair.a) && !is_ripe(a, pair.b)) {
        lower_u32(a, &a->nodes[pair.a].claim, rank);
        lower_u32(a, &a->nodes[pair.b].claim, rank);
    }
}

KERNEL_FN uint32_t choice_of(const MergeArgs *a, uint32_t region) {
    uint64_t key = a->nodes[region].choice;
    return key == NO_CHOICE ? SEGMENT_NONE : unscramble((uint32_t)key, a->round + a->salt) - region;
}

KERNEL_FN uint32_t mate_of(const MergeArgs *a, uint32_t region) {
    if (!a->pairs_by_rank) {
        uint32_t choice = choice_of(a, region);
        bool is_mutual = choice != SEGMENT_NONE && a->nodes[choice].choice == a->nodes[region].choice;
        return is_mutual ? choice : SEGMENT_NONE;
    }
    uint32_t rank = a->nodes[region].claim;
    if (rank == SEGMENT_NONE)
        return SEGMENT_NONE;
    uint32_t claimant = unscramble(rank, a->round + a->salt);
    uint32_t other = claimant == region ? choice_of(a, region) : claimant;
    return a->nodes[other].claim == rank ? other : SEGMENT_NONE;
}

// For a region that has no mate.
KERNEL_FN bool would_follow(const MergeArgs *a, uint32_t region, uint32_t choice) {
    if (choice == SEGMENT_NONE || is_ripe(a, choice))
        return false;
    uint32_t area = a->nodes[choice].area;
    return area >= FOLLOWER_RATIO * a->nodes[region].area || (a->min_size && area >= a->min_size);
}

// The larger of two mates keeps its name, so no pixel is more than log2(pixels) steps from its region.
KERNEL_FN uint32_t larger_of(const MergeArgs *a, uint32_t one, uint32_t other) {
    uint32_t low = MIN(one, other), high = MAX(one, other);
    return a->nodes[high].area > a->nodes[low].area ? high : low;
}

KERNEL_FN void open_group(const MergeArgs *a, uint32_t host) {
    uint32_t index = add_u32(a, &a->tally->groups, 1);
    a->nodes[host].group = index;
    a->groups[index].heterogeneity = 0;
    a->groups[index].host = host;
    Region *sum = region_at(&a->criterion, a->group_regions, index);
    Footprint nowhere = {0, 0, UINT32_MAX, UINT32_MAX, 0, 0};
    Moments nothing = {0, 0};
    sum->footprint = nowhere;
    for (uint32_t band = 0; band < a->criterion.bands; band++)
        region_moments(sum)[band] = nothing;
}

KERNEL_FN bool try_to_follow(const MergeArgs *a, uint32_t region, uint32_t choice) {
    if (!would_follow(a, region, choice) || (a->pairs_by_rank && mate_of(a, region) != SEGMENT_NONE))
        return false;
    uint32_t mate = mate_of(a, choice);
    if (mate == SEGMENT_NONE && would_follow(a, choice, choice_of(a, choice)))
        return false;
    uint32_t host = mate == SEGMENT_NONE ? choice : larger_of(a, choice, mate);
    a->nodes[region].parent = host;
    if (add_u32(a, &a->nodes[host].followers, 1) == 0)
        open_group(a, host);
    return true;
}

KERNEL_FN uint8_t match_pair(const MergeArgs *a, RegionPair pair) {
    uint64_t key = pair_key(a, pair);
    bool a_chose = a->nodes[pair.a].choice == key, b_chose = a->nodes[pair.b].choice == key;
    if (!(a_chose | b_chose))
        return MARK_APART;
    if (a->pairs_by_rank ? mate_of(a, pair.a) == pair.b : a_chose & b_chose) {
        uint32_t host = larger_of(a, pair.a, pair.b);
        a->nodes[pair.a + pair.b - host].parent = host;
        return MARK_MATES;
    }
    if (a_chose && try_to_follow(a, pair.a, pair.b))
        return MARK_A_FOLLOWS;
    return b_chose && try_to_follow(a, pair.b, pair.a) ? MARK_B_FOLLOWS : MARK_APART;
}

KERNEL(segment_match, MergeArgs) {
    if (CAN_LOOK_AHEAD(a, i))
        PREFETCH_NODES(a, a->pairs[i + 2 * LOOKAHEAD]);
    a->marks[i] = match_pair(a, a->pairs[i]);
}

KERNEL_FN void grow(const MergeArgs *a, uint32_t host, const Region *by, uint32_t border,
                    double heterogeneity) {
    region_absorb(&a->criterion, record_of(a, host), by, border, heterogeneity);
    Footprint grown = record_of(a, host)->footprint;
    a->nodes[host].area = grown.area;
    a->nodes[host].grew = a->round + 1;
    if (a->ripe_side)
        a->nodes[host].is_ripe = MAX(grown.right - grown.left, grown.bottom - grown.top) >= a->ripe_side;
}

KERNEL_FN void add_follower(const MergeArgs *a, uint32_t group, const Region *follower) {
    Region *sum = region_at(&a->criterion, a->group_regions, group);
    double heterogeneity = MIN(follower->heterogeneity * FIXED_ONE, MOST_FIXED);
    add_u64(a, &a->groups[group].heterogeneity, (uint64_t)(int64_t)heterogeneity);
    add_u32(a, &sum->footprint.area, follower->footprint.area);
    add_u32(a, &sum->footprint.perimeter, follower->footprint.perimeter);
    lower_u32(a, &sum->footprint.left, follower->footprint.left);
    lower_u32(a, &sum->footprint.top, follower->footprint.top);
    raise_u32(a, &sum->footprint.right, follower->footprint.right);
    raise_u32(a, &sum->footprint.bottom, follower->footprint.bottom);
    for (uint32_t band = 0; band < a->criterion.bands; band++) {
        add_u64(a, &region_moments(sum)[band].sum, region_moments(follower)[band].sum);
        add_u64(a, &region_moments(sum)[band].squares, region_moments(follower)[band].squares);
    }
}

KERNEL(segment_gather, MergeArgs) {
    if (CAN_LOOK_AHEAD(a, i)) {
        RegionPair soon = a->pairs[i + 2 * LOOKAHEAD];
        bool merges = a->marks[i + 2 * LOOKAHEAD] != MARK_APART;
        PREFETCH_NODES(a, soon);
        PREFETCH_RECORD(a, merges ? soon.a : 0);
        PREFETCH_RECORD(a, merges ? soon.b : 0);
    }
    RegionPair pair = a->pairs[i];
    uint32_t host = a->nodes[pair.a].parent;
    if (host != a->nodes[pair.b].parent)
        return;
    uint8_t mark = a->marks[i];
    if (mark == MARK_MATES) {
        const Region *mate = record_of(a, pair.a + pair.b - host);
        grow(a, host, mate, pair.border,
             region_union_heterogeneity(&a->criterion, record_of(a, host), mate, pair.border));
        return;
    }
    // A group's perimeter is what it would add to its host's. That may be negative, and then wraps modulo
    // 2^32.
    uint32_t group = a->nodes[host].group;
    add_u32(a, &region_at(&a->criterion, a->group_regions, group)->footprint.perimeter, 0 - 2 * pair.border);
    if (mark != MARK_APART)
        add_follower(a, group, record_of(a, mark == MARK_A_FOLLOWS ? pair.a : pair.b));
}

KERNEL(segment_judge, MergeArgs) {
    if (i >= a->tally->groups)
        return;
    uint32_t host = a->groups[i].host;
    const Region *followers = region_at(&a->criterion, a->group_regions, i);
    double heterogeneity = region_union_heterogeneity(&a->criterion, record_of(a, host), followers, 0);
    double before = record_of(a, host)->heterogeneity + (double)a->groups[i].heterogeneity / FIXED_ONE;
    if (a->min_size || heterogeneity - before < a->nodes[host].followers * a->round_threshold) {
        grow(a, host, followers, 0, heterogeneity);
    } else {
        a->nodes[host].group = SEGMENT_NONE;
        raise_u32(a, &a->tally->has_refusals, 1);
    }
    a->nodes[host].followers = 0;
}

KERNEL(segment_release, MergeArgs) {
    a->table[2 * (size_t)i] = a->table[2 * (size_t)i + 1] = SEGMENT_NONE;
    if (i == 0)
        for (uint32_t slot = 2 * a->pair_count; slot < a->table_size; slot++)
            a->table[slot] = SEGMENT_NONE;
    if (!a->tally->has_refusals || a->marks[i] < MARK_A_FOLLOWS)
        return;
    uint32_t follower = a->marks[i] == MARK_A_FOLLOWS ? a->pairs[i].a : a->pairs[i].b;
    if (a->nodes[a->nodes[follower].parent].group == SEGMENT_NONE)
        a->nodes[follower].parent = follower;
}

KERNEL_FN uint32_t take_slot(const MergeArgs *a, uint32_t slot, uint32_t entry) {
    if (!IS_ALONE(a))
        return atomic_cas_u32(&a->table[slot], SEGMENT_NONE, entry);
    uint32_t old = a->table[slot];
    a->table[slot] = old == SEGMENT_NONE ? entry : old;
    return old;
}

// Enters pair `index` in the table, unless an equal pair is there already. Returns whichever of them is in
// the table. The search starts at a slot that follows from where the smaller region lies in the image, so
// neighbouring pairs use the same cache lines. If that part of the table is crowded, it jumps to a random
// slot.
KERNEL_FN uint32_t enter_pair(const MergeArgs *a, uint32_t index, RegionPair renamed) {
    uint32_t hash = scramble(renamed.a * 0x2545f491U + renamed.b, 0);
    uint32_t tag = hash >> SEGMENT_PAIR_BITS << SEGMENT_PAIR_BITS; // an entry has it above the index
    uint32_t smaller = a->nodes[renamed.a].area < a->nodes[renamed.b].area ? renamed.a : renamed.b;
    uint32_t slot = (uint32_t)(smaller * a->table_scale >> 32) + (hash >> 20) % NEAR_PROBES;
    for (uint32_t probe = 1;; probe++) {
        slot -= slot >= a->table_size ? a->table_size : 0;
        uint32_t entry = take_slot(a, slot, tag | index), other = entry ^ tag;
        if (entry == SEGMENT_NONE)
            return index;
        if (other >> SEGMENT_PAIR_BITS == 0) {
            RegionPair found = pair_renamed(a, &a->pairs[other]);
            if (found.a == renamed.a && found.b == renamed.b)
                return other;
        }
        slot = probe % NEAR_PROBES ? slot + 1
                                   : (uint32_t)((uint64_t)scramble(hash, probe) * a->table_size >> 32);
    }
}

// Threads may race here, but they all store the same values.
KERNEL_FN void forget_choice(const MergeArgs *a, uint32_t region) {
    a->nodes[region].choice = NO_CHOICE;
    if (a->pairs_by_rank)
        a->nodes[region].claim = SEGMENT_NONE;
}

KERNEL_FN uint8_t contract_pair(const MergeArgs *a, uint32_t index) {
    RegionPair renamed = pair_renamed(a, &a->pairs[index]);
    forget_choice(a, renamed.a);
    forget_choice(a, renamed.b);
    if (renamed.a == renamed.b)
        return MARK_GONE;
    if (MAX(a->nodes[renamed.a].grew, a->nodes[renamed.b].grew) <= a->round)
        return MARK_UNCHANGED;
    uint32_t first = enter_pair(a, index, renamed);
    if (first == index)
        return MARK_CHANGED;
    add_u32(a, &a->pairs[first].border, a->pairs[index].border);
    return MARK_GONE;
}

KERNEL(segment_contract, MergeArgs) {
    if (CAN_LOOK_AHEAD(a, i))
        PREFETCH_NODES(a, a->pairs[i + 2 * LOOKAHEAD]);
    if (i == 0)
        a->tally->groups = a->tally->has_refusals = 0;
    a->marks[i] = contract_pair(a, i);
}
