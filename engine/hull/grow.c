// The wide way to drive the steps of kernels/hull/surface.h: rounds in which every face tries to add its
// point at once. patches.c has the narrow way, which wastes no work and so suits a CPU.
//
// Adding the farthest point usually puts the most other points inside. But points can be arranged so that it
// removes only a few at a time. So both ways switch to random points once they have worked longer than they
// should.
#include "engine/hull/grow.h"

#include "engine/hull/patches.h"
#include "kernels/hull/rounds.h"
#include "kernels/hull/simplex.h"
#include "kernels/runtime/primitives.h"

enum {
    PATIENT_ROUNDS = 512, // after which points are picked at random
    ROUNDS_A_SWEEP = 8,
    FACES_A_VERTEX = 7,       // that are usually made on the way
    FIRST_CAPACITY = 1 << 23, // faces, at most
};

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

    for (uint32_t most_busy = growth->face_count; context_ok(context);) {
        if (args.round++ % ROUNDS_A_SWEEP == 0)
            count = sweep(context, &args, count);
        if (count == 0)
            break;
        round_claim(context, most_busy, &args);
        round_judge(context, most_busy, &args);
        context_download(context, &counts, args.counts, sizeof counts);
        uint32_t busy = counts.busy[args.round % 2];
        most_busy = busy + counts.faces - growth->face_count;
        if (busy == 0 || !growth_make_room(growth, counts.faces))
            break;
        growth->face_count = counts.faces;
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

HullSurface surface_grow(Context *context, const Points *points, const Tetrahedra *tetrahedra,
                         HullMethod method, uint32_t *face_count) {
    HullGrowth growth = {
        .context = context, .point_count = points->count, .face_count = 4 * tetrahedra->count};
    growth.capacity = MIN(points->count, FIRST_CAPACITY / FACES_A_VERTEX) * FACES_A_VERTEX;
    growth.capacity = MAX(growth.capacity, growth.face_count);
    growth.surface = (HullSurface){.points = (const Point3 *)points->coordinates,
                                   .lowest = CONTEXT_NEW_ZEROED(context, uint32_t, points->count),
                                   .faces = CONTEXT_NEW(context, Face, growth.capacity),
                                   .solids = tetrahedra->solids};
    tetrahedra_make(context, tetrahedra->count, &(TetrahedronArgs){growth.surface, tetrahedra->corners});
    if (method == HULL_WIDE)
        grow_in_rounds(&growth);
    else
        grow_in_patches(&growth);
    *face_count = growth.face_count;
    return growth.surface;
}
