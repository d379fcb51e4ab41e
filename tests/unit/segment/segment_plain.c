#include "tests/unit/segment/segment_plain.h"

#include "api/io/allocate.h"
#include "kernels/math/math.h"

typedef struct {
    int64_t area, perimeter, left, top, right, bottom;
    int64_t sums[IMAGE_MAX_BANDS], squares[IMAGE_MAX_BANDS];
} RegionTally;

typedef struct {
    const SegmentPlan *plan;
    const int32_t *samples;
    int width, height, bands, pixels;
    double gain;
    uint32_t round;
    int32_t *names;       // each pixel's region, which is named by one of its pixels
    RegionTally *tallies; // by name, as are those below
    int32_t *choices, *mates, *hosts;
} Plain;

static const int steps[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

static int32_t beside(const Plain *plain, const int32_t *names, int pixel, int side) {
    int x = pixel % plain->width + steps[side][0], y = pixel / plain->width + steps[side][1];
    return x < 0 || y < 0 || x >= plain->width || y >= plain->height ? -1 : names[y * plain->width + x];
}

static void add_tally(RegionTally *to, const RegionTally *from) {
    to->left = to->area ? MIN(to->left, from->left) : from->left;
    to->top = to->area ? MIN(to->top, from->top) : from->top;
    to->right = MAX(to->right, from->right);
    to->bottom = MAX(to->bottom, from->bottom);
    to->area += from->area;
    to->perimeter += from->perimeter;
    for (int band = 0; band < IMAGE_MAX_BANDS; band++) {
        to->sums[band] += from->sums[band];
        to->squares[band] += from->squares[band];
    }
}

static RegionTally *count_regions(const Plain *plain, const int32_t *names) {
    RegionTally *tallies = allocate(plain->pixels * sizeof *tallies);
    for (int pixel = 0; pixel < plain->pixels; pixel++) {
        int x = pixel % plain->width, y = pixel / plain->width;
        RegionTally one = {1, 0, x, y, x + 1, y + 1, .sums = {0}};
        for (int side = 0; side < 4; side++)
            one.perimeter += beside(plain, names, pixel, side) != names[pixel];
        for (int band = 0; band < plain->bands; band++) {
            one.sums[band] = plain->samples[pixel * plain->bands + band];
            one.squares[band] = one.sums[band] * one.sums[band];
        }
        if (names[pixel] >= 0)
            add_tally(&tallies[names[pixel]], &one);
    }
    return tallies;
}

static double heterogeneity(const Plain *plain, const RegionTally *tally) {
    const SegmentPlan *plan = plain->plan;
    double n = (double)tally->area, l = (double)tally->perimeter;
    double width = (double)(tally->right - tally->left), height = (double)(tally->bottom - tally->top);
    bool by_extent = plan->shape_measure == SEGMENT_EXTENT;
    double compact = by_extent ? MAX(width, height) * sqrt(n * (MATH_PI / 4)) : l * sqrt(n);
    double smooth = by_extent ? width * height : n * l / (2 * (width + height));
    double sum = plan->shape * plan->compactness * compact + plan->shape * (1 - plan->compactness) * smooth;
    for (int band = 0; band < plain->bands; band++) {
        __int128 spread =
            (__int128)tally->area * tally->squares[band] - (__int128)tally->sums[band] * tally->sums[band];
        sum += (1 - plan->shape) * plan->band_weights[band] * plain->gain * sqrt((double)spread);
    }
    return sum;
}

static double merge_cost(const Plain *plain, int32_t a, int32_t b) {
    const RegionTally *small = &plain->tallies[plain->tallies[a].area < plain->tallies[b].area ? a : b];
    RegionTally both = plain->tallies[a];
    add_tally(&both, &plain->tallies[b]);
    for (int64_t y = MAX(small->top - 1, 0); y < MIN(small->bottom + 1, plain->height); y++) {
        for (int64_t x = MAX(small->left - 1, 0); x < MIN(small->right + 1, plain->width); x++) {
            int pixel = (int)(y * plain->width + x);
            for (int side = 0; side < 4 && plain->names[pixel] == a; side++)
                both.perimeter -= beside(plain, plain->names, pixel, side) == b ? 2 : 0;
        }
    }
    return heterogeneity(plain, &both) -
           (heterogeneity(plain, &plain->tallies[a]) + heterogeneity(plain, &plain->tallies[b]));
}

static uint32_t hash(const Plain *plain, int32_t value) {
    uint32_t bits = ((uint32_t)value + plain->round * 0x9e3779b9U) * 0x7feb352dU;
    return (bits ^ bits >> 16) * 0x846ca68bU;
}

static void choose(Plain *plain, double threshold, int64_t min_size) {
    float *costs = allocate(plain->pixels * sizeof *costs);
    for (int pixel = 0; pixel < plain->pixels; pixel++) {
        for (int side = 0; side < 4; side++) {
            int32_t a = plain->names[pixel], b = beside(plain, plain->names, pixel, side);
            if (a < 0 || b < 0 || a == b || plain->choices[a] == b)
                continue;
            float cost = (float)merge_cost(plain, a, b);
            int32_t old = plain->choices[a];
            bool is_better =
                old < 0 || cost < costs[a] || (cost == costs[a] && hash(plain, a + b) < hash(plain, a + old));
            if (is_better && (min_size ? plain->tallies[a].area < min_size : cost < (float)threshold)) {
                plain->choices[a] = b;
                costs[a] = cost;
            }
        }
    }
    free(costs);
}

static void find_mates(Plain *plain, bool by_rank) {
    const int32_t *choices = plain->choices;
    uint32_t *least = memset(allocate(plain->pixels * sizeof *least), 0xff, plain->pixels * sizeof *least);
    for (int32_t a = 0; a < plain->pixels; a++) {
        if (choices[a] >= 0) {
            least[a] = MIN(least[a], hash(plain, a));
            least[choices[a]] = MIN(least[choices[a]], hash(plain, a));
        }
    }
    for (int32_t a = 0; a < plain->pixels; a++) {
        int32_t b = choices[a];
        if (b < 0 || !(by_rank ? least[a] == hash(plain, a) && least[b] == least[a] : choices[b] == a))
            continue;
        int32_t low = MIN(a, b), high = MAX(a, b);
        plain->mates[a] = b;
        plain->mates[b] = a;
        plain->hosts[a] = plain->hosts[b] = plain->tallies[high].area > plain->tallies[low].area ? high : low;
    }
    free(least);
}

static bool would_follow(const Plain *plain, int32_t a, int64_t min_size) {
    if (plain->choices[a] < 0 || plain->mates[a] >= 0)
        return false;
    int64_t area = plain->tallies[plain->choices[a]].area;
    return area >= 4 * plain->tallies[a].area || (min_size && area >= min_size);
}

static RegionTally *count_under_hosts(const Plain *plain) {
    int32_t *names = allocate(plain->pixels * sizeof *names);
    for (int pixel = 0; pixel < plain->pixels; pixel++)
        names[pixel] = plain->names[pixel] < 0 ? -1 : plain->hosts[plain->names[pixel]];
    RegionTally *tallies = count_regions(plain, names);
    free(names);
    return tallies;
}

static void follow(Plain *plain, double threshold, int64_t min_size) {
    RegionTally *mated = count_under_hosts(plain);
    struct {
        int count;
        int64_t fixed;
    } *followers = allocate(plain->pixels * sizeof *followers);
    for (int32_t a = 0; a < plain->pixels; a++) {
        if (would_follow(plain, a, min_size) && !would_follow(plain, plain->choices[a], min_size)) {
            int32_t host = plain->hosts[a] = plain->hosts[plain->choices[a]];
            followers[host].count++;
            followers[host].fixed += (int64_t)(heterogeneity(plain, &plain->tallies[a]) * 1024);
        }
    }
    RegionTally *grouped = count_under_hosts(plain);
    for (int32_t a = 0; a < plain->pixels && !min_size; a++) {
        int32_t host = plain->hosts[a];
        if (host == a || plain->mates[a] >= 0)
            continue;
        double before = heterogeneity(plain, &mated[host]) + (double)followers[host].fixed / 1024;
        if (!(heterogeneity(plain, &grouped[host]) - before < followers[host].count * threshold))
            plain->hosts[a] = a;
    }
    free(mated);
    free(grouped);
    free(followers);
}

static bool run_round(Plain *plain, double threshold, bool by_rank, int64_t min_size) {
    plain->tallies = count_regions(plain, plain->names);
    for (int32_t a = 0; a < plain->pixels; a++) {
        plain->choices[a] = plain->mates[a] = -1;
        plain->hosts[a] = a;
    }
    choose(plain, threshold, min_size);
    find_mates(plain, by_rank);
    follow(plain, threshold, min_size);
    bool merged = false;
    for (int pixel = 0; pixel < plain->pixels; pixel++) {
        int32_t name = plain->names[pixel];
        plain->names[pixel] = name < 0 ? -1 : plain->hosts[name];
        merged |= plain->names[pixel] != name;
    }
    free(plain->tallies);
    plain->round++;
    return merged;
}

static void run_rounds(Plain *plain, int64_t min_size) {
    bool is_best = plain->plan->heuristic == SEGMENT_BEST;
    for (int round = 0;; round++) {
        double ramp = is_best && !min_size ? MIN(1.0, (round + 1) / 20.0) : 1;
        double threshold = plain->plan->scale * plain->plan->scale * (ramp * ramp);
        if (!run_round(plain, threshold, is_best || round >= 48, min_size) && ramp == 1)
            return;
    }
}

int32_t *segment_plainly(const SegmentPlan *plan, const int32_t *samples, int width, int height, int bands,
                         double gain) {
    size_t pixels = (size_t)width * height;
    int32_t *memory = allocate(4 * pixels * sizeof *memory);
    Plain plain = {plan,
                   samples,
                   width,
                   height,
                   bands,
                   (int)pixels,
                   gain,
                   .names = memory,
                   .choices = memory + pixels,
                   .mates = memory + 2 * pixels,
                   .hosts = memory + 3 * pixels};
    for (size_t pixel = 0; pixel < pixels; pixel++)
        plain.names[pixel] = samples[pixel * bands] < 0 ? -1 : (int32_t)pixel;
    run_rounds(&plain, 0);
    if (plan->min_size > 1)
        run_rounds(&plain, plan->min_size);

    int32_t *numbers = memset(plain.hosts, 0xff, pixels * sizeof *numbers), count = 0;
    for (size_t pixel = 0; pixel < pixels; pixel++) {
        int32_t name = plain.names[pixel];
        if (name >= 0 && numbers[name] < 0)
            numbers[name] = count++;
        plain.names[pixel] = name < 0 ? -1 : numbers[name];
    }
    return memory;
}

double segment_cheapest_merge(const SegmentPlan *plan, const int32_t *samples, const int32_t *labels,
                              int width, int height, int bands, double gain) {
    Plain plain = {plan, samples, width, height, bands, width * height, gain, .names = (int32_t *)labels};
    plain.tallies = count_regions(&plain, labels);
    double cheapest = INFINITY;
    for (int pixel = 0; pixel < plain.pixels; pixel++) {
        for (int side = 0; side < 2; side++) {
            int32_t a = labels[pixel], b = beside(&plain, labels, pixel, side);
            if (a >= 0 && b >= 0 && a != b)
                cheapest = fmin(cheapest, merge_cost(&plain, a, b));
        }
    }
    free(plain.tallies);
    return cheapest;
}
