#include "kernels/blocks/zoning.h"

#include "kernels/math/noise.h"
#include "kernels/math/random.h"

// Sizes of blocks, in squares of `street_length`.
#define ISLAND_SIZE 0.09F       // anything smaller is a patch of grass between roads
#define LARGE_SIZE 4.0F         // anything larger is judged by many samples, and not by its middle
#define GROUNDS_SIZE 7.5F       // from here on, a block in a town is the grounds of one park, campus or works
#define MOST_GROUNDS_SIZE 45.0F // and beyond this it is a part of the town that has no streets

enum {
    SAMPLE_SIDE = 5, // a large block's box is sampled so many times each way
    SEED_CHANCE = 10,
    SEED_COMMERCE = 12,
    SEED_INDUSTRY = 13,
};

#define TOWN_SHARE 0.7F // of a large block must be built up, or it is fields with houses along their edge

// A block is commercial or industrial where that score is over 0. Noise adds up to 1 either way, times its
// weight.
#define CENTRE_REMOTENESS 0.17F // the edge of a town's centre, which so has 3% of its area
#define COMMERCE_GRAIN 450.0F   // metres: about the length of a shopping street
#define COMMERCE_NOISE 0.09F
#define HIGH_STREET_REMOTENESS 0.5F // shops line half of the main roads this far out, and fewer beyond
#define HIGH_STREET_NOISE 0.6F
#define SECONDARY_PENALTY 0.3F // in remoteness, against a primary road
#define INDUSTRY_GRAIN 800.0F  // metres: about the width of an industrial estate
#define INDUSTRY_BAR 0.6F      // which leaves it about a twelfth of the outskirts
#define INDUSTRY_INNER 0.3F    // the remoteness within which land is too dear for it
#define INDUSTRY_OUTER 0.7F    // and beyond which it is cheap
#define QUAY_REACH 220.0F      // metres from the water
#define QUAY_BONUS 0.25F
#define TRUNK_BONUS 0.15F

// Shares of a town's ordinary blocks.
#define PARK_SHARE 0.025F
#define CIVIC_SHARE 0.015F

// Shares of its large grounds. Works take the rest, or parks in the inner town.
#define GROUNDS_PARK_SHARE 0.45F
#define GROUNDS_CAMPUS_SHARE 0.2F
#define RIVERSIDE_SHARE 0.15F // of a block that is water, from which its banks are a park

typedef struct {
    Spot middle;
    float size;
    float built_up, wooded, wet; // shares of it
} BlockSurvey;

KERNEL(zoning_find_main_roads, ZoningArgs) {
    RoadClass road_class = edge_class(a->graph.edges[i / 2].flags);
    if (road_class >= CLASS_SECONDARY && a->faces.face_of[i] != ROAD_NONE)
        atomic_max_u32(&a->greatest_classes[a->faces.face_of[i]], road_class);
}

KERNEL_FN Spot ring_corner(const ZoningArgs *a, uint32_t corner) {
    return a->graph.nodes[a->faces.ring_nodes[corner]].at;
}

KERNEL_FN Box ring_box(const ZoningArgs *a, uint32_t ring) {
    Box box = {INT32_MAX, INT32_MAX, 0, 0};
    for (uint32_t corner = a->faces.ring_starts[ring]; corner < a->faces.ring_starts[ring + 1]; corner++) {
        Spot at = ring_corner(a, corner);
        Box wider = {MIN(box.west, at.x), MIN(box.south, at.y), MAX(box.east, at.x), MAX(box.north, at.y)};
        box = wider;
    }
    return box;
}

KERNEL_FN int32_t sample_between(int32_t low, int32_t high, int index) {
    return low + (high - low) * (2 * index + 1) / (2 * SAMPLE_SIDE);
}

// A bit for each sample of the box that is inside the ring, by the even-odd rule.
KERNEL_FN uint32_t samples_inside(const ZoningArgs *a, uint32_t ring, Box box) {
    uint32_t inside = 0, end = a->faces.ring_starts[ring + 1];
    Spot from = ring_corner(a, end - 1);
    for (uint32_t corner = a->faces.ring_starts[ring]; corner < end; corner++) {
        Spot to = ring_corner(a, corner);
        for (int row = 0; row < SAMPLE_SIDE; row++) {
            int32_t y = sample_between(box.south, box.north, row);
            for (int column = 0; column < SAMPLE_SIDE && (from.y > y) != (to.y > y); column++)
                if ((spot_turn(from, to, spot(sample_between(box.west, box.east, column), y)) > 0) ==
                    (to.y > y))
                    inside ^= 1U << (row * SAMPLE_SIDE + column);
        }
        from = to;
    }
    return inside;
}

// Streets have grown round a small block, so it is town if anyone at all lives near its middle.
KERNEL_FN bool is_settled(const ZoningArgs *a, Vec point, float block_size) {
    return block_size > LARGE_SIZE ? ground_density(&a->ground, point) >= BUILT_UP_DENSITY
                                   : ground_density_around(&a->ground, point, a->street_length / 4) > 0;
}

KERNEL_FN BlockSurvey survey_block(const ZoningArgs *a, uint32_t block) {
    uint32_t ring = a->faces.starts[block];
    Box box = ring_box(a, ring);
    BlockSurvey survey = {spot_between(spot(box.west, box.south), spot(box.east, box.north)),
                          (float)((double)a->faces.areas[block] * FACE_AREA_UNIT) /
                              (a->street_length * a->street_length),
                          0, 0, 0};
    uint32_t chosen = survey.size > LARGE_SIZE ? samples_inside(a, ring, box) : 0;
    chosen = chosen ? chosen : 1U << (SAMPLE_SIDE * SAMPLE_SIDE / 2);
    float count = 0;
    for (int sample = 0; chosen >> sample; sample++) {
        if (!(chosen >> sample & 1))
            continue;
        Vec point = spot_metres(spot(sample_between(box.west, box.east, sample % SAMPLE_SIDE),
                                     sample_between(box.south, box.north, sample / SAMPLE_SIDE)));
        bool is_wooded = raster_byte(&a->ground.maps[MAP_BLOCKADES], point) >= GROUND_SOLID;

        bool is_wet = !is_wooded && ground_is_wet(&a->ground, point);
        survey.wooded += (float)is_wooded;
        survey.wet += (float)is_wet;
        survey.built_up += (float)(!is_wooded && !is_wet && is_settled(a, point, survey.size));
        count++;
    }
    survey.wooded /= count;
    survey.wet /= count;
    survey.built_up /= count;
    return survey;
}

KERNEL_FN float district_noise(uint64_t seed, Vec point, float grain) {
    return noise_fractal((uint32_t)random_mix(seed), point.x / grain, point.y / grain, 1);
}

KERNEL_FN bool is_near_water(const Ground *ground, Vec point) {
    Vec arm = vec(QUAY_REACH, 0);
    for (int side = 0; side < 4; side++, arm = vec_left(arm))
        if (ground_is_wet(ground, vec_add(point, arm)))
            return true;
    return false;
}

KERNEL_FN bool suits_commerce(const ZoningArgs *a, Vec point, Setting setting, uint32_t greatest_class) {
    float noise = district_noise(a->seed + SEED_COMMERCE, point, COMMERCE_GRAIN);
    float reach = HIGH_STREET_REMOTENESS + HIGH_STREET_NOISE * noise -
                  (greatest_class == CLASS_SECONDARY ? SECONDARY_PENALTY : 0);
    return setting.remoteness < CENTRE_REMOTENESS + COMMERCE_NOISE * noise ||
           (greatest_class >= CLASS_SECONDARY && setting.remoteness < reach);
}

KERNEL_FN bool suits_industry(const ZoningArgs *a, Vec point, Setting setting, uint32_t greatest_class) {
    float score = district_noise(a->seed + SEED_INDUSTRY, point, INDUSTRY_GRAIN) - INDUSTRY_BAR;
    score -= 1 - (float)math_smoothstep(INDUSTRY_INNER, INDUSTRY_OUTER, setting.remoteness);
    score += greatest_class >= CLASS_PRIMARY ? TRUNK_BONUS : 0;
    return score > 0 || (score + QUAY_BONUS > 0 && is_near_water(&a->ground, point));
}

KERNEL_FN LandUse use_of_grounds(Setting setting, float chance) {
    if (chance < GROUNDS_CAMPUS_SHARE)
        return USE_CIVIC;
    return chance < GROUNDS_CAMPUS_SHARE + GROUNDS_PARK_SHARE || setting.remoteness < INDUSTRY_INNER
               ? USE_PARK
               : USE_INDUSTRIAL;
}

KERNEL_FN LandUse use_in_town(const ZoningArgs *a, uint32_t block, BlockSurvey survey, Setting setting) {
    Vec point = spot_metres(survey.middle);
    float chance = (float)random_unit(a->seed + SEED_CHANCE, spot_key(survey.middle));
    if (survey.size > MOST_GROUNDS_SIZE)
        return USE_RESIDENTIAL;
    if (suits_industry(a, point, setting, a->greatest_classes[block]))
        return USE_INDUSTRIAL;
    if (survey.wet > RIVERSIDE_SHARE)
        return USE_PARK;
    // Blocks are large on a town's fringe too, but only for want of people.
    if (survey.size > GROUNDS_SIZE && ground_density(&a->ground, point) > 3 * BUILT_UP_DENSITY)
        return use_of_grounds(setting, chance);
    if (chance < PARK_SHARE + CIVIC_SHARE)
        return chance < PARK_SHARE ? USE_PARK : USE_CIVIC;
    return suits_commerce(a, point, setting, a->greatest_classes[block]) ? USE_COMMERCIAL : USE_RESIDENTIAL;
}

KERNEL_FN LandUse use_of_block(const ZoningArgs *a, uint32_t block) {
    BlockSurvey survey = survey_block(a, block);
    if (survey.size < ISLAND_SIZE)
        return USE_PARK;
    if (survey.wooded > 0.5F)
        return USE_FOREST;
    if (survey.built_up < TOWN_SHARE * (1 - survey.wooded - survey.wet))
        return USE_FARMLAND;
    Setting setting = setting_at(&a->settings, survey.middle);
    return setting.stature >= (float)TOWN_PEOPLE ? use_in_town(a, block, survey, setting) : USE_RESIDENTIAL;
}

KERNEL_WITH_GRAIN(zoning_choose_uses, ZoningArgs, 512) {
    a->uses[i] = (uint8_t)use_of_block(a, i);
}
