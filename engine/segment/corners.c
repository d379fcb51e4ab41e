// Douglas and Peucker's simplification, of each arc: a border from one junction of regions to the next.
//
// A chord replaces a stretch of an arc only if no other vertex lies between the two, or close to the chord,
// and no other side joins its ends already. Any side that crossed the chord would have to end between the
// two, since it cannot cross the stretch. So the borders stay a plane graph with the same faces after every
// step. Vertices are bits on the grid of corners, which makes that search a look at a few words in each row.
#include "engine/segment/corners.h"

#include "kernels/math/math.h"

#include <stdlib.h>

// A longer arc is simplified in pieces, since the method can take time by the square of their length.
#define PIECE_VERTICES 1024
// Pixels between a chord and any other vertex, so that rounding or reprojecting them makes nothing cross.
#define CLEARANCE 0.25
#define OUTSIDE (-2) // a label, which makes the frame a border even beside pixels without data

typedef struct {
    int32_t x, y;
} Corner;

// A vertex of an arc, and the heading in which the arc leaves it.
typedef struct {
    Corner at;
    int heading;
} ArcVertex;

typedef struct {
    int32_t first, last;
} RowSpan;

typedef struct {
    const Regions *regions;
    double tolerance;
    uint32_t spacing;
    CornerSet vertices;
    CornerSet walked[2]; // the sides of pixels that lead east and south from each corner
    RowSpan *spans;      // for each row of corners
    ArcVertex piece[PIECE_VERTICES];
} Simplifier;

static void put(CornerSet *set, Corner at, bool is_in) {
    uint64_t *word = &set->words[(size_t)at.y * set->row_words + (size_t)at.x / 64];
    uint64_t bit = (uint64_t)1 << at.x % 64;
    *word = is_in ? *word | bit : *word & ~bit;
}

static bool has(const CornerSet *set, Corner at) {
    return corners_has(set, (size_t)at.x, (size_t)at.y);
}

static bool is_same(Corner one, Corner other) {
    return one.x == other.x && one.y == other.y;
}

static Corner step(Corner at, int heading) {
    return (Corner){at.x + (heading == EAST) - (heading == WEST),
                    at.y + (heading == SOUTH) - (heading == NORTH)};
}

static inline int32_t label_at(const Regions *regions, int32_t x, int32_t y) {
    bool is_inside = (size_t)x < regions->width && (size_t)y < regions->height;
    return is_inside ? regions_label(regions, (size_t)y * regions->width + (size_t)x) : OUTSIDE;
}

// A bit for each heading in which a border leaves the corner between four pixels.
static unsigned borders_between(int32_t north_west, int32_t north_east, int32_t south_west,
                                int32_t south_east) {
    return (unsigned)(north_east != south_east) << EAST | (unsigned)(south_west != south_east) << SOUTH |
           (unsigned)(north_west != south_west) << WEST | (unsigned)(north_west != north_east) << NORTH;
}

static unsigned borders_at(const Regions *regions, Corner at) {
    return borders_between(label_at(regions, at.x - 1, at.y - 1), label_at(regions, at.x, at.y - 1),
                           label_at(regions, at.x - 1, at.y), label_at(regions, at.x, at.y));
}

// The image's own four corners count as junctions.
static bool is_junction(const Regions *regions, Corner at, unsigned borders) {
    unsigned but_first = borders & (borders - 1);
    return (but_first & (but_first - 1)) != 0 ||
           ((at.x == 0 || (size_t)at.x == regions->width) && (at.y == 0 || (size_t)at.y == regions->height));
}

// How an arc goes on from a corner that is no junction.
static int heading_after(unsigned borders, int heading) {
    return __builtin_ctz(borders & ~(1U << (heading + 2) % HEADINGS));
}

// To begin with, the vertices are the junctions, the turns, and the spaced corners of straight sides.
static void find_vertices(void *state, size_t row, int thread) {
    Simplifier *simplifier = state;
    const Regions *regions = simplifier->regions;
    int32_t north_west = OUTSIDE, south_west = OUTSIDE;
    for (Corner at = {0, (int32_t)row}; (size_t)at.x <= regions->width; at.x++) {
        int32_t north_east = label_at(regions, at.x, at.y - 1), south_east = label_at(regions, at.x, at.y);
        unsigned borders = borders_between(north_west, north_east, south_west, south_east);
        bool is_level = borders == (1U << EAST | 1U << WEST);
        bool is_straight = is_level || borders == (1U << NORTH | 1U << SOUTH);
        uint32_t spacing = simplifier->spacing, along = (uint32_t)(is_level ? at.x : at.y);
        if (is_straight ? spacing && (along & (spacing - 1)) == 0 : borders != 0)
            put(&simplifier->vertices, at, true);
        north_west = north_east;
        south_west = south_east;
    }
}

// Whether a stretch's ends are joined by a side already, which its chord would lie on.
static bool has_twin(const Simplifier *simplifier, const ArcVertex *first, const ArcVertex *last) {
    unsigned others = borders_at(simplifier->regions, first->at) & ~(1U << first->heading);
    for (; others; others &= others - 1) {
        int heading = __builtin_ctz(others);
        Corner at = step(first->at, heading);
        for (; !has(&simplifier->vertices, at); at = step(at, heading))
            heading = heading_after(borders_at(simplifier->regions, at), heading);
        if (is_same(at, last->at))
            return true;
    }
    return false;
}

static void widen(RowSpan *span, int32_t first, int32_t last) {
    *span = (RowSpan){MIN(span->first, first), MAX(span->last, last)};
}

// Widens the rows' spans to the corners that are within the clearance of a chord.
static void span_chord(RowSpan *spans, Corner from, Corner to) {
    if (from.y == to.y)
        return; // both its ends are in that row's span
    double slope = (double)(to.x - from.x) / (to.y - from.y), reach = CLEARANCE * sqrt(1 + slope * slope);
    double left = MIN(from.x, to.x), right = MAX(from.x, to.x);
    for (int32_t y = MIN(from.y, to.y); y <= MAX(from.y, to.y); y++) {
        double x = from.x + slope * (y - from.y);
        widen(&spans[y], (int32_t)ceil(MAX(x - reach, left)), (int32_t)MIN(x + reach, right));
    }
}

static bool has_any(const CornerSet *set, int32_t row, RowSpan span) {
    const uint64_t *words = set->words + (size_t)row * set->row_words;
    for (int32_t word = span.first / 64; word <= span.last / 64; word++) {
        uint64_t from_first = word == span.first / 64 ? UINT64_MAX << span.first % 64 : UINT64_MAX;
        uint64_t to_last = word == span.last / 64 ? UINT64_MAX >> (63 - span.last % 64) : UINT64_MAX;
        if (words[word] & from_first & to_last)
            return true;
    }
    return false;
}

// Looks in each row from the leftmost to the rightmost point of a stretch and its chord.
static bool encloses_vertex(Simplifier *simplifier, const ArcVertex *first, const ArcVertex *last) {
    int32_t top = first->at.y, bottom = top;
    for (const ArcVertex *vertex = first; vertex <= last; vertex++) {
        top = MIN(top, vertex->at.y);
        bottom = MAX(bottom, vertex->at.y);
    }
    for (int32_t y = top; y <= bottom; y++)
        simplifier->spans[y] = (RowSpan){INT32_MAX, 0};
    for (const ArcVertex *vertex = first; vertex < last; vertex++) {
        Corner from = vertex[0].at, to = vertex[1].at;
        for (int32_t y = MIN(from.y, to.y); y <= MAX(from.y, to.y); y++)
            widen(&simplifier->spans[y], MIN(from.x, to.x), MAX(from.x, to.x));
    }
    span_chord(simplifier->spans, first->at, last->at);
    for (int32_t y = top; y <= bottom; y++)
        if (has_any(&simplifier->vertices, y, simplifier->spans[y]))
            return true;
    return false;
}

static void put_stretch(Simplifier *simplifier, const ArcVertex *first, const ArcVertex *last, bool is_in) {
    for (const ArcVertex *vertex = first; vertex <= last; vertex++)
        put(&simplifier->vertices, vertex->at, is_in);
}

// Drops the vertices between the ends of a stretch, if that harms nothing.
static bool take_chord(Simplifier *simplifier, const ArcVertex *first, const ArcVertex *last) {
    uint32_t extent = (uint32_t)MAX(abs(last->at.x - first->at.x), abs(last->at.y - first->at.y));
    if (extent == 0 || (simplifier->spacing && extent > simplifier->spacing) ||
        has_twin(simplifier, first, last))
        return false;
    put_stretch(simplifier, first, last, false);
    bool is_blocked = encloses_vertex(simplifier, first, last);
    if (is_blocked)
        put_stretch(simplifier, first, last, true);
    put(&simplifier->vertices, first->at, true);
    put(&simplifier->vertices, last->at, true);
    return !is_blocked;
}

static double squared_distance(Corner point, Corner from, Corner to) {
    double x = point.x - from.x, y = point.y - from.y, run = to.x - from.x, rise = to.y - from.y;
    double along = x * run + y * rise, across = x * rise - y * run, squared_length = run * run + rise * rise;
    if (along <= 0)
        return x * x + y * y;
    if (along >= squared_length)
        return (x - run) * (x - run) + (y - rise) * (y - rise);
    return across * across / squared_length;
}

// Of equals, as on a staircase, it takes the one nearest the middle.
static int find_farthest(const ArcVertex *piece, int first, int last, double *squared) {
    int farthest = first + 1;
    *squared = -1;
    for (int i = first + 1; i < last; i++) {
        double own = squared_distance(piece[i].at, piece[first].at, piece[last].at);
        if (own > *squared || (own == *squared && i + farthest < first + last)) {
            *squared = own;
            farthest = i;
        }
    }
    return farthest;
}

static void simplify_piece(Simplifier *simplifier, int count) {
    const ArcVertex *piece = simplifier->piece;
    int ends[PIECE_VERTICES], waiting = 0; // of the stretches that are still to do, the nearest last
    ends[waiting++] = count - 1;
    for (int first = 0; waiting > 0;) {
        int last = ends[waiting - 1];
        double squared;
        int farthest = find_farthest(piece, first, last, &squared);
        if (last == first + 1 || (squared <= simplifier->tolerance * simplifier->tolerance &&
                                  take_chord(simplifier, piece + first, piece + last)))
            first = ends[--waiting];
        else
            ends[waiting++] = farthest;
    }
}

// Marks the side that leaves a corner as walked, and returns whether it was not before.
static bool claim_side(Simplifier *simplifier, Corner from, int heading) {
    CornerSet *walked = &simplifier->walked[heading % 2];
    Corner owner = heading < WEST ? from : step(from, heading);
    bool is_new = !has(walked, owner);
    put(walked, owner, true);
    return is_new;
}

// Goes on to the next junction, or round to the start.
static void simplify_arc(Simplifier *simplifier, Corner start, int heading) {
    int count = 0;
    simplifier->piece[count++] = (ArcVertex){start, heading};
    for (Corner at = start; claim_side(simplifier, at, heading);) {
        at = step(at, heading);
        if (!has(&simplifier->vertices, at))
            continue;
        unsigned borders = borders_at(simplifier->regions, at);
        bool is_end = is_same(at, start) || is_junction(simplifier->regions, at, borders);
        heading = heading_after(borders, heading);
        simplifier->piece[count++] = (ArcVertex){at, heading};
        if (is_end || count == PIECE_VERTICES) {
            simplify_piece(simplifier, count);
            simplifier->piece[0] = simplifier->piece[count - 1];
            count = 1;
        }
        if (is_end)
            return;
    }
}

static void simplify_from_junction(Simplifier *simplifier, Corner at) {
    unsigned borders = borders_at(simplifier->regions, at);
    if (!is_junction(simplifier->regions, at, borders))
        return;
    for (; borders; borders &= borders - 1)
        simplify_arc(simplifier, at, __builtin_ctz(borders));
}

// An island's border has no junction. Its first corner in reading order has a side to the east.
static void simplify_island(Simplifier *simplifier, Corner at) {
    if (!has(&simplifier->walked[EAST], at) && borders_at(simplifier->regions, at) >> EAST & 1)
        simplify_arc(simplifier, at, EAST);
}

// It may also visit a corner that an earlier visit has dropped.
static void visit_vertices(Context *context, Simplifier *simplifier, void (*visit)(Simplifier *, Corner)) {
    const CornerSet *vertices = &simplifier->vertices;
    for (size_t y = 0; y <= simplifier->regions->height && context_ok(context); y++)
        for (size_t word = 0; word < vertices->row_words; word++)
            for (uint64_t bits = vertices->words[y * vertices->row_words + word]; bits; bits &= bits - 1)
                visit(simplifier, (Corner){(int32_t)(64 * word) + __builtin_ctzll(bits), (int32_t)y});
}

static size_t row_words_of(const Regions *regions) {
    return regions->width / 64 + 1;
}

static CornerSet new_set(Context *context, const Regions *regions) {
    size_t row_words = row_words_of(regions);
    return (CornerSet){CONTEXT_NEW_ZEROED(context, uint64_t, row_words * (regions->height + 1)), row_words};
}

CornerSet corners_simplify(Context *context, const Regions *regions, double tolerance, uint32_t spacing) {
    CornerSet vertices = new_set(context, regions);
    uint64_t mark = context_mark(context);
    Simplifier simplifier = {regions, tolerance, spacing, vertices,
                             .walked = {new_set(context, regions), new_set(context, regions)}};
    simplifier.spans = CONTEXT_NEW(context, RowSpan, regions->height + 1);
    if (context_ok(context))
        context_parallel(context, regions->height + 1, find_vertices, &simplifier);
    visit_vertices(context, &simplifier, simplify_from_junction);
    visit_vertices(context, &simplifier, simplify_island);
    context_release(context, mark);
    return vertices;
}

size_t corners_memory(const Regions *regions) {
    const size_t sets = 3;
    return (regions->height + 1) * (sets * row_words_of(regions) * sizeof(uint64_t) + sizeof(RowSpan));
}
