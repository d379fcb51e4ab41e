#include "kernels/collider/cuts.h"

#define AREA_UNITS 68719476736.0 // 2^36 in a square of unit side
// A cut along a face passes so far before it, to leave all its rounded corners behind.
#define FACE_CLEARANCE 2e-6
#define FACE_DISCOUNT 0.97 // of such a cut's cost, since it leaves no sliver
#define BASE_COST 0.05    // of any cut, as a share of not cutting, so that the discount also breaks ties at 0
#define SIDE_PROBE 0.7    // cells from a face, at which its sides are told apart
#define FIRST_SPREAD 0.25 // radians round the best direction, in the second stage
#define NARROWING 0.3     // of that, in each later one

enum {
    EDGE_SAMPLES = 4, // one in so many is on an edge
    TIP_ENDS = 4,     // and one in so many of the chords' ends is a tip, once those are known
    STATIONS = 8,     // along a chord
    BINS = 64,
    FACE_DIRECTIONS = 96, // of the first stage
    SAMPLE_SEED = 1,
    CHORD_SEED,
    DIRECTION_SEED,
};

KERNEL(cut_measure_areas, CutArgs) {
    Facet facet = solid_facet(&a->mesh, i);
    a->areas[i] = (uint64_t)(int64_t)(point3_length(point3_normal(facet.a, facet.b, facet.c)) * AREA_UNITS);
}

KERNEL(cut_share_areas, CutArgs) {
    a->area_starts[i] = 1 + (uint32_t)((double)a->areas[i] * a->area_share);
}

KERNEL(cut_draw_samples, CutArgs) {
    uint64_t seed = random_hash(SAMPLE_SEED, i);
    uint32_t along = (uint32_t)((i + random_unit(seed, 0)) / a->drawn_count * a->area_total);
    uint32_t triangle = stretch_of(a->area_starts, a->mesh.triangle_count, along);
    double u = random_unit(seed, 1), v = random_unit(seed, 2);
    if (i % EDGE_SAMPLES == 0) { // otherwise a cell that only just holds an edge or a corner goes unnoticed
        uint32_t side = hash_below(seed, 3);
        double share = i % (2 * EDGE_SAMPLES) == 0 ? 0 : u;
        u = side == 0 ? share : side == 1 ? 1 - share : 0;
        v = side == 0 ? 0 : side == 1 ? share : 1 - share;
    }
    a->samples[i].at = facet_point(solid_facet(&a->mesh, triangle), u, v);
    a->samples[i].triangle = triangle;
    a->owners[i] = 0;
    a->order[i] = i;
}

// The first 24 directions are those such as (3, 1, 1), eight for each axis, and the last eight are those of a
// cube's corners. They need not be of one length, since each is compared only with itself.
KERNEL_WITH_GRAIN(cut_find_tips, CutArgs, KERNEL_GRAIN / CUT_TIPS) {
    Point3 point = a->shards.points[i];
    uint64_t *tips = a->tips + a->shards.leaves[i] * CUT_TIPS;
    for (int tip = 0; tip < CUT_TIPS; tip++) {
        Point3 signed_point =
            point3(tip & 1 ? point.x : -point.x, tip & 2 ? point.y : -point.y, tip & 4 ? point.z : -point.z);
        double reach = signed_point.x + signed_point.y + signed_point.z +
                       (tip < 24 ? 2 * point3_on_axis(signed_point, tip / 8) : 0);
        raise_u64(&tips[tip], ordered_key(reach) >> 32 << 32 | i);
    }
}

KERNEL(cut_take_tips, CutArgs) {
    a->order[i] = i;
    if (i < a->drawn_count) {
        a->owners[i] = 2 * (uint64_t)leaf_of(a->nodes, 0, a->samples[i].at);
        return;
    }
    uint64_t key = a->tips[i - a->drawn_count];
    SurfaceSample tip = {a->shards.points[(uint32_t)key], POINT_NONE};
    a->samples[i] = tip;
    a->owners[i] = 2 * (uint64_t)(key ? (i - a->drawn_count) / CUT_TIPS : a->nowhere) + 1;
}

KERNEL(cut_pass_down, CutArgs) {
    uint32_t node = (uint32_t)(a->owners[i] / 2);
    if (a->nodes[node].behind)
        a->owners[i] = 2 * (uint64_t)leaf_of(a->nodes, node, a->samples[a->order[i]].at) + a->owners[i] % 2;
}

KERNEL(cut_find_spans, CutArgs) {
    if (i == 0 || a->owners[i - 1] != a->owners[i])
        a->spans[2 * a->owners[i]] = i;
    if (i + 1 == a->sample_count || a->owners[i + 1] != a->owners[i])
        a->spans[2 * a->owners[i] + 1] = i + 1;
}

KERNEL_FN uint32_t samples_in(const CutArgs *a, uint32_t cell, bool are_tips) {
    const uint32_t *span = a->spans + 4 * (size_t)cell + (are_tips ? 2 : 0);
    return span[1] - span[0];
}

KERNEL_FN SurfaceSample draw_end(const CutArgs *a, uint32_t cell, uint64_t hash) {
    bool is_tip = samples_in(a, cell, true) > 0 && (hash % TIP_ENDS == 0 || samples_in(a, cell, false) == 0);
    return a->samples[a->order[a->spans[4 * (size_t)cell + (is_tip ? 2 : 0)] +
                               hash_below(hash, samples_in(a, cell, is_tip))]];
}

// What the field has at the ends, which are on the surface, is its noise.
KERNEL_FN Chord chord_of(const CutArgs *a, uint32_t i) {
    uint32_t cell = a->cells[i / CUT_CHORDS];
    uint64_t seed = random_hash(random_hash(CHORD_SEED, cell), i % CUT_CHORDS);
    SurfaceSample from = draw_end(a, cell, seed), to = draw_end(a, cell, random_mix(seed));
    double at_start = field_at(&a->field, from.at), at_end = field_at(&a->field, to.at);
    double noise = MAX(MAX(at_start, at_end), 0.0), deepest = noise;
    for (int station = 1; station <= STATIONS; station++) {
        double distance = field_at(&a->field, point3_mix(from.at, to.at, station / (STATIONS + 1.0)));
        deepest = MAX(deepest, distance);
    }
    uint32_t steps = (uint32_t)((deepest - noise) * FIELD_STEPS);
    Chord chord = {from.at, to.at, from.triangle, steps * steps};
    return chord;
}

KERNEL_WITH_GRAIN(cut_survey, CutArgs, KERNEL_GRAIN / STATIONS) {
    uint32_t weight = chord_of(a, i).weight, cell = a->cells[i / CUT_CHORDS];
    CellSurvey *survey = &a->surveys[i / CUT_CHORDS];
    if (i % CUT_CHORDS == 0)
        survey->samples = samples_in(a, cell, false) + samples_in(a, cell, true);
    if (weight == 0)
        return;
    atomic_add_u64(&survey->weight, weight);
    raise_u32(&survey->heaviest, weight);
}

KERNEL_WITH_GRAIN(cut_draw_chords, CutArgs, KERNEL_GRAIN / STATIONS) {
    a->chords[i] = chord_of(a, i);
    a->chord_places[i] = a->chords[i].weight > 0;
}

KERNEL(cut_keep_heavy_chords, CutArgs) {
    if (a->chords[i].weight > 0)
        a->heavy_chords[a->chord_places[i]] = a->chords[i];
}

typedef struct {
    const Chord *list;
    uint32_t count;
} Chords;

// The plane of the face at a chord's start, with the solid behind it.
KERNEL_FN Plane plane_of_face(const CutArgs *a, const Chord *chord) {
    Facet facet = solid_facet(&a->mesh, chord->triangle);
    Point3 normal = point3_unit(point3_normal(facet.a, facet.b, facet.c));
    double reach = SIDE_PROBE * a->field.cell;
    if (field_at(&a->field, point3_step(chord->from, normal, reach)) <
        field_at(&a->field, point3_step(chord->from, normal, -reach)))
        normal = point3_times(normal, -1);
    Plane plane = {normal, point3_dot(normal, chord->from) + FACE_CLEARANCE};
    return plane;
}

KERNEL_FN Point3 random_direction(uint64_t seed) {
    double height = random_signed(seed, 0), sine, cosine;
    math_sincos(MATH_TAU * random_unit(seed, 1), &sine, &cosine);
    return point3(sqrt(1 - height * height) * cosine, sqrt(1 - height * height) * sine, height);
}

// The least key of the stages before `end`. Its low half is the plane's number.
KERNEL_FN uint64_t best_before(const CutArgs *a, uint32_t cell, int end) {
    uint64_t best = UINT64_MAX;
    for (int stage = 0; stage < end; stage++)
        best = MIN(best, a->best[(size_t)cell * CUT_STAGES + stage]);
    return best;
}

// Tries a plane at BINS offsets, among them its own. Moves it to the best, and returns the cost there.
KERNEL_FN double slide_plane(Chords chords, Plane *plane, bool is_face) {
    double low = INFINITY, high = -INFINITY;
    for (uint32_t i = 0; i < chords.count; i++) {
        double from = plane_height(*plane, chords.list[i].from), to = plane_height(*plane, chords.list[i].to);
        low = MIN(low, MIN(from, to));
        high = MAX(high, MAX(from, to));
    }
    if (!(high - low > FACE_CLEARANCE))
        return INFINITY;
    double width = (high - low) / (BINS - 1), density = 1 / width, total = 0, ends[BINS], starts[BINS];
    int32_t own = -math_floor(low * density);
    for (int bin = 0; bin < BINS; bin++)
        ends[bin] = starts[bin] = 0;
    for (uint32_t i = 0; i < chords.count; i++) {
        int32_t from = math_floor(plane_height(*plane, chords.list[i].from) * density) + own;
        int32_t to = math_floor(plane_height(*plane, chords.list[i].to) * density) + own;
        starts[CLAMP(MIN(from, to), 0, BINS - 1)] += chords.list[i].weight;
        ends[CLAMP(MAX(from, to), 0, BINS - 1)] += chords.list[i].weight;
        total += chords.list[i].weight;
    }
    double behind = 0, before = total, least = INFINITY;
    int first = 0, last = 0; // of the planes that tie
    for (int bin = 1; bin < BINS; bin++) {
        behind += ends[bin - 1];
        before -= starts[bin - 1];
        double cost = (sqrt(behind) + sqrt(before) + BASE_COST * sqrt(total)) *
                      (is_face && bin == own ? FACE_DISCOUNT : 1);
        double height = (bin - own) * width;
        if (height <= low || height >= high || cost > least || (cost == least && last + 1 < bin))
            continue;
        first = cost < least ? bin : first;
        last = bin;
        least = cost;
    }
    int middle = (first + last) / 2;
    plane->offset += (middle - own) * width;
    return least;
}

KERNEL_WITH_GRAIN(cut_try_directions, CutArgs, 8) {
    uint32_t directions = a->stage == 0 ? CUT_FIRST_DIRECTIONS : CUT_LATER_DIRECTIONS, cell = i / directions;
    uint32_t number =
        i % directions + (a->stage == 0 ? 0 : CUT_FIRST_DIRECTIONS + (a->stage - 1) * CUT_LATER_DIRECTIONS);
    uint32_t first = a->chord_places[(size_t)cell * CUT_CHORDS];
    Chords chords = {a->heavy_chords + first, a->chord_places[((size_t)cell + 1) * CUT_CHORDS] - first};
    Plane *planes = a->planes + (size_t)cell * CUT_DIRECTIONS;
    uint64_t seed = random_hash(random_hash(DIRECTION_SEED, a->cells[cell]), number),
             best = best_before(a, cell, a->stage);
    Plane plane = {number < 3 ? point3(number == 0, number == 1, number == 2) : random_direction(seed), 0};
    if (a->stage > 0 && best != UINT64_MAX)
        plane.normal = point3_unit(point3_step(planes[(uint32_t)best].normal, plane.normal,
                                               FIRST_SPREAD * math_pow(NARROWING, a->stage - 1)));
    plane.offset = point3_dot(plane.normal, chords.list[0].from);
    const Chord *chord = &chords.list[hash_below(seed, chords.count)];
    bool is_face = number >= 3 && number < FACE_DIRECTIONS && chord->triangle != POINT_NONE;
    if (is_face)
        plane = plane_of_face(a, chord);
    double cost = slide_plane(chords, &plane, is_face);
    planes[number] = plane;
    if (cost < INFINITY)
        lower_u64(&a->best[(size_t)cell * CUT_STAGES + a->stage], math_to_bits(cost) >> 32 << 32 | number);
}

KERNEL(cut_choose, CutArgs) {
    uint64_t best = best_before(a, i, CUT_STAGES);
    Plane none = {{0, 0, 0}, 0};
    a->chosen[i] = best == UINT64_MAX ? none : a->planes[(size_t)i * CUT_DIRECTIONS + (uint32_t)best];
}
