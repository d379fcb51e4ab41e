// The body is where the fields of the balls sum to 1 or more (Wyvill's soft objects). A ball's field is 1 at
// its radius and falls smoothly to 0 a little beyond it, so limbs meet in smooth curves. Each voxel adds its
// balls up in their order, however the work is divided.
#include "kernels/coral_model/body.h"

#include "kernels/math/noise.h"

#define TRACE_OF_FIELD 1e-9F // gives a tint to voxels that no ball reaches, in case a link passes there
#define LEAST_CARVED 0.05F   // grooves in a weaker or a stronger field could not move the surface
#define MOST_CARVED 2000.0F
#define GROOVE_NARROWNESS 1.2F
#define GROOVE_DEPTH 0.5F  // the share of the field's fourth root that a groove takes
#define GROOVE_SHADE 0.75F // the share of the tint that it takes

#if KERNEL_ON_GPU
#define ALONG_ROW _Pragma("unroll") for (int x = 0; x < BRICK_SIDE; x++)
#else
#define ALONG_ROW _Pragma("omp simd") for (int x = 0; x < BRICK_SIDE; x++)
#endif

typedef struct {
    float field[BRICK_SIDE], tint[BRICK_SIDE];
    float strongest[BRICK_SIDE]; // the largest field of any one ball
} RowSums;

// A ball as one brick sees it, in voxels from the brick's corner.
typedef struct {
    Vec3 at;
    float reach, scale, tint;
} BallInBrick;

KERNEL_FN Vec3 corner_of_brick(const BodyArgs *a, uint32_t brick) {
    return vec3_scale(site_point(a->volume.places[brick]), BRICK_SIDE);
}

// A brick under the floor takes none of its members.
KERNEL_FN uint32_t end_of_members(const BodyArgs *a, uint32_t brick) {
    if (a->volume.has_floor && a->volume.places[brick].y < 0)
        return 0;
    return brick + 1 < a->volume.brick_count ? a->first_of_brick[brick + 1] : a->member_count;
}

KERNEL_FN BallInBrick ball_in_brick(const BodyArgs *a, uint32_t member, Vec3 corner) {
    const Ball *ball = &a->balls[a->members[member]];
    float radius = ball->radius * a->volume.resolution, reach = radius + a->blend;
    BallInBrick seen = {vec3_sub(volume_to_voxels(&a->volume, ball->at), corner), reach,
                        1 / (reach * reach - radius * radius), ball->tint};
    return seen;
}

KERNEL_FN float squared_gap(int voxel, float centre) {
    return ((float)voxel - centre) * ((float)voxel - centre);
}

// The squared radius of the disc in which the ball's field meets a slice.
KERNEL_FN float room_in_slice(const BallInBrick *ball, int z) {
    return ball->reach * ball->reach - squared_gap(z, ball->at.z);
}

KERNEL_FN void find_gaps_along_row(const BallInBrick *ball, float *gaps) {
    ALONG_ROW {
        gaps[x] = squared_gap(x, ball->at.x) * ball->scale;
    }
}

KERNEL_FN void add_to_row(RowSums *__restrict sums, const float *__restrict gaps, float room, float tint) {
    ALONG_ROW {
        float left = room - gaps[x], value = (left + fabsf(left)) * 0.5F * left * left;
        sums->field[x] += value;
        sums->tint[x] += value * tint;
        sums->strongest[x] = MAX(sums->strongest[x], value);
    }
}

// From 0 to 1. Waves of one length that come from all directions cancel along winding lines, and those become
// the grooves in the maze of a brain coral.
KERNEL_FN float groove_at(const BodyArgs *a, Vec3 at) {
    float sum = 0;
    for (int i = 0; i < GROOVE_WAVES; i++) {
        float turns = vec3_dot(a->waves[i].frequency, at) + a->waves[i].phase;
        float fold = fabsf(2 * (turns - (float)noise_floor(turns)) - 1);
        sum += fold * fold * (3 - 2 * fold) - 0.5F;
    }
    return 1 / (1 + GROOVE_NARROWNESS * sum * sum);
}

// Grooves cut only into what lies between the balls, so no ball gets thinner.
KERNEL_FN void carve_grooves(const BodyArgs *a, RowSums *sums, Vec3 start) {
    for (int x = 0; x < BRICK_SIDE; x++) {
        float field = sums->field[x];
        if (field < LEAST_CARVED || field > MOST_CARVED)
            continue;
        float groove = groove_at(a, vec3(start.x + (float)x, start.y, start.z));
        float kept = 1 - GROOVE_DEPTH * groove;
        sums->field[x] = MAX(field * kept * kept * kept * kept, sums->strongest[x]);
        sums->tint[x] *= (1 - GROOVE_SHADE * groove) * sums->field[x] / field;
    }
}

// `row` counts through all the bricks.
KERNEL_FN void store_row(const BodyArgs *a, RowSums *sums, uint32_t row, Vec3 corner, float stray_tint) {
    if (a->has_grooves) {
        uint32_t y = row % BRICK_SIDE, z = row / BRICK_SIDE % BRICK_SIDE;
        carve_grooves(a, sums, vec3_add(corner, vec3(0, (float)y, (float)z)));
    }
    int32_t depths[BRICK_SIDE], tints[BRICK_SIDE];
    ALONG_ROW {
        float field = sums->field[x];
        depths[x] = (int32_t)(sqrtf(sqrtf(field)) * DEPTH_SCALE) - DEPTH_SCALE + 1;
        tints[x] = (int32_t)(255 * (sums->tint[x] + TRACE_OF_FIELD * stray_tint) / (field + TRACE_OF_FIELD));
    }
    uint64_t depth_bytes = 0, tint_bytes = 0;
    uint32_t inside = 0;
    for (int x = BRICK_SIDE - 1; x >= 0; x--) {
        depth_bytes = depth_bytes << 8 | (uint8_t)MIN(depths[x], INT8_MAX);
        tint_bytes = tint_bytes << 8 | (uint8_t)tints[x];
        inside = inside << 1 | (depths[x] > 0);
    }
    ((uint64_t *)a->volume.depths)[row] = depth_bytes;
    ((uint64_t *)a->volume.tints)[row] = tint_bytes;
    ((uint8_t *)a->volume.inside)[row] = (uint8_t)inside;
}

KERNEL_FN float stray_tint_of(const BodyArgs *a, uint32_t brick) {
    return a->balls[a->members[a->first_of_brick[brick]]].tint;
}

// What store_row would make of a row with no field, as most are.
KERNEL_FN void store_empty_row(const BodyArgs *a, uint32_t row, float stray_tint) {
    const uint64_t each_byte = 0x0101010101010101ULL;
    uint8_t tint = (uint8_t)(int32_t)(255 * (TRACE_OF_FIELD * stray_tint) / TRACE_OF_FIELD);
    ((uint64_t *)a->volume.depths)[row] = each_byte * (uint8_t)(1 - DEPTH_SCALE);
    ((uint64_t *)a->volume.tints)[row] = each_byte * tint;
    ((uint8_t *)a->volume.inside)[row] = 0;
}

KERNEL_HEAVY(body_sample_bricks, BodyArgs) {
#if !KERNEL_ON_GPU
    RowSums rows[BRICK_ROWS];
    memset(rows, 0, sizeof rows);
    uint64_t reached_rows = 0;
    Vec3 corner = corner_of_brick(a, i);
    for (uint32_t member = a->first_of_brick[i], end = end_of_members(a, i); member < end; member++) {
        BallInBrick ball = ball_in_brick(a, member, corner);
        float gaps[BRICK_SIDE];
        find_gaps_along_row(&ball, gaps);
        // Rounding towards zero and one more row on each side leave out no row that the ball reaches.
        int first_y = MAX((int)(ball.at.y - ball.reach), 0), first_z = MAX((int)(ball.at.z - ball.reach), 0);
        int last_y = MIN((int)(ball.at.y + ball.reach) + 1, BRICK_SIDE - 1);
        int last_z = MIN((int)(ball.at.z + ball.reach) + 1, BRICK_SIDE - 1);
        for (int z = first_z; z <= last_z; z++) {
            float slice = room_in_slice(&ball, z);
            for (int y = first_y; y <= last_y && slice > 0; y++) {
                float room = (slice - squared_gap(y, ball.at.y)) * ball.scale;
                if (room <= 0)
                    continue;
                add_to_row(&rows[z * BRICK_SIDE + y], gaps, room, ball.tint);
                reached_rows |= 1ULL << (z * BRICK_SIDE + y);
            }
        }
    }
    float stray_tint = stray_tint_of(a, i);
    for (uint32_t row = 0; row < BRICK_ROWS; row++) {
        if (reached_rows >> row & 1)
            store_row(a, &rows[row], i * BRICK_ROWS + row, corner, stray_tint);
        else
            store_empty_row(a, i * BRICK_ROWS + row, stray_tint);
    }
#endif
}

KERNEL(body_sample_rows, BodyArgs) {
    uint32_t brick = i / BRICK_ROWS;
    int y = i % BRICK_SIDE, z = i / BRICK_SIDE % BRICK_SIDE;
    RowSums sums = {{0}, {0}, {0}};
    Vec3 corner = corner_of_brick(a, brick);
    for (uint32_t member = a->first_of_brick[brick], end = end_of_members(a, brick); member < end; member++) {
        BallInBrick ball = ball_in_brick(a, member, corner);
        float room = (room_in_slice(&ball, z) - squared_gap(y, ball.at.y)) * ball.scale, gaps[BRICK_SIDE];
        if (room <= 0)
            continue;
        find_gaps_along_row(&ball, gaps);
        add_to_row(&sums, gaps, room, ball.tint);
    }
    store_row(a, &sums, i, corner, stray_tint_of(a, brick));
}
