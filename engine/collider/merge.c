// The cheapest pair of neighbours is joined, again and again. A pair costs the volume that its hull adds to
// theirs, in which what lies outside the mesh counts twice. Each part is judged by a few dozen of its hull's
// vertices.
#include "engine/collider/merge.h"

#include "engine/collider/small_hull.h"

#define SAMPLE_SPACING 2.5 // cells
#define DEPTH_WEIGHT 8     // of the cube of how far a hull strays, so that a needle across a gap is not cheap
#define CENTRE_WEIGHT 0.1  // of the distance between two boxes' middles, beside the gap between them

enum {
    OUTLINE_VERTICES = 40,
    NEIGHBOURS = 10,
};

typedef struct {
    uint32_t other;
    double cost, deepest;
} Match;

typedef struct {
    Point3 outline[OUTLINE_VERTICES], low, high;
    uint32_t outline_count;
    double deepest; // as in HullExcess; 0 for a piece, since that cannot be helped
    double burden;  // whose rise is the cost of a pair
    uint32_t heir;  // the part that it was joined into; 0 while it stands
    Match matches[NEIGHBOURS];
    uint32_t match_count;
} Part;

// A thread's own.
typedef struct {
    SmallHull hull;
    Outsider outsiders[2 * OUTLINE_VERTICES];
} Bench;

typedef struct {
    PointSets pieces;
    Outsider *outsiders; // for each of their points
    const DistanceField *field;
    Part *parts; // the pieces, and then each pair that is joined
    uint32_t count;
    uint32_t first_new; // of the parts whose matches are being costed
    Bench *benches;
} Merger;

static double burden_of(const Merger *merger, const SmallHull *hull, double *deepest) {
    HullExcess excess = small_hull_excess(hull, merger->field, SAMPLE_SPACING);
    *deepest = excess.deepest;
    double depth = excess.deepest * merger->field->cell;
    return small_hull_volume(hull) + excess.volume + DEPTH_WEIGHT * depth * depth * depth;
}

static void outline_part(const Merger *merger, const SmallHull *hull, Part *part) {
    double deepest;
    *part = (Part){.low = hull->vertices[0],
                   .high = hull->vertices[0],
                   .outline_count = hull->vertex_count,
                   .burden = burden_of(merger, hull, &deepest)};
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        part->outline[i] = hull->vertices[i];
        part->low = point3_least(part->low, hull->vertices[i]);
        part->high = point3_greatest(part->high, hull->vertices[i]);
    }
}

static void outline_piece(void *state, size_t piece, int thread) {
    Merger *merger = state;
    uint32_t first = merger->pieces.starts[piece], count = merger->pieces.starts[piece + 1] - first;
    SmallHull *hull = &merger->benches[thread].hull;
    small_hull_make(hull, merger->pieces.points + first, count, OUTLINE_VERTICES, merger->outsiders + first);
    outline_part(merger, hull, &merger->parts[piece]);
}

static void wrap_pair(const Part *one, const Part *other, uint32_t most_vertices, Bench *bench) {
    Point3 points[2 * OUTLINE_VERTICES];
    memcpy(points, one->outline, one->outline_count * sizeof *points);
    memcpy(points + one->outline_count, other->outline, other->outline_count * sizeof *points);
    small_hull_make(&bench->hull, points, (size_t)one->outline_count + other->outline_count, most_vertices,
                    bench->outsiders);
}

static double remoteness(const Part *one, const Part *other) {
    Point3 gap = point3_greatest(point3_minus(one->low, other->high), point3_minus(other->low, one->high));
    Point3 apart =
        point3_minus(point3_mix(one->low, one->high, 0.5), point3_mix(other->low, other->high, 0.5));
    return point3_length(point3_greatest(gap, point3(0, 0, 0))) + CENTRE_WEIGHT * point3_length(apart);
}

static bool has_match(const Part *part, uint32_t other) {
    for (uint32_t i = 0; i < part->match_count; i++)
        if (part->matches[i].other == other)
            return true;
    return false;
}

// Lists the nearest parts that stand, but for those that have listed this one. Their `cost` is used to sort
// them.
static void find_matches(Merger *merger, uint32_t number) {
    Part *part = &merger->parts[number];
    Match nearest[NEIGHBOURS + 1];
    uint32_t count = 0;
    for (uint32_t other = 0; other < merger->count; other++) {
        if (other == number || merger->parts[other].heir)
            continue;
        Match match = {other, remoteness(part, &merger->parts[other])};
        uint32_t at = count;
        for (; at > 0 && nearest[at - 1].cost > match.cost; at--)
            nearest[at] = nearest[at - 1];
        nearest[at] = match;
        count = MIN(count + 1, NEIGHBOURS);
    }
    for (uint32_t i = 0; i < count; i++)
        if (!has_match(&merger->parts[nearest[i].other], number))
            part->matches[part->match_count++] = nearest[i];
}

static void cost_match(void *state, size_t index, int thread) {
    Merger *merger = state;
    Part *part = &merger->parts[merger->first_new + index / NEIGHBOURS];
    if (index % NEIGHBOURS >= part->match_count)
        return;
    Match *match = &part->matches[index % NEIGHBOURS];
    const Part *other = &merger->parts[match->other];
    wrap_pair(part, other, 2 * OUTLINE_VERTICES, &merger->benches[thread]);
    match->cost =
        burden_of(merger, &merger->benches[thread].hull, &match->deepest) - part->burden - other->burden;
}

static void match_new_parts(Context *context, Merger *merger) {
    for (uint32_t number = merger->first_new; number < merger->count; number++)
        find_matches(merger, number);
    context_parallel(context, (size_t)(merger->count - merger->first_new) * NEIGHBOURS, cost_match, merger);
    merger->first_new = merger->count;
}

// Returns false if no pair stays within `depth`.
static bool join_cheapest(Merger *merger, double depth) {
    Part *parts = merger->parts, *one = NULL;
    const Match *best = NULL;
    for (Part *part = parts; part < parts + merger->count; part++) {
        for (const Match *match = part->matches; !part->heir && match < part->matches + part->match_count;
             match++) {
            if (!parts[match->other].heir && match->deepest <= depth && (!best || match->cost < best->cost)) {
                one = part;
                best = match;
            }
        }
    }
    if (!best)
        return false;
    wrap_pair(one, &parts[best->other], OUTLINE_VERTICES, merger->benches);
    outline_part(merger, &merger->benches->hull, &parts[merger->count]);
    parts[merger->count].deepest = best->deepest;
    one->heir = parts[best->other].heir = merger->count++;
    return true;
}

static bool all_are_within(const Merger *merger, double depth) {
    for (const Part *part = merger->parts; part < merger->parts + merger->count; part++)
        if (!part->heir && part->deepest > depth)
            return false;
    return true;
}

// Puts together the points of the pieces in each part that stands.
static PointSets gather_parts(Context *context, const Merger *merger) {
    const PointSets *pieces = &merger->pieces;
    PointSets sets = {CONTEXT_NEW_HOST(context, Point3, pieces->starts[pieces->count]),
                      CONTEXT_NEW_HOST(context, uint32_t, (size_t)pieces->count + 1)};
    if (!context_ok(context))
        return (PointSets){0};
    Part *parts = merger->parts;
    for (uint32_t number = merger->count; number-- > 0;)
        parts[number].heir = parts[number].heir ? parts[parts[number].heir].heir : number;
    uint32_t size = sets.starts[0] = 0;
    for (uint32_t number = 0; number < merger->count; number++) {
        if (parts[number].heir != number)
            continue;
        for (uint32_t piece = 0; piece < pieces->count; piece++)
            for (uint32_t i = pieces->starts[piece];
                 parts[piece].heir == number && i < pieces->starts[piece + 1]; i++)
                sets.points[size++] = pieces->points[i];
        sets.starts[++sets.count] = size;
    }
    return sets;
}

PointSets pieces_merge(Context *context, PointSets pieces, const DistanceField *field, uint32_t most,
                       double depth) {
    if (pieces.count <= 1)
        return pieces;
    Merger merger = {
        pieces,       CONTEXT_NEW_HOST(context, Outsider, pieces.starts[pieces.count]),
        field,        CONTEXT_NEW_HOST(context, Part, 2 * (size_t)pieces.count),
        pieces.count, .benches = CONTEXT_NEW_HOST(context, Bench, (size_t)context_threads(context))};
    context_parallel(context, pieces.count, outline_piece, &merger);
    context_free(context, merger.outsiders);
    for (uint32_t standing = pieces.count;
         context_progress(context, "merge", 0.9 - 0.2 * standing / pieces.count); standing--) {
        if (standing <= most && !all_are_within(&merger, depth))
            break;
        match_new_parts(context, &merger);
        if (!context_ok(context) || !join_cheapest(&merger, standing > most ? INFINITY : depth))
            break;
    }
    PointSets parts = gather_parts(context, &merger);
    context_free(context, pieces.points);
    return parts;
}

size_t merge_memory(size_t pieces) {
    return 2 * pieces * sizeof(Part);
}
