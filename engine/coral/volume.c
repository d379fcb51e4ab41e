// The body is where the balls' fields sum to 1 or more. A ball's field is 1 at its radius and falls
// smoothly to 0 a little beyond, so limbs meet in fillets (Wyvill's soft objects).
#include "engine/coral/volume.h"

#include "engine/coral/specks.h"
#include "kernels/random.h"

#include <stdlib.h>

#define LEAST_BLEND 1.3F // in voxels; under this the grid's steps show
#define DEPTH_SCALE 60.0F
#define WAVES 16

// Blocks by place, in a hash table that doubles.
typedef struct {
    Site *places;
    uint32_t *ends; // of each block's run in `members`; while counting, its length
    int32_t *slots;
    uint32_t count;
    int slot_bits;
} BlockIndex;

typedef struct {
    Context *context;
    const Skeleton *skeleton;
    Volume volume;
    float blend;           // in voxels
    float waves[WAVES][4]; // turns for each voxel along x, y and z, and at the origin
    BlockIndex index;
    uint32_t *members; // the balls that reach each block, in order
} Sampler;

static int32_t *find_slot(const BlockIndex *index, Site place) {
    uint32_t slot = site_hash(place, 0) >> (32 - index->slot_bits);
    while (index->slots[slot] != NO_BLOCK && !site_equal(index->places[index->slots[slot]], place))
        slot = (slot + 1) & ((1U << index->slot_bits) - 1);
    return &index->slots[slot];
}

static bool enlarge_index(Context *context, BlockIndex *index) {
    index->slot_bits = MAX(index->slot_bits + 1, 8);
    size_t slots = (size_t)1 << index->slot_bits;
    context_free(context, index->slots);
    index->slots = context_alloc_filled(context, slots, sizeof *index->slots, 0xff);
    index->places = context_resize(context, index->places, index->count, slots / 2, sizeof(Site));
    index->ends = context_resize(context, index->ends, index->count, slots / 2, sizeof(uint32_t));
    if (!context_ok(context))
        return false;
    for (uint32_t block = 0; block < index->count; block++)
        *find_slot(index, index->places[block]) = (int32_t)block;
    return true;
}

static bool count_member(Sampler *sampler, Site place, uint32_t ball) {
    BlockIndex *index = &sampler->index;
    if (2 * index->count == 1U << index->slot_bits && !enlarge_index(sampler->context, index))
        return false;
    int32_t *slot = find_slot(index, place);
    if (*slot == NO_BLOCK) {
        *slot = (int32_t)index->count++;
        index->places[*slot] = place;
        index->ends[*slot] = 0;
    }
    index->ends[*slot]++;
    return true;
}

static bool list_member(Sampler *sampler, Site place, uint32_t ball) {
    sampler->members[sampler->index.ends[*find_slot(&sampler->index, place)]++] = ball;
    return true;
}

static void to_voxels(const Volume *volume, const Ball *ball, float at[3]) {
    for (int axis = 0; axis < 3; axis++)
        at[axis] = (float)(ball->at[axis] - volume->origin[axis]) * volume->resolution;
}

// The voxel nearest to the ball's centre that is above the floor.
static void core_of(const Volume *volume, const Ball *ball, int32_t core[3]) {
    float at[3];
    to_voxels(volume, ball, at);
    for (int axis = 0; axis < 3; axis++)
        core[axis] = math_round(at[axis]);
    core[1] = volume->has_floor ? MAX(core[1], 0) : core[1];
}

// Visits the blocks that a ball's field or its link touches, or that lie just before those.
static bool visit_blocks(Sampler *sampler, uint32_t i, bool (*visit)(Sampler *, Site, uint32_t)) {
    const Ball *balls = sampler->skeleton->balls;
    float at[3], reach = balls[i].radius * sampler->volume.resolution + sampler->blend;
    int32_t own[3], parent[3], low[3], high[3];
    to_voxels(&sampler->volume, &balls[i], at);
    core_of(&sampler->volume, &balls[i], own);
    core_of(&sampler->volume, &balls[balls[i].parent < 0 ? (int32_t)i : balls[i].parent], parent);
    for (int axis = 0; axis < 3; axis++) {
        int32_t first = math_floor(at[axis] - reach), last = math_floor(at[axis] + reach) + 1;
        low[axis] = MIN(first, MIN(own[axis], parent[axis]) - 1) >> 3;
        high[axis] = MAX(last, MAX(own[axis], parent[axis]) + 1) >> 3;
    }
    low[1] = sampler->volume.has_floor ? MAX(low[1], -1) : low[1];
    for (int32_t z = low[2]; z <= high[2]; z++)
        for (int32_t y = low[1]; y <= high[1]; y++)
            for (int32_t x = low[0]; x <= high[0]; x++)
                if (!visit(sampler, (Site){x, y, z}, i))
                    return false;
    return true;
}

static bool visit_all(Sampler *sampler, bool (*visit)(Sampler *, Site, uint32_t)) {
    for (uint32_t i = 0; i < sampler->skeleton->count; i++)
        if ((i % 65536 == 0 && !context_ok(sampler->context)) || !visit_blocks(sampler, i, visit))
            return false;
    return true;
}

static bool sort_balls_into_blocks(Sampler *sampler) {
    BlockIndex *index = &sampler->index;
    if (!enlarge_index(sampler->context, index) || !visit_all(sampler, count_member))
        return false;
    uint32_t total = 0;
    for (uint32_t block = 0; block < index->count; block++) {
        uint32_t length = index->ends[block];
        index->ends[block] = total;
        total += length;
    }
    sampler->members = CONTEXT_NEW_HOST(sampler->context, uint32_t, total);
    return visit_all(sampler, list_member);
}

typedef struct {
    float field[BLOCK_VOXELS], tint[BLOCK_VOXELS];
    float strongest[BLOCK_VOXELS]; // the largest field of any one ball
} Sums;

static void add_ball(const Sampler *sampler, const Ball *ball, Site place, Sums *sums) {
    float at[3], across[BLOCK_SIDE], radius = ball->radius * sampler->volume.resolution;
    to_voxels(&sampler->volume, ball, at);
    at[0] -= (float)(place.x * BLOCK_SIDE);
    at[1] -= (float)(place.y * BLOCK_SIDE);
    at[2] -= (float)(place.z * BLOCK_SIDE);
    float reach = radius + sampler->blend, scale = 1 / (reach * reach - radius * radius), tint = ball->tint;
    for (int x = 0; x < BLOCK_SIDE; x++)
        across[x] = ((float)x - at[0]) * ((float)x - at[0]) * scale;
    for (int z = 0; z < BLOCK_SIDE; z++) {
        float slice = reach * reach - ((float)z - at[2]) * ((float)z - at[2]);
        for (int y = 0; y < BLOCK_SIDE && slice > 0; y++) {
            float row = (slice - ((float)y - at[1]) * ((float)y - at[1])) * scale;
            if (row <= 0)
                continue;
            int first = (z * BLOCK_SIDE + y) * BLOCK_SIDE;
#pragma omp simd
            for (int x = 0; x < BLOCK_SIDE; x++) {
                float left = row - across[x], value = (left + fabsf(left)) * 0.5F * left * left;
                sums->field[first + x] += value;
                sums->tint[first + x] += value * tint;
                sums->strongest[first + x] = MAX(sums->strongest[first + x], value);
            }
        }
    }
}

// Waves of one length from all directions cancel along a maze of lines. Grooves there cut into the fillets
// only, so no ball is thinned.
static void carve_grooves(const Sampler *sampler, Site place, Sums *sums) {
    for (int voxel = 0; voxel < BLOCK_VOXELS; voxel++) {
        float field = sums->field[voxel], sum = 0;
        if (field < 0.05F || field > 2000)
            continue;
        float x = (float)(place.x * BLOCK_SIDE + voxel % 8),
              y = (float)(place.y * BLOCK_SIDE + voxel / 8 % 8);
        float z = (float)(place.z * BLOCK_SIDE + (voxel >> 6));
        for (int i = 0; i < WAVES; i++) {
            const float *wave = sampler->waves[i];
            float turns = wave[0] * x + wave[1] * y + wave[2] * z + wave[3];
            float fold = fabsf(2 * (turns - (float)math_floor(turns)) - 1);
            sum += fold * fold * (3 - 2 * fold) - 0.5F;
        }
        float groove = 1 / (1 + 1.2F * sum * sum), kept = 1 - 0.5F * groove;
        sums->field[voxel] = MAX(field * kept * kept * kept * kept, sums->strongest[voxel]);
        sums->tint[voxel] *= (1 - 0.75F * groove) * sums->field[voxel] / field;
    }
}

static void make_waves(Sampler *sampler) {
    double frequency = 1 / CLAMP(sampler->skeleton->groove_spacing * sampler->volume.resolution, 6.0, 16.0);
    for (int i = 0; i < WAVES; i++) {
        double y = (i + 0.5) / WAVES, ring = sqrt(1 - y * y), sine, cosine;
        math_sincos(i * CORAL_GOLDEN_ANGLE, &sine, &cosine);
        const double wave[4] = {ring * cosine * frequency, y * frequency, ring * sine * frequency,
                                random_unit(0, i)};
        for (int part = 0; part < 4; part++)
            sampler->waves[i][part] = (float)wave[part];
    }
}

static void link_block(const BlockIndex *index, VolumeBlock *block) {
    Site at = block->place;
    for (int corner = 0; corner < 8; corner++)
        block->after[corner] =
            *find_slot(index, (Site){at.x + (corner & 1), at.y + (corner >> 1 & 1), at.z + (corner >> 2)});
    for (int axis = 0; axis < 3; axis++)
        block->before[axis] =
            *find_slot(index, (Site){at.x - (axis == 0), at.y - (axis == 1), at.z - (axis == 2)});
}

static void sample_block(void *state, size_t i, int thread) {
    const Sampler *sampler = state;
    VolumeBlock *block = &sampler->volume.blocks[i];
    block->place = sampler->index.places[i];
    link_block(&sampler->index, block);
    Sums sums = {0};
    bool is_buried = sampler->volume.has_floor && block->place.y < 0;
    for (uint32_t at = i ? sampler->index.ends[i - 1] : 0; at < sampler->index.ends[i] && !is_buried; at++)
        add_ball(sampler, &sampler->skeleton->balls[sampler->members[at]], block->place, &sums);
    if (sampler->skeleton->groove_spacing > 0)
        carve_grooves(sampler, block->place, &sums);
#pragma omp simd
    for (int voxel = 0; voxel < BLOCK_VOXELS; voxel++) {
        int depth = (int)(sqrtf(sqrtf(sums.field[voxel])) * DEPTH_SCALE) - (int)DEPTH_SCALE + 1;
        block->depth[voxel] = (int8_t)MIN(depth, INT8_MAX);
        block->tint[voxel] = (uint8_t)(int)(255 * sums.tint[voxel] / (sums.field[voxel] + 1e-9F));
    }
}

// A voxel's address is its block times BLOCK_VOXELS, plus its place there.
static uint32_t address_of(const Sampler *sampler, const int32_t at[3]) {
    int32_t block = *find_slot(&sampler->index, (Site){at[0] >> 3, at[1] >> 3, at[2] >> 3});
    return (uint32_t)block * BLOCK_VOXELS + ((at[2] & 7) << 6 | (at[1] & 7) << 3 | (at[0] & 7));
}

// Returns the address of the ball's core, which is then inside the body.
static uint32_t draw_link(const Sampler *sampler, const Ball *ball) {
    int32_t at[3], end[3];
    core_of(&sampler->volume, ball, at);
    core_of(&sampler->volume, ball->parent < 0 ? ball : &sampler->skeleton->balls[ball->parent], end);
    uint32_t core = address_of(sampler, at);
    do {
        uint32_t address = address_of(sampler, at);
        VolumeBlock *block = &sampler->volume.blocks[address / BLOCK_VOXELS];
        if (block->depth[address % BLOCK_VOXELS] <= 0) {
            block->depth[address % BLOCK_VOXELS] = (int8_t)(DEPTH_SCALE / 4);
            block->tint[address % BLOCK_VOXELS] = (uint8_t)(255 * ball->tint);
        }
        int longest = 0;
        for (int axis = 1; axis < 3; axis++)
            longest = abs(end[axis] - at[axis]) > abs(end[longest] - at[longest]) ? axis : longest;
        at[longest] += (end[longest] > at[longest]) - (end[longest] < at[longest]);
    } while (memcmp(at, end, sizeof at) != 0);
    return core;
}

static void join_balls(const Sampler *sampler) {
    Context *context = sampler->context;
    const Skeleton *skeleton = sampler->skeleton;
    uint32_t *cores = CONTEXT_NEW_HOST(context, uint32_t, skeleton->count);
    for (uint32_t i = 0; i < skeleton->count && (i % 65536 != 0 || context_ok(context)); i++)
        cores[i] = draw_link(sampler, &skeleton->balls[i]);
    specks_drop(context, &sampler->volume, cores, skeleton->count);
    context_free(context, cores);
}

Volume volume_make(Context *context, const Skeleton *skeleton, float resolution) {
    Sampler sampler = {context, skeleton, .blend = MAX(skeleton->blend * resolution, LEAST_BLEND)};
    Volume *volume = &sampler.volume;
    volume->resolution = resolution;
    volume->has_floor = skeleton->floor > -INFINITY;
    volume->origin[1] = volume->has_floor ? skeleton->floor + 0.5 / resolution : 0;
    make_waves(&sampler);
    if (!sort_balls_into_blocks(&sampler))
        return (Volume){0};
    volume->block_count = sampler.index.count;
    volume->blocks = CONTEXT_NEW_HOST(context, VolumeBlock, volume->block_count);
    context_parallel(context, volume->block_count, sample_block, &sampler);
    context_free(context, sampler.members);
    join_balls(&sampler);
    return context_ok(context) ? *volume : (Volume){0};
}
