#include "engine/coral/model/moulded.h"

#include "engine/coral/mould/traits.h"

#define AREA_OF_A_PARTICLE 2.7
#define MOST_AREA_IN_VOXELS 1.5e6 // of one mesh, which then has two or three times as many triangles

// The parts that a shape shows.
typedef struct {
    const MouldPart *first, *end;
} PartRange;

static PartRange parts_of(const CoralShape *shape) {
    KeptMould mould = coral_shape_mould(shape);
    return shape->part ? (PartRange){shape->part, shape->part + 1}
                       : (PartRange){mould.parts, mould.parts + mould.part_count};
}

double coral_shape_area(const CoralShape *shape) {
    if (!coral_shape_is_moulded(shape))
        return AREA_OF_A_PARTICLE * shape->count;
    double area = 0;
    PartRange parts = parts_of(shape);
    for (const MouldPart *part = parts.first; part < parts.end; part++)
        area += part->area;
    return area;
}

float moulded_detail(const CoralShape *shape) {
    float detail = 0;
    PartRange parts = parts_of(shape);
    for (const MouldPart *part = parts.first; part < parts.end; part++)
        detail = MAX(detail, mould_traits(part->form)->voxels / part->grain);
    return MIN(detail, (float)sqrt(MOST_AREA_IN_VOXELS / coral_shape_area(shape)));
}

static float blend_of(const CoralShape *shape) {
    float blend = INFINITY;
    PartRange parts = parts_of(shape);
    for (const MouldPart *part = parts.first; part < parts.end; part++)
        blend = MIN(blend, mould_traits(part->form)->blend * part->grain);
    return blend;
}

// The whole coral shows its youngest beads too, though the particles may have run out just before them.
static bool is_shown(const CoralShape *shape, KeptMould mould, const Bead *bead) {
    bool is_whole = shape->count == result_rows(shape->result, "parents");
    return (!shape->part || shape->part == mould.parts + bead->colony) &&
           (is_whole || bead->birth < shape->count);
}

static float distance_between(const Bead *one, const Bead *other) {
    return vec3_length(vec3_sub(one->at, other->at));
}

// A dome's next shell takes the place of the last, which would only cost time. A bead that stands on a much
// larger one needs no link to it. Returns the bead's ball.
static int32_t add_ball(Skeleton *skeleton, const Bead *bead, const Bead *parent, int32_t parent_ball) {
    const float large = 3;
    Ball ball = {bead->at, bead->radius, bead->tint, parent_ball, bead->tint, 1};
    skeleton->box = box3_with_ball(skeleton->box, bead->at, bead->radius);
    if (parent && parent->parent >= 0 && distance_between(bead, parent) + parent->radius < bead->radius) {
        ball.parent = skeleton->balls[parent_ball].parent;
        skeleton->balls[parent_ball] = ball;
        return parent_ball;
    }
    if (parent && parent->radius > large * bead->radius &&
        distance_between(bead, parent) > large * bead->radius)
        ball.parent = -1;
    skeleton->balls[skeleton->count] = ball;
    return (int32_t)skeleton->count++;
}

Skeleton moulded_skeleton(Context *context, const CoralShape *shape) {
    KeptMould mould = coral_shape_mould(shape);
    Skeleton skeleton = {
        .box = box3_empty(), .blend = blend_of(shape), .finest = INFINITY, .floor = coral_shape_floor(shape)};
    Ball *balls = skeleton.balls = CONTEXT_NEW_HOST(context, Ball, mould.bead_count);
    int32_t *ball_of_bead = CONTEXT_NEW_HOST(context, int32_t, mould.bead_count);
    for (uint32_t i = 0; i < mould.bead_count && context->status == STATUS_OK; i++) {
        const Bead *bead = &mould.beads[i];
        if (is_shown(shape, mould, bead))
            ball_of_bead[i] = bead->parent < 0 ? add_ball(&skeleton, bead, NULL, -1)
                                               : add_ball(&skeleton, bead, &mould.beads[bead->parent],
                                                          ball_of_bead[bead->parent]);
    }
    skeleton.particle_count = skeleton.count;
    skeleton.balls = CONTEXT_NEW(context, Ball, skeleton.count);
    context_upload(context, skeleton.balls, balls, skeleton.count * sizeof *balls);
    context_free(context, ball_of_bead);
    context_free(context, balls);
    if (skeleton.count == 0)
        skeleton.box = (Box3){0};
    return skeleton;
}

Box3 moulded_bounds(const CoralShape *shape) {
    KeptMould mould = coral_shape_mould(shape);
    Box3 box = box3_empty();
    for (const Bead *bead = mould.beads; bead < mould.beads + mould.bead_count; bead++)
        box = box3_with_ball(box, bead->at, bead->radius);
    box.low.y = MAX(box.low.y, coral_shape_floor(shape));
    return box;
}
