#include "engine/coral/model/body.h"

#include "engine/coral/directions.h"
#include "engine/coral/model/thinning.h"
#include "engine/coral/site_table.h"
#include "kernels/coral_model/body.h"
#include "kernels/coral_model/bricks.h"
#include "kernels/coral_model/specks.h"
#include "kernels/math/random.h"
#include "kernels/runtime/primitives.h"

#define LEAST_BLEND 1.3F         // in voxels; under this the grid's steps show
#define SPARE_VOXELS 2           // cover the rounding of a ball's reach, and the margin around it
#define LEAST_GROOVE_SPACING 6.0 // in voxels
#define CROWDED_RESOLUTION 0.3F  // under this a brick could hold so many balls that they are thinned out
#define THINNED_SPACING 0.5F     // in voxels
#define MOST_BRICKS (UINT32_MAX / BRICK_VOXELS)

static Site brick_beyond(const Volume *volume, Vec3 at, float voxels) {
    at = volume_to_voxels(volume, at);
    Site voxel = {math_floor(at.x + voxels), math_floor(at.y + voxels), math_floor(at.z + voxels)};
    return site_shifted(voxel, BRICK_SHIFT);
}

// Leaves the keys and the members sorted by brick.
static void list_members(Context *context, BrickArgs *args, const Skeleton *skeleton) {
    float margin = args->blend + SPARE_VOXELS;
    Site first = brick_beyond(&args->volume, skeleton->box.low, -margin);
    Site last = brick_beyond(&args->volume, skeleton->box.high, margin);
    int32_t longest = MAX(last.x - first.x, MAX(last.y - first.y, last.z - first.z));
    args->corner = first;
    args->first_of_ball = CONTEXT_NEW(context, uint32_t, skeleton->count);
    bricks_count_members(context, skeleton->count, args);
    args->member_count = primitive_scan(context, args->first_of_ball, skeleton->count);
    args->keys = CONTEXT_NEW(context, uint64_t, args->member_count);
    args->members = CONTEXT_NEW(context, uint32_t, args->member_count);
    bricks_list_members(context, skeleton->count, args);
    context_free(context, args->first_of_ball);
    primitive_sort(context, args->keys, args->members, args->member_count, 3 * bits_needed(longest));
}

static void find_bricks(Context *context, BrickArgs *args) {
    Volume *volume = &args->volume;
    args->is_first = CONTEXT_NEW(context, uint8_t, args->member_count);
    args->first_of_brick = CONTEXT_NEW(context, uint32_t, args->member_count);
    bricks_find_firsts(context, args->member_count, args);
    uint32_t count = primitive_compact(context, args->is_first, args->member_count, args->first_of_brick);
    context_free(context, args->is_first);
    if (count > MOST_BRICKS)
        context_fail(context, STATUS_TOO_LARGE, "the coral's body needs more than 2^32 voxels");
    volume->brick_count = count;
    volume->places = CONTEXT_NEW(context, Site, count);
    bricks_find_places(context, count, args);
    context_free(context, args->keys);
    args->table = site_table_make(context, volume->places, count);
    volume->neighbours = CONTEXT_NEW(context, BrickNeighbours, count);
    bricks_find_neighbours(context, count, args);
}

static void make_waves(GrooveWave *waves, double spacing) {
    double frequency = 1 / MAX(spacing, LEAST_GROOVE_SPACING);
    for (int i = 0; i < GROOVE_WAVES; i++) {
        Vec3 direction = direction_on_spiral(i, (i + 0.5) / GROOVE_WAVES);
        waves[i] = (GrooveWave){vec3_scale(direction, (float)frequency), (float)random_unit(0, i)};
    }
}

static void sample_fields(Context *context, BrickArgs *bricks, float groove_spacing) {
    Volume *volume = &bricks->volume;
    size_t count = volume->brick_count;
    volume->inside = CONTEXT_NEW(context, uint64_t, count * BRICK_SIDE);
    volume->depths = CONTEXT_NEW(context, int8_t, count * BRICK_VOXELS);
    volume->tints = CONTEXT_NEW(context, uint8_t, count * BRICK_VOXELS);
    BodyArgs args = {.volume = *volume,
                     .balls = bricks->balls,
                     .blend = bricks->blend,
                     .members = bricks->members,
                     .first_of_brick = bricks->first_of_brick,
                     .member_count = bricks->member_count,
                     .has_grooves = groove_spacing > 0};
    make_waves(args.waves, groove_spacing * volume->resolution);
    if (context->backend->is_gpu)
        body_sample_rows(context, count * BRICK_ROWS, &args);
    else
        body_sample_bricks(context, count, &args);
    context_free(context, bricks->members);
    context_free(context, bricks->first_of_brick);
}

// Adds the links to the body, and then keeps only what is joined to them.
static void join_balls(Context *context, BrickArgs *bricks, uint32_t ball_count) {
    Volume *volume = &bricks->volume;
    size_t slices = (size_t)volume->brick_count * BRICK_SIDE;
    bricks->anchors = CONTEXT_NEW_ZEROED(context, uint64_t, slices);
    bricks_draw_links(context, ball_count, bricks);
    context_free(context, bricks->table.slots);

    uint64_t mark = context_mark(context);
    SpeckArgs args = {*volume, bricks->anchors, CONTEXT_NEW(context, uint64_t, slices),
                      CONTEXT_NEW_ZEROED(context, uint32_t, 1)};
    specks_flood(context, volume->brick_count, &args);
    context_release(context, mark);
    context_free(context, volume->inside);
    volume->inside = args.reached;
}

static Volume flesh_out(Context *context, const Skeleton *skeleton, float resolution) {
    bool has_floor = skeleton->floor > -INFINITY;
    float level = has_floor ? skeleton->floor + 0.5F / resolution : 0;
    BrickArgs args = {.volume = {resolution, level, has_floor},
                      .balls = skeleton->balls,
                      .blend = MAX(skeleton->blend * resolution, LEAST_BLEND)};
    list_members(context, &args, skeleton);
    find_bricks(context, &args);
    sample_fields(context, &args, skeleton->groove_spacing);
    join_balls(context, &args, skeleton->count);
    return args.volume;
}

Volume volume_make(Context *context, const Skeleton *skeleton, float resolution) {
    if (resolution >= CROWDED_RESOLUTION)
        return flesh_out(context, skeleton, resolution);
    Skeleton thinned = skeleton_thinned(context, skeleton, THINNED_SPACING / resolution);
    Volume volume = flesh_out(context, &thinned, resolution);
    context_free(context, thinned.balls);
    return volume;
}

void volume_free(Context *context, const Volume *volume) {
    const void *blocks[] = {volume->places, volume->neighbours, volume->inside, volume->depths,
                            volume->tints};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        context_free(context, blocks[i]);
}
