// Two ways to drive the steps of kernels/hull/surface.h. The wide way runs rounds in which every face tries
// to add its point at once. The narrow way adds one point after another, which wastes no work and so suits a
// CPU.
//
// Adding the farthest point usually puts the most other points inside. But points can be arranged so that it
// removes only a few at a time. So both ways switch to random points once they have worked longer than they
// should.
#include "engine/hull/grow.h"

#include "kernels/hull/rounds.h"
#include "kernels/runtime/primitives.h"

enum {
    PATIENT_ROUNDS = 512,
    PATIENT_MOVES = 3, // of each point, for each bit of their count
    ROUNDS_A_SWEEP = 8,
    WORK_A_CHECK = 1 << 18, // between two reports of progress
    FACES_A_VERTEX = 7,     // that are usually made on the way
    FIRST_CAPACITY = 1 << 23,
};

typedef struct {
    Context *context;
    HullSurface surface;
    uint32_t point_count, face_count, capacity;
    uint32_t cones; // points added so far; this and `work` are used only when points are added in turn
    size_t work;    // faces made and points moved
} HullGrowth;

static bool add_faces(HullGrowth *growth, size_t total) {
    if (total > SURFACE_MAX_FACES)
        return context_fail(growth->context, STATUS_TOO_LARGE, "the hull takes more than %u faces to build",
                            SURFACE_MAX_FACES);
    if (total > growth->capacity) {
        growth->capacity = (uint32_t)MIN(total + total / 2, SURFACE_MAX_FACES);
        growth->surface.faces = context_resize(growth->context, growth->surface.faces, growth->face_count,
                                               growth->capacity, sizeof(Face));
    }
    growth->face_count = (uint32_t)total;
    return growth->context->status == STATUS_OK;
}

static uint32_t edge_between(const Face *faces, uint32_t from, uint32_t to) {
    uint32_t edge = 0;
    while (edge % 4 == 3 || edge_start(faces, edge) != from || edge_start(faces, edge_next(edge)) != to)
        edge++;
    return edge;
}

// Each corner comes first in one face, as surface_locate expects.
static void make_tetrahedron(HullGrowth *growth, const uint32_t corners[4]) {
    static const int outward[4][3] = {{0, 2, 1}, {1, 2, 3}, {2, 0, 3}, {3, 0, 1}};
    Context *context = growth->context;
    Point3 at[4];
    for (int i = 0; i < 4 && context_ok(context); i++) {
        context_download(context, &at[i], growth->surface.points + corners[i], sizeof at[i]);
        context_upload(context, growth->surface.lowest + corners[i], &corners[i], sizeof corners[i]);
    }
    if (!context_ok(context))
        return;
    bool is_mirrored = height_above(at[0], at[1], at[2], at[3]) < 0;
    Face faces[4];
    for (int i = 0; i < 4; i++) {
        const int *order = outward[i];
        faces[i] = (Face){.waiting = POINT_NONE};
        faces[i].corners[0] = corners[order[0]];
        faces[i].corners[1] = corners[order[is_mirrored ? 2 : 1]];
        faces[i].corners[2] = corners[order[is_mirrored ? 1 : 2]];
    }
    for (int i = 0; i < 4; i++)
        for (int side = 0; side < 3; side++)
            faces[i].twins[side] =
                edge_between(faces, faces[i].corners[(side + 1) % 3], faces[i].corners[side]);
    context_upload(context, growth->surface.faces, faces, sizeof faces);
}

// Drops the points that are now inside from the list, and returns how many are left.
static uint32_t sweep(Context *context, RoundArgs *args, uint32_t count) {
    uint32_t *left = CONTEXT_NEW(context, uint32_t, count);
    count = primitive_compact(context, args->keep, count, left);
    if (args->outside)
        points_look_up(context, count, &(LookUpArgs){args->outside, left, left});
    context_free(context, args->outside);
    args->outside = left;
    return count;
}

static void grow_in_rounds(HullGrowth *growth) {
    Context *context = growth->context;
    uint32_t count = growth->point_count;
    // A busy face has a waiting point of its own, or had one until the last round. So a list of them needs
    // room for twice the points.
    RoundArgs args = {.surface = growth->surface,
                      .counts = CONTEXT_NEW(context, RoundCounts, 1),
                      .cones = CONTEXT_NEW(context, Cone, 2 * (size_t)count),
                      .homes = CONTEXT_NEW(context, uint32_t, count),
                      .losses = CONTEXT_NEW_ZEROED(context, uint8_t, count),
                      .keep = CONTEXT_NEW(context, uint8_t, count)};
    for (int list = 0; list < 2; list++)
        args.busy[list] = CONTEXT_NEW(context, uint32_t, 2 * (size_t)count);
    RoundCounts counts = {.faces = growth->face_count};
    context_upload(context, args.counts, &counts, sizeof counts);
    round_locate(context, count, &args);

    for (uint32_t most_busy = 4; context_ok(context);) {
        if (args.round++ % ROUNDS_A_SWEEP == 0)
            count = sweep(context, &args, count);
        if (count == 0)
            break;
        round_claim(context, most_busy, &args);
        round_judge(context, most_busy, &args);
        context_download(context, &counts, args.counts, sizeof counts);
        uint32_t busy = counts.busy[args.round % 2];
        most_busy = busy + counts.faces - growth->face_count;
        if (busy == 0 || !add_faces(growth, counts.faces))
            break;
        args.surface.faces = growth->surface.faces;
        args.surface.at_random = args.round > PATIENT_ROUNDS;
        round_build(context, busy, &args);
        round_relocate(context, count, &args);
        context_progress(context, "hull", 0.9 - 0.6 * count / growth->point_count);
    }
    const void *scratch[] = {args.cones,   args.homes,   args.losses, args.keep,
                             args.busy[0], args.busy[1], args.outside};
    for (size_t i = 0; i < COUNT_OF(scratch); i++)
        context_free(context, scratch[i]);
}

static void enlist(const HullSurface *surface, uint32_t *next, uint32_t index, Sighting sighting) {
    if (sighting.height <= 0)
        return;
    Face *face = &surface->faces[sighting.face];
    uint64_t key = sighting_key(surface, sighting, index);
    face->farthest = MAX(face->farthest, key);
    next[index] = face->waiting;
    face->waiting = index;
}

// Hands the points of the replaced faces on to the cone, and returns how many there were.
static size_t move_points(const HullSurface *surface, uint32_t *next, uint32_t root, uint64_t ticket) {
    size_t moved = 0;
    uint32_t edge = 4 * root;
    do {
        Face *face = &surface->faces[edge / 4];
        for (; face->waiting != POINT_NONE; moved++) {
            uint32_t index = face->waiting;
            face->waiting = next[index];
            enlist(surface, next, index, surface_relocate(surface, face->cone, index));
        }
        edge = tour_next(surface->faces, edge, ticket);
    } while (edge != 4 * root);
    return moved;
}

// Lists the faces from `first` on that points wait on, in the order of their farthest points. That is an
// order in space, so each step finds most of what it needs in the cache.
static uint32_t list_busy(const HullGrowth *growth, uint32_t first, uint64_t *keys, uint32_t *busy) {
    const Face *faces = growth->surface.faces;
    uint32_t count = 0;
    for (uint32_t face = first; face < growth->face_count; face++) {
        if (faces[face].waiting != POINT_NONE) {
            keys[count] = key_point(faces[face].farthest);
            busy[count++] = face;
        }
    }
    primitive_sort(growth->context, keys, busy, count, bits_needed(growth->point_count));
    return count;
}

static void add_farthest(HullGrowth *growth, uint32_t *next, uint32_t root) {
    HullSurface *surface = &growth->surface;
    uint64_t ticket = ticket_of(++growth->cones, root);
    surface_claim(surface, root, ticket, true);
    uint32_t first = growth->face_count, size = surface_horizon(surface->faces, root, ticket);
    if (!add_faces(growth, (size_t)first + size))
        return;
    surface_build_cone(surface, root, ticket, first, size);
    size_t before = growth->work, count = growth->point_count;
    growth->work += size + move_points(surface, next, root, ticket);
    surface->at_random = growth->work > count * PATIENT_MOVES * (size_t)bits_needed(count);
    if (before / WORK_A_CHECK != growth->work / WORK_A_CHECK)
        context_progress(growth->context, "hull", 0.3 + 0.6 * growth->cones / growth->point_count);
}

// Faces are taken a generation at a time, so the surface is refined evenly.
static void grow_in_turn(HullGrowth *growth) {
    Context *context = growth->context;
    uint32_t count = growth->point_count, *next = CONTEXT_NEW(context, uint32_t, count);
    uint32_t *busy = CONTEXT_NEW(context, uint32_t, count);
    uint64_t *keys = CONTEXT_NEW(context, uint64_t, count);
    if (!context_ok(context))
        return;
    for (uint32_t index = 0; index < count; index++)
        enlist(&growth->surface, next, index, surface_locate(&growth->surface, index));
    for (uint32_t first = 0; first < growth->face_count && context_ok(context);) {
        uint32_t busy_count = list_busy(growth, first, keys, busy);
        first = growth->face_count;
        for (uint32_t i = 0; i < busy_count && context->status == STATUS_OK; i++)
            if (growth->surface.faces[busy[i]].waiting != POINT_NONE)
                add_farthest(growth, next, busy[i]);
    }
    context_free(context, keys);
    context_free(context, busy);
    context_free(context, next);
}

HullSurface surface_grow(Context *context, const Points *points, const uint32_t corners[4], HullMethod method,
                         uint32_t *face_count) {
    HullGrowth growth = {.context = context, .point_count = points->count, .face_count = 4};
    growth.capacity = MIN(points->count, FIRST_CAPACITY / FACES_A_VERTEX) * FACES_A_VERTEX;
    growth.surface = (HullSurface){.points = (const Point3 *)points->coordinates,
                                   .lowest = CONTEXT_NEW_ZEROED(context, uint32_t, points->count),
                                   .faces = CONTEXT_NEW(context, Face, growth.capacity)};
    make_tetrahedron(&growth, corners);
    if (method == HULL_WIDE)
        grow_in_rounds(&growth);
    else
        grow_in_turn(&growth);
    *face_count = growth.face_count;
    return growth.surface;
}
