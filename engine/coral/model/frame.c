#include "engine/coral/model/frame.h"

#include "engine/coral/directions.h"
#include "engine/coral/model/skeleton.h"

#define FRAME_SAMPLES 30000 // of the particles, where there are more

// They cover the sphere evenly, from pole to pole.
static Vec3 frame_direction(int i) {
    return direction_on_spiral(i, 2.0 * i / (FRAME_DIRECTIONS - 1) - 1);
}

static const Vec3 *frame_mould(Context *context, const CoralShape *shape) {
    KeptMould mould = coral_shape_mould(shape);
    Vec3 points[FRAME_DIRECTIONS];
    for (int i = 0; i < FRAME_DIRECTIONS; i++) {
        Vec3 direction = frame_direction(i);
        const Bead *outermost = mould.beads;
        float farthest = -INFINITY;
        for (const Bead *bead = mould.beads; bead < mould.beads + mould.bead_count; bead++) {
            float reach = vec3_dot(bead->at, direction) + bead->radius;
            outermost = reach > farthest ? bead : outermost;
            farthest = MAX(reach, farthest);
        }
        points[i] = vec3_step(outermost->at, direction, outermost->radius);
        points[i].y = MAX(points[i].y, coral_shape_floor(shape));
    }
    Vec3 *copy = CONTEXT_NEW(context, Vec3, FRAME_DIRECTIONS);
    context_upload(context, copy, points, sizeof points);
    return copy;
}

// A large coral's particles are only sampled, but every seed is looked at, since a distant seed may have very
// few particles.
static const Vec3 *frame_particles(Context *context, const CoralShape *shape) {
    uint32_t count = (uint32_t)result_rows(shape->result, "parents"), seeds = coral_shape_seeds(shape, count);
    uint32_t stride = count / FRAME_SAMPLES + 1;
    FrameArgs args = {
        .sites = context_import(context, result_data(shape->result, "positions"), count * sizeof(Site)),
        .seed_count = seeds,
        .stride = stride,
        .sample_count = seeds + (count - seeds + stride - 1) / stride,
        .margin = skeleton_margin(shape->form),
        .floor = coral_shape_floor(shape),
        .farthest = CONTEXT_NEW_ZEROED(context, uint64_t, FRAME_DIRECTIONS),
        .points = CONTEXT_NEW(context, Vec3, FRAME_DIRECTIONS)};
    for (int i = 0; i < FRAME_DIRECTIONS; i++)
        args.directions[i] = frame_direction(i);
    frame_search(context, (args.sample_count + FRAME_RUN - 1) / FRAME_RUN * FRAME_DIRECTIONS, &args);
    frame_place_points(context, FRAME_DIRECTIONS, &args);
    context_free(context, args.farthest);
    context_free(context, args.sites);
    return args.points;
}

const Vec3 *frame_find(Context *context, const CoralShape *shape) {
    return coral_shape_mould(shape).bead_count > 0 ? frame_mould(context, shape)
                                                   : frame_particles(context, shape);
}
