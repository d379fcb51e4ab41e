#include "kernels/land/candidates.h"

#include "kernels/land/landscape.h"
#include "kernels/land/lie.h"
#include "kernels/land/speck.h"
#include "kernels/road/rules.h"
#include "kernels/runtime/shared_words.h"

#define SCORE_ONE ((1 << CANDIDATE_SCORE_BITS) - 1)

#define WATER_REACH 280.0F  // metres within which water draws settlers
#define VALLEY_REACH 300.0F // metres over which a spot counts as low or high
#define EDGE_REACH 300.0F   // metres from the world's edge, within which a place would be cut off

#define RING_SAMPLES 16
#define MOST_PEOPLED_SAMPLES 2 // of an empty ring; a string of houses along a road may cross it

// Most samples lose to the best so far, and so need no costly test of the ground.
KERNEL_FN void offer(const CandidateArgs *a, uint32_t sample, uint32_t score) {
    uint64_t *best = &a->best[candidate_tile(sample)], own = (uint64_t)score << CANDIDATE_INDEX_BITS | sample;
    Spot place = candidate_spot(a, sample);
    if (own > shared_u64(best) && ground_is_clear(&a->ground, place, place, 2 * a->ground.margin))
        atomic_max_u64(best, own);
}

// 1 beside a river, a lake or the sea. It is less right on the bank or out on a spit, where streets have no
// room.
KERNEL_FN float water_appeal(const CandidateArgs *a, Vec point) {
    const float far_from_water = 0.6F, on_the_bank = 0.3F, on_a_spit = 0.5F;
    int wet_sides = 0;
    Vec arm = vec(WATER_REACH * a->scale, 0);
    for (int side = 0; side < 4; side++, arm = vec_left(arm))
        wet_sides += ground_to_shore(&a->ground, vec_add(point, arm)) < SHORE_FAR - 1;
    float appeal = wet_sides == 0 ? far_from_water : wet_sides <= 2 ? 1 : on_a_spit;
    return land_mix(on_the_bank, appeal, ground_to_shore(&a->ground, point) / SHORE_FAR);
}

KERNEL_FN float ground_appeal(const CandidateArgs *a, Vec point) {
    const float halving_share = 0.4F; // of max_grade: the slope that halves a spot's appeal
    const Ground *ground = &a->ground;
    float steepness = land_grade(ground, point) / (halving_share * a->max_grade);
    float lowness = 0.85F - 0.15F * land_prominence(ground, point, VALLEY_REACH * a->scale);
    Vec size = spot_metres(ground->size);
    float inside = MIN(MIN(point.x, size.x - point.x), MIN(point.y, size.y - point.y));
    float room = land_mix(0.4F, 1, MIN(inside / (EDGE_REACH * a->scale), 1.0F));
    return water_appeal(a, point) * lowness * room / (1 + steepness * steepness);
}

// Chance has a say, for the tile as a whole and for each spot in it, so that even ground gets no pattern.
KERNEL_HEAVY(land_score_ground, CandidateArgs) {
    const float tile_chance = 0.2F, spot_chance = 0.04F, forest_cost = 0.45F;
    uint32_t seed = land_layer_seed(a->seed, NOISE_CANDIDATES), first = i * CANDIDATE_SAMPLES, open = 0;
    int32_t tile = (int32_t)candidate_tile(first);
    float luck = 1 - tile_chance * (1 + noise_corner(seed, tile % a->columns, tile / a->columns));
    luck *= 1 - forest_cost *
                    land_smoothstep(0, 0.5F,
                                    land_forest(a->seed, spot_metres(candidate_spot(a, first)), a->scale));
    for (uint32_t sample = first; sample < first + CANDIDATE_SAMPLES; sample++) {
        Spot place = candidate_spot(a, sample);
        Vec point = spot_metres(place);
        if (!land_is_open(&a->ground, point))
            continue;
        open++;
        float score =
            ground_appeal(a, point) * luck * (1 - spot_chance * (1 + noise_corner(seed, place.x, place.y)));
        offer(a, sample, (uint32_t)CLAMP(score * SCORE_ONE, 1.0F, (float)SCORE_ONE));
    }
    atomic_take_u32(a->open_samples, open);
}

KERNEL_FN bool ring_is_empty(const Ground *ground, Vec centre, float radius) {
    const Vec turn = {0.92387953F, 0.38268343F}; // a sixteenth of a circle
    Vec arm = vec(radius, 0);
    int peopled = 0;
    for (int sample = 0; sample < RING_SAMPLES && peopled <= MOST_PEOPLED_SAMPLES; sample++) {
        peopled += ground_density(ground, vec_add(centre, arm)) >= STREET_LEAST_DENSITY;
        arm = vec_rotate(arm, turn);
    }
    return peopled <= MOST_PEOPLED_SAMPLES;
}

KERNEL_HEAVY(land_score_clusters, CandidateArgs) {
    const float core_radius = 60; // metres; a speck that is smaller is a farm, and no place
    const uint32_t most_level = SCORE_ONE / CLUSTER_RINGS;
    for (uint32_t sample = i * CANDIDATE_SAMPLES; sample < (i + 1) * CANDIDATE_SAMPLES; sample++) {
        Vec point = spot_metres(candidate_spot(a, sample));
        if (ground_density(&a->ground, point) < STREET_LEAST_DENSITY)
            continue;
        float core = ground_density_around(&a->ground, point, core_radius * a->scale);
        uint32_t ring = 0;
        while (ring < CLUSTER_RINGS &&
               !ring_is_empty(&a->ground, point, cluster_ring_radius(ring) * a->scale))
            ring++;
        if (ring == CLUSTER_RINGS || core < STREET_LEAST_DENSITY)
            continue;
        // The wider mean tells the middle of an even cluster from its rim.
        float wide = ground_density_around(&a->ground, point, cluster_ring_radius(ring) * a->scale / 2);
        float level = MIN((core + wide) / 2, 1.0F) * (float)most_level;
        offer(a, sample, (uint32_t)level * CLUSTER_RINGS + ring);
    }
}
