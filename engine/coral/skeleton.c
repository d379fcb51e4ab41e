#include "engine/coral/skeleton.h"

#include "kernels/noise.h"

#define LONGEST_LINK 1.0F
#define LIMB_VOXELS 2.5F   // along the radius of a thickened limb
#define FOOT_VOXELS 250.0F // along the radius of a foot
#define FOOT_HEIGHT 0.045F // as a share of the coral's longest side
#define FOOT_SPACING 0.3F  // of its balls, as a share of their radius

// How a form is fleshed out. A limb's radius is `tip` times its descendants to the power `taper`.
typedef struct {
    float tip, taper, blend;
    float twig;    // side branches of fewer links than this are drawn in towards their limb
    float grooves; // their spacing, as a share of the cube root of the particles; 0 for none
    int easings;
    Color color;
} Flesh;

static const Flesh fleshes[] = {
    [CORAL_CLASSIC] = {0.42F, 0.2F, 0.7F, 0, 0, 4, 0xf2705cff},
    [CORAL_BRANCHING] = {0.46F, 0.2F, 0.7F, 26, 0, 10, 0xee9a58ff},
    [CORAL_TABLE] = {0.42F, 0.17F, 0.7F, 0, 0, 4, 0x62b09aff},
    [CORAL_FAN] = {0.33F, 0.2F, 0.6F, 0, 0, 6, 0xc04c96ff},
    [CORAL_MASSIVE] = {0.5F, 0.05F, 3.6F, 0, 0.22F, 2, 0xbdb562ff},
    [CORAL_COLUMN] = {0.6F, 0.1F, 1.6F, 0, 0, 2, 0xd6a468ff},
};

float skeleton_margin(CoralForm form) {
    return fleshes[form].tip + fleshes[form].blend;
}

Color coral_color(CoralForm form) {
    return fleshes[form].color;
}

typedef struct {
    uint32_t weight;    // itself and its descendants
    int32_t heir;       // its heaviest child, or -1
    uint32_t from_base; // links to its seed
    float stretch;      // of its link, as drawn
    uint32_t to_tip;    // links to its farthest descendant
} Lineage;

// Returns the most links between a seed and a tip.
static uint32_t trace_lineage(const int32_t *parents, uint32_t count, Lineage *lineage) {
    uint32_t longest = 1;
    for (uint32_t i = 0; i < count; i++) {
        lineage[i] = (Lineage){1, -1, parents[i] < 0 ? 0 : lineage[parents[i]].from_base + 1, 1, 0};
        longest = MAX(longest, lineage[i].from_base);
    }
    for (uint32_t i = count; i-- > 0 && parents[i] >= 0;) {
        Lineage *parent = &lineage[parents[i]];
        parent->weight += lineage[i].weight;
        parent->to_tip = MAX(parent->to_tip, lineage[i].to_tip + 1);
        if (parent->heir < 0 || lineage[i].weight > lineage[parent->heir].weight)
            parent->heir = (int32_t)i;
    }
    return longest;
}

// Draws each ball towards the middle of its parent and its heir, which straightens the lattice's stairs.
static void ease(Ball *balls, const Lineage *lineage, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (balls[i].parent < 0 || lineage[i].heir < 0)
            continue;
        const float *parent = balls[balls[i].parent].at, *heir = balls[lineage[i].heir].at;
        for (int axis = 0; axis < 3; axis++)
            balls[i].at[axis] = 0.5F * balls[i].at[axis] + 0.25F * (parent[axis] + heir[axis]);
    }
}

// Short side branches become knobs, which lets the limbs be seen.
static void draw_in_twigs(Ball *balls, const Site *sites, Lineage *lineage, uint32_t count, float twig) {
    for (uint32_t i = 0; i < count; i++) {
        int32_t parent = balls[i].parent;
        if (parent < 0)
            continue;
        float own = 0.25F + 0.75F * (float)lineage[i].to_tip / twig;
        float stretch = lineage[parent].heir == (int32_t)i ? lineage[parent].stretch : MIN(own, 1.0F);
        lineage[i].stretch = stretch;
        balls[i].at[0] = balls[parent].at[0] + stretch * (float)(sites[i].x - sites[parent].x);
        balls[i].at[1] = balls[parent].at[1] + stretch * (float)(sites[i].y - sites[parent].y);
        balls[i].at[2] = balls[parent].at[2] + stretch * (float)(sites[i].z - sites[parent].z);
    }
}

static void shorten_links(Ball *balls, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (balls[i].parent < 0)
            continue;
        const float *parent = balls[balls[i].parent].at;
        float *at = balls[i].at, x = at[0] - parent[0], y = at[1] - parent[1], z = at[2] - parent[2];
        float length = sqrtf(x * x + y * y + z * z);
        for (int axis = 0; axis < 3 && length > LONGEST_LINK; axis++)
            at[axis] = parent[axis] + (at[axis] - parent[axis]) * (LONGEST_LINK / length);
    }
}

static void place_balls(Context *context, const CoralShape *shape, Ball *balls) {
    const Site *sites = result_data(shape->result, "positions");
    const int32_t *parents = result_data(shape->result, "parents");
    const Flesh *flesh = &fleshes[shape->form];
    Lineage *lineage = CONTEXT_NEW_HOST(context, Lineage, shape->count);
    if (!lineage)
        return;
    float longest = (float)trace_lineage(parents, shape->count, lineage);
    float common_radii[64]; // of the light particles, which are most
    for (uint32_t weight = 0; weight < COUNT_OF(common_radii); weight++)
        common_radii[weight] = (float)math_pow(weight, flesh->taper);
    for (uint32_t i = 0; i < shape->count; i++) {
        uint32_t weight = lineage[i].weight;
        float girth =
            weight < COUNT_OF(common_radii) ? common_radii[weight] : (float)math_pow(weight, flesh->taper);
        float out = (float)lineage[i].from_base / longest, tip = 4 / (4 + (float)lineage[i].to_tip);
        balls[i] = (Ball){{(float)sites[i].x, (float)sites[i].y, (float)sites[i].z},
                          flesh->tip * girth,
                          sqrtf(out) * (0.6F + 0.4F * tip),
                          parents[i]};
    }
    if (flesh->twig > 0)
        draw_in_twigs(balls, sites, lineage, shape->count, flesh->twig);
    for (int pass = 0; pass < flesh->easings && context_ok(context); pass++)
        ease(balls, lineage, shape->count);
    shorten_links(balls, shape->count);
    context_free(context, lineage);
}

typedef struct {
    float low[3], high[3], longest;
} Extent;

static Extent extent_of(const Ball *balls, uint32_t count) {
    Extent extent = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, 0};
    for (int axis = 0; axis < 3; axis++) {
        for (uint32_t i = 0; i < count; i++) {
            extent.low[axis] = MIN(extent.low[axis], balls[i].at[axis] - balls[i].radius);
            extent.high[axis] = MAX(extent.high[axis], balls[i].at[axis] + balls[i].radius);
        }
        extent.longest = MAX(extent.longest, extent.high[axis] - extent.low[axis]);
    }
    return extent;
}

// Counts the ball, and stores it if there is somewhere to.
static void add_ball(Ball *balls, uint32_t *count, Ball ball) {
    if (balls)
        balls[*count] = ball;
    ++*count;
}

// A round slab under the centre of mass and every seed, and a stem from each seed down to it.
// Returns the number of balls with these.
static uint32_t add_foot(Skeleton *skeleton, const Extent *extent, float level, Ball *balls) {
    uint32_t count = skeleton->count;
    double mass[3] = {0};
    for (uint32_t i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++)
            mass[axis] += skeleton->balls[i].at[axis];
    float x = (float)(mass[0] / count), z = (float)(mass[2] / count);
    float height = MAX(FOOT_HEIGHT * extent->longest, 1.0F), step = FOOT_SPACING * height;
    float reach = 0.22F * extent->longest;
    for (uint32_t i = 0; i < skeleton->count && skeleton->balls[i].parent < 0; i++) {
        Ball stem = skeleton->balls[i];
        float aside = sqrtf((stem.at[0] - x) * (stem.at[0] - x) + (stem.at[2] - z) * (stem.at[2] - z));
        reach = MAX(reach, aside + stem.radius);
        stem.radius = MAX(stem.radius, 0.6F * height);
        for (int steps = (int)((stem.at[1] - level) / step) + 1; steps > 0; steps--) {
            stem.parent = stem.parent < 0 ? (int32_t)i : (int32_t)count - 1;
            stem.at[1] -= step;
            add_ball(balls, &count, stem);
        }
    }
    skeleton->finest = FOOT_VOXELS / reach;
    for (int ring = 0, rings = (int)(reach / step) + 1; ring <= rings; ring++) {
        for (int i = 0, around = MAX(6 * ring, 1); i < around; i++) {
            double sine, cosine, out = ring * step;
            math_sincos(i * MATH_TAU / around, &sine, &cosine);
            add_ball(balls, &count,
                     (Ball){{x + (float)(out * cosine), level, z + (float)(out * sine)}, height, 0, -1});
        }
    }
    return count;
}

static void stand_on_foot(Context *context, Skeleton *skeleton) {
    Extent extent = extent_of(skeleton->balls, skeleton->count);
    float height = MAX(FOOT_HEIGHT * extent.longest, 1.0F);
    skeleton->floor = MAX(skeleton->floor, extent.low[1]) - 0.8F * height;
    uint32_t count = add_foot(skeleton, &extent, skeleton->floor, NULL);
    skeleton->balls = context_resize(context, skeleton->balls, skeleton->count, count, sizeof(Ball));
    if (skeleton->balls)
        skeleton->count = add_foot(skeleton, &extent, skeleton->floor, skeleton->balls);
}

// Thickening makes the coral larger, and so its scale smaller; `thickness` allows for that.
static void thicken(Skeleton *skeleton, const CoralShape *shape) {
    double thickness = shape->min_thickness;
    if (shape->size > 0) {
        double share = thickness / shape->size;
        thickness = share * (extent_of(skeleton->balls, skeleton->count).longest + 4) /
                    (1 - (shape->base ? 2 : 1) * share);
    }
    // The waist between two balls is thinner than either.
    float radius = (float)sqrt(thickness * thickness + LONGEST_LINK * LONGEST_LINK) / 2;
    for (uint32_t i = 0; i < skeleton->count; i++) {
        // Only the upper half is left of a ball of the foot's slab.
        Ball *ball = &skeleton->balls[i];
        float least = i >= shape->count && ball->parent < 0 ? 2 * radius : radius;
        ball->radius = MAX(ball->radius, least);
    }
    skeleton->finest = MIN(skeleton->finest, LIMB_VOXELS / radius);
    // A limb that lies on the floor must keep its thickness when it is cut.
    if (!shape->base)
        skeleton->floor -= radius;
}

Skeleton skeleton_make(Context *context, const CoralShape *shape) {
    const int32_t *bounds = result_data(shape->result, "bounds");
    Skeleton skeleton = {.balls = CONTEXT_NEW_HOST(context, Ball, shape->count),
                         .count = shape->count,
                         .blend = fleshes[shape->form].blend,
                         .finest = INFINITY,
                         .floor = shape->substrate ? (float)bounds[1] - 0.5F : -INFINITY};
    double whole = (double)result_rows(shape->result, "parents");
    skeleton.groove_spacing = fleshes[shape->form].grooves * (float)math_pow(whole, 1.0 / 3);
    place_balls(context, shape, skeleton.balls);
    if (context_ok(context) && shape->base)
        stand_on_foot(context, &skeleton);
    if (context_ok(context) && shape->min_thickness > 0)
        thicken(&skeleton, shape);
    return skeleton;
}

void skeleton_color(const CoralShape *shape, const double at[3], float tint, uint8_t rgb[3]) {
    const float cream[3] = {255, 243, 222};
    float x = (float)at[0], y = (float)at[1], z = (float)at[2];
    float patches = noise_3d((uint32_t)shape->seed, 0.11F * x, 0.11F * y, 0.11F * z);
    float specks = noise_3d((uint32_t)shape->seed + 1, 0.9F * x, 0.9F * y, 0.9F * z);
    tint += 0.09F * patches;
    float pale = CLAMP((tint - 0.5F) * 1.9F, 0.0F, 1.0F), bright = CLAMP(0.62F + 0.8F * tint, 0.0F, 1.0F);
    for (int channel = 0; channel < 3; channel++) {
        float value = (float)color_channel(shape->color, channel) * bright;
        value = (value + (cream[channel] - value) * 0.85F * pale * pale) * (0.96F + 0.06F * specks);
        rgb[channel] = (uint8_t)CLAMP(value, 0.0F, 255.0F);
    }
}
