#include "engine/coral/model/printing.h"

#define LONGEST_LINK 1.0F
#define LIMB_VOXELS 2.5F   // along the radius of a thickened limb
#define FOOT_VOXELS 250.0F // along the radius of a foot
#define FOOT_HEIGHT 0.045F // as a share of the coral's longest side
#define FOOT_RADIUS 0.22F  // the same; the foot is wider where it must reach a seed
#define FOOT_SINKING 0.8F  // how far the floor is lowered, as a share of the foot's height
#define FOOT_SPACING 0.3F  // of its balls, as a share of their radius
#define STEM_RADIUS 0.6F   // the least, as a share of the foot's height
#define BLENDING_GROWTH 4  // about what the blending of the balls adds to the longest side

typedef struct {
    Vec3 centre; // of mass
    float lowest, longest;
} Extent;

static Extent extent_of(Context *context, const Skeleton *skeleton) {
    BallExtent found = {{INT32_MAX, INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN, INT32_MIN}};
    BallArgs args = {skeleton->balls, skeleton->count, .extent = CONTEXT_NEW(context, BallExtent, 1)};
    context_upload(context, args.extent, &found, sizeof found);
    skeleton_measure(context, (skeleton->count + EXTENT_RUN - 1) / EXTENT_RUN, &args);
    context_download(context, &found, args.extent, sizeof found);
    context_free(context, args.extent);
    float centre[3], longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        centre[axis] = (float)((double)(int64_t)found.sums[axis] / SKELETON_UNIT / skeleton->count);
        longest = MAX(longest, (float)(found.high[axis] - found.low[axis]) / SKELETON_UNIT);
    }
    return (Extent){vec3(centre[0], centre[1], centre[2]), (float)found.low[1] / SKELETON_UNIT, longest};
}

// A round slab that lies under the centre of mass and under every seed, and a stem from each seed down to it.
// Its balls are spaced by the coral's size, so their number does not grow with the particles.
typedef struct {
    const Ball *seeds;
    uint32_t seed_count;
    Vec3 centre; // of the slab's underside
    float height, radius;

    uint32_t first_number; // in the skeleton, of the first of `balls`
    Ball *balls;           // in host memory; NULL while they are only counted
    uint32_t count;
} Foot;

static void add_ball(Foot *foot, Ball ball) {
    if (foot->balls)
        foot->balls[foot->count] = ball;
    foot->count++;
}

static void add_stem(Foot *foot, uint32_t seed) {
    Ball stem = foot->seeds[seed];
    float step = FOOT_SPACING * foot->height;
    stem.radius = MAX(stem.radius, STEM_RADIUS * foot->height);
    for (int steps = (int)((stem.at.y - foot->centre.y) / step) + 1; steps > 0; steps--) {
        stem.parent = (int32_t)(stem.parent < 0 ? seed : foot->first_number + foot->count - 1);
        stem.at.y -= step;
        add_ball(foot, stem);
    }
}

static void add_slab(Foot *foot) {
    float step = FOOT_SPACING * foot->height;
    for (int ring = 0, rings = (int)(foot->radius / step) + 1; ring <= rings; ring++) {
        for (int i = 0, around = MAX(6 * ring, 1); i < around; i++) {
            double sine, cosine;
            math_sincos(i * MATH_TAU / around, &sine, &cosine);
            Vec3 at = vec3_step(foot->centre, vec3((float)cosine, 0, (float)sine), (float)ring * step);
            add_ball(foot, (Ball){at, foot->height, 0, -1});
        }
    }
}

static void lay_foot(Foot *foot) {
    foot->count = 0;
    for (uint32_t seed = 0; seed < foot->seed_count; seed++)
        add_stem(foot, seed);
    add_slab(foot);
}

static Foot plan_foot(const Skeleton *skeleton, Extent extent, const Ball *seeds, uint32_t seed_count) {
    Foot foot = {.seeds = seeds,
                 .seed_count = seed_count,
                 .centre = extent.centre,
                 .height = MAX(FOOT_HEIGHT * extent.longest, 1.0F),
                 .radius = FOOT_RADIUS * extent.longest,
                 .first_number = skeleton->count};
    foot.centre.y = MAX(skeleton->floor, extent.lowest) - FOOT_SINKING * foot.height;
    for (const Ball *seed = seeds; seed < seeds + seed_count; seed++) {
        float aside = vec3_length(vec3(seed->at.x - foot.centre.x, 0, seed->at.z - foot.centre.z));
        foot.radius = MAX(foot.radius, aside + seed->radius);
    }
    return foot;
}

static Box3 widened(Box3 box, float margin) {
    return box3_with_ball(box3_with_ball(box, box.low, margin), box.high, margin);
}

static void stand_on_foot(Context *context, Skeleton *skeleton, uint32_t seed_count) {
    Extent extent = extent_of(context, skeleton);
    Ball *seeds = CONTEXT_NEW_HOST(context, Ball, seed_count);
    context_download(context, seeds, skeleton->balls, seed_count * sizeof *seeds);
    if (!context_ok(context))
        return;
    Foot foot = plan_foot(skeleton, extent, seeds, seed_count);
    lay_foot(&foot);
    foot.balls = CONTEXT_NEW_HOST(context, Ball, foot.count);
    lay_foot(&foot);
    skeleton->balls =
        context_resize(context, skeleton->balls, skeleton->count, skeleton->count + foot.count, sizeof(Ball));
    if (!context_ok(context))
        return;
    context_upload(context, skeleton->balls + skeleton->count, foot.balls, foot.count * sizeof(Ball));
    context_free(context, foot.balls);
    context_free(context, seeds);
    skeleton->count += foot.count;
    skeleton->floor = foot.centre.y;
    skeleton->finest = FOOT_VOXELS / foot.radius;
    skeleton->box = widened(skeleton->box, foot.height);
    skeleton->box = box3_with_ball(skeleton->box, foot.centre, foot.radius + 2 * foot.height);
}

// Thickening makes the coral larger, and so its scale smaller. This allows for that.
static double thickness_in_lattice(Context *context, const Skeleton *skeleton, const CoralShape *shape) {
    if (shape->size == 0)
        return shape->min_thickness;
    double share = shape->min_thickness / shape->size;
    return share * (extent_of(context, skeleton).longest + BLENDING_GROWTH) /
           (1 - (shape->base ? 2 : 1) * share);
}

static void thicken(Context *context, Skeleton *skeleton, const CoralShape *shape) {
    double thickness = thickness_in_lattice(context, skeleton, shape);
    // The waist between two balls is thinner than either.
    float radius = (float)sqrt(thickness * thickness + LONGEST_LINK * LONGEST_LINK) / 2;
    BallArgs args = {skeleton->balls, skeleton->count, skeleton->particle_count, .least_radius = radius};
    skeleton_thicken(context, skeleton->count, &args);
    skeleton->box = widened(skeleton->box, 2 * radius);
    skeleton->finest = MIN(skeleton->finest, LIMB_VOXELS / radius);
    // A limb that lies on the floor must keep its thickness when it is cut.
    if (!shape->base)
        skeleton->floor -= radius;
}

void printing_prepare(Context *context, Skeleton *skeleton, const CoralShape *shape) {
    if (shape->base)
        stand_on_foot(context, skeleton, coral_shape_seeds(shape, shape->count));
    if (shape->min_thickness > 0)
        thicken(context, skeleton, shape);
}
