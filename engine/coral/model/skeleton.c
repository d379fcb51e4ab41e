#include "engine/coral/model/skeleton.h"

#include "engine/coral/model/tree.h"

#define WIDEST_GROOVES 16        // their spacing, in the voxels of a whole mesh
#define ONE_PARTICLE_DETAIL 16.5 // falls by the power below, and is held to the finest
#define DETAIL_POWER (-0.2)
#define FINEST_DETAIL 4.0

// How a form is fleshed out. A limb's radius is `tip` times its descendants to the power `taper`.
typedef struct {
    float tip, taper, blend;
    int twig;      // side branches of fewer links than this are drawn in towards their limb
    float grooves; // their spacing, as a share of the cube root of the particles; 0 for none
    int easings;
    float pruning; // as in Skeleton
} Flesh;

// A form without walkers comes here only if its result has no mould, which is true of all from 0.1.0.
static const Flesh *flesh_of(CoralForm form) {
    static const Flesh fleshes[] = {
        [CORAL_CLASSIC] = {0.42F, 0.2F, 0.7F, 0, 0, 4, 3.5F},
        [CORAL_BRANCHING] = {0.46F, 0.2F, 0.7F, 26, 0, 10, 3},
        [CORAL_TABLE] = {0.42F, 0.17F, 0.7F, 0, 0, 4, 1.5F},
        [CORAL_FAN] = {0.33F, 0.2F, 0.6F, 0, 0, 6, 6.5F},
        [CORAL_MASSIVE] = {0.5F, 0.05F, 3.6F, 0, 0.22F, 2, 0},
        [CORAL_COLUMN] = {0.6F, 0.1F, 1.6F, 0, 0, 2, 0},
    };
    return &fleshes[form == CORAL_BRAIN ? CORAL_MASSIVE : MIN(form, CORAL_COLUMN)];
}

float skeleton_margin(CoralForm form) {
    return flesh_of(form)->tip + flesh_of(form)->blend;
}

float skeleton_detail(const CoralShape *shape) {
    double detail =
        ONE_PARTICLE_DETAIL * math_pow((double)result_rows(shape->result, "parents"), DETAIL_POWER);
    return (float)MIN(detail, FINEST_DETAIL);
}

static float radius_of_limb(const Flesh *flesh, uint32_t particles) {
    return flesh->tip * (float)math_pow(particles, flesh->taper);
}

static void trace_lineage(Context *context, SkeletonArgs *args, uint32_t count) {
    args->depths = CONTEXT_NEW(context, int32_t, count);
    args->subtrees = CONTEXT_NEW(context, Subtree, count);
    args->heirs = CONTEXT_NEW(context, uint64_t, count);
    args->greatest_depth = CONTEXT_NEW_ZEROED(context, int32_t, 1);
    skeleton_count_links(context, count, args);
    tree_sum_paths(context, args->parents, count, args->depths, 1);
    skeleton_start_subtrees(context, count, args);
    tree_sum_subtrees(context, args->parents, count, args->subtrees);
    skeleton_find_heirs(context, count, args);
}

// Turns `places` from links into the places that they lead to.
static void follow_links(Context *context, const SkeletonArgs *args, uint32_t count) {
    tree_sum_paths(context, args->parents, count, (int32_t *)args->places, 3);
}

// Shrinks short side branches to knobs, so that they do not hide the limbs.
static void draw_in_twigs(Context *context, SkeletonArgs *args, uint32_t count) {
    uint64_t mark = context_mark(context);
    args->branch_parents = CONTEXT_NEW(context, int32_t, count);
    args->stretches = CONTEXT_NEW(context, int32_t, count);
    skeleton_start_branches(context, count, args);
    tree_sum_paths(context, args->branch_parents, count, args->stretches, 1);
    skeleton_stretch_links(context, count, args);
    context_release(context, mark);
    follow_links(context, args, count);
}

static void take_new_places(SkeletonArgs *args) {
    Site *old = args->places;
    args->places = args->new_places;
    args->new_places = old;
}

static void ease_limbs(Context *context, SkeletonArgs *args, uint32_t count, int easings) {
    args->new_places = CONTEXT_NEW(context, Site, count);
    for (int pass = 0; pass < easings; pass++) {
        skeleton_ease(context, count, args);
        take_new_places(args);
    }
    skeleton_shorten_links(context, count, args);
    take_new_places(args);
    follow_links(context, args, count);
}

static void color_colonies(Context *context, const CoralShape *shape, SkeletonArgs *args) {
    KeptMould mould = coral_shape_mould(shape);
    Color *colors = CONTEXT_NEW_HOST(context, Color, mould.part_count);
    for (uint32_t part = 0; part < mould.part_count && colors; part++)
        colors[part] = mould.parts[part].color;
    args->colony_colors = context_import(context, colors, mould.part_count * sizeof *colors);
    args->colonies = CONTEXT_NEW(context, int32_t, shape->count);
    skeleton_number_seeds(context, shape->count, args);
    tree_sum_paths(context, args->parents, shape->count, args->colonies, 1);
}

static void place_balls(Context *context, const CoralShape *shape, const Site *sites, Ball *balls) {
    const Flesh *flesh = flesh_of(shape->form);
    const Site *bounds = result_data(shape->result, "bounds");
    uint32_t count = shape->count;
    uint64_t mark = context_mark(context);
    SkeletonArgs args = {
        .sites = sites,
        .parents = context_import(context, result_data(shape->result, "parents"), count * sizeof(int32_t)),
        .low = bounds[0],
        .high = bounds[1],
        .tip = flesh->tip,
        .taper = flesh->taper,
        .twig = flesh->twig,
        .places = CONTEXT_NEW(context, Site, count),
        .balls = balls};
    for (uint32_t size = 0; size < COMMON_SIZES; size++)
        args.common_radii[size] = radius_of_limb(flesh, size);
    trace_lineage(context, &args, count);
    if (shape->style == CORAL_SMOOTH && flesh->twig > 0)
        draw_in_twigs(context, &args, count);
    else
        skeleton_place_on_lattice(context, count, &args);
    if (shape->style == CORAL_SMOOTH)
        ease_limbs(context, &args, count, flesh->easings);
    if (coral_shape_is_reef(shape) && !shape->color)
        color_colonies(context, shape, &args);
    skeleton_make_balls(context, count, &args);
    context_release(context, mark);
}

static Vec3 corner_beyond(Site site, float distance) {
    return vec3((float)site.x + distance, (float)site.y + distance, (float)site.z + distance);
}

Skeleton skeleton_make(Context *context, const CoralShape *shape, const Site *sites) {
    const Flesh *flesh = flesh_of(shape->form);
    const Site *bounds = result_data(shape->result, "bounds");
    float widest = radius_of_limb(flesh, shape->count);
    float grooves = flesh->grooves * (float)math_pow((double)result_rows(shape->result, "parents"), 1.0 / 3);
    Skeleton skeleton = {.balls = CONTEXT_NEW(context, Ball, shape->count),
                         .count = shape->count,
                         .particle_count = shape->count,
                         .box = {corner_beyond(bounds[0], -widest), corner_beyond(bounds[1], widest)},
                         .blend = flesh->blend,
                         .finest = INFINITY,
                         .pruning = flesh->pruning,
                         .groove_spacing = MIN(grooves, WIDEST_GROOVES / skeleton_detail(shape)),
                         .floor = coral_shape_floor(shape)};
    place_balls(context, shape, sites, skeleton.balls);
    return skeleton;
}
