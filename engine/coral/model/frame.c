#include "engine/coral/model/frame.h"

#include "engine/coral/model/skeleton.h"

#define FRAME_SAMPLES 30000 // of the particles, where there are more

// A spiral that covers the sphere evenly, from pole to pole.
static Vec3 direction_on_spiral(int i) {
    double y = 2.0 * i / (FRAME_DIRECTIONS - 1) - 1, ring = sqrt(1 - y * y), sine, cosine;
    math_sincos(i * CORAL_GOLDEN_ANGLE, &sine, &cosine);
    return vec3((float)(ring * cosine), (float)y, (float)(ring * sine));
}

// A large coral's particles are only sampled, but every seed is looked at, since a distant seed may have very
// few particles.
const Vec3 *frame_find(Context *context, const CoralShape *shape, const Site *sites) {
    uint32_t count = (uint32_t)result_rows(shape->result, "parents"), seeds = coral_shape_seeds(shape, count);
    uint32_t stride = count / FRAME_SAMPLES + 1;
    FrameArgs args = {.sites = sites,
                      .seed_count = seeds,
                      .stride = stride,
                      .sample_count = seeds + (count - seeds + stride - 1) / stride,
                      .margin = skeleton_margin(shape->form),
                      .floor = coral_shape_floor(shape),
                      .farthest = CONTEXT_NEW_ZEROED(context, uint64_t, FRAME_DIRECTIONS),
                      .points = CONTEXT_NEW(context, Vec3, FRAME_DIRECTIONS)};
    for (int i = 0; i < FRAME_DIRECTIONS; i++)
        args.directions[i] = direction_on_spiral(i);
    frame_search(context, (args.sample_count + FRAME_RUN - 1) / FRAME_RUN * FRAME_DIRECTIONS, &args);
    frame_place_points(context, FRAME_DIRECTIONS, &args);
    context_free(context, args.farthest);
    return args.points;
}
