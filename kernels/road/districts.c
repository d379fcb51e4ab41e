#include "kernels/road/districts.h"

#include "kernels/road/lattice.h"
#include "kernels/road/pattern.h"

#define DENSE 0.55F       // blocks are smaller where the population is denser than this
#define SPARSE 0.16F      // and larger where it is thinner than this
#define DENSE_BLOCK 1.0F // times street_length: the side of a square of a block's area
#define USUAL_BLOCK 1.15F
#define SPARSE_BLOCK 1.3F
#define RING_BLOCK 0.95F
#define GRID_STRETCH 1.2F  // a block's length is its side times this, and its width its side over this
#define MIXED_STRETCH 1.25F // the least in a mixed city, where zones differ
#define MIXED_STRETCH_STEP 0.17F
#define MIXED_STRETCHES 4

#define LARGEST_NEIGHBOURHOOD 4.0 // in cells of the usual size; a larger face is open land
#define OWN_PLAN_CHANCE 0.3       // that a neighbourhood of a mixed city departs from the plan of its zone

// A neighbourhood of a middling size may be one park, campus or works. Sizes are in squares of street_length.
#define GROUNDS_CHANCE 0.07
#define GROUNDS_LEAST 5.0
#define GROUNDS_MOST 30.0

#define SEED_DISTANCE 0.55F     // of street_length, from a natural seed to its artery
#define SEED_EARLY_CHANCE 0.25F // the others wait, so that a few early streets run far
#define SEED_FURTHEST 4.0F      // blocks from its artery
#define SEED_HILL_SPACING 0.7F  // of street_length, on average, between the seeds of a hillside

// Threads may race for `has_collector`, but they all write 1.
KERNEL(road_survey_neighbourhoods, DistrictArgs) {
    uint32_t face = a->face_of[i];
    const Edge *edge = &a->graph.edges[i / 2];
    if (face == ROAD_NONE)
        return;
    atomic_min_u32(&a->towns[face], edge->town);
    if (!(edge->flags & EDGE_HIGHWAY))
        a->has_collector[face] = 1;
}

// A neighbourhood's choices follow from where it lies, to the nearest block.
KERNEL_FN uint64_t neighbourhood_hash(const Rules *rules, Vec point) {
    Spot block = spot(math_floor(point.x / rules->street_length), math_floor(point.y / rules->street_length));
    return random_hash(rules->seed + SALT_NEIGHBOURHOOD, spot_key(block));
}

KERNEL_FN Vec centroid_of(const Cell *cell) {
    return vec((float)cell->centroid_x, (float)cell->centroid_y);
}

KERNEL_FN bool takes_streets(const DistrictArgs *a, uint32_t face) {
    if (face == ROAD_NONE)
        return true;
    const Cell *own = &a->neighbourhoods[face];
    if (!a->has_collector[face])
        return own->area >= a->rules.min_cell_area;
    double blocks = own->area / (a->rules.street_length * a->rules.street_length);
    return blocks < GROUNDS_LEAST || blocks > GROUNDS_MOST ||
           random_unit(neighbourhood_hash(&a->rules, centroid_of(own)), ZONE_GROUNDS) > GROUNDS_CHANCE;
}

// Spacings come in a few sizes, so that neighbourhoods often share a lattice and their streets line up.
KERNEL_FN Vec district_block(const Rules *rules, uint64_t plan, Pattern pattern, float density) {
    float scale = density > DENSE ? DENSE_BLOCK : density > SPARSE ? USUAL_BLOCK : SPARSE_BLOCK;
    float stretch = GRID_STRETCH;
    if (pattern == PATTERN_RADIAL)
        scale = RING_BLOCK;
    else if (rules->pattern == PATTERN_MIXED)
        stretch = MIXED_STRETCH + MIXED_STRETCH_STEP * (float)(random_hash(plan, ZONE_STRETCH) % MIXED_STRETCHES);
    float shortest = 1.4F * rules_short_step(rules);
    return vec(MAX(rules->street_length * scale * stretch, shortest),
               MAX(rules->street_length * scale / stretch, shortest));
}

// The district beside a half-edge. Within a neighbourhood all districts are alike. Open land is cut into
// squares, which each have their own.
KERNEL_FN District district_beside(const DistrictArgs *a, uint32_t half, Vec point) {
    const Rules *rules = &a->rules;
    uint32_t face = a->face_of[half];
    float side = rules->branching_distance;
    bool is_closed = face != ROAD_NONE && a->neighbourhoods[face].area < LARGEST_NEIGHBOURHOOD * side * side;
    point = is_closed ? centroid_of(&a->neighbourhoods[face])
                      : vec_scale(vec((float)math_floor(point.x / side) + 0.5F,
                                      (float)math_floor(point.y / side) + 0.5F),
                                  side);
    Zone zone = zone_at(rules, point);
    uint64_t own = neighbourhood_hash(rules, point);
    bool has_own_plan = rules->pattern == PATTERN_MIXED && random_unit(own, ZONE_OWN_PLAN) < OWN_PLAN_CHANCE;
    uint64_t plan = has_own_plan ? own : zone.hash;
    Place town = a->places[is_closed ? a->towns[face] : a->graph.edges[half / 2].town];
    District district;
    district.centre = town.at;
    district.pattern = zone_pattern(rules, &a->ground, plan, point, town);
    district.axis = zone_axis(rules, &a->ground, zone);
    district.block =
        district_block(rules, plan, district.pattern, ground_density_around(&a->ground, has_own_plan ? point : zone.site, side / 2));
    if (pattern_mix(&a->ground, point, district.pattern).radial > 0.5F) {
        district.axis = zone_axis(rules, &a->ground, zone_at(rules, spot_metres(district.centre)));
    } else if (is_closed && (has_own_plan || district.pattern == PATTERN_NATURAL)) {
        district.axis = vec_of_angle(a->neighbourhoods[face].axis * MATH_DEGREE);
    }
    return district;
}

// Puts a seed a short way from its artery, aslant, so that it has little to turn before it follows the slope.
// Returns false where seeds are thinned out, since a hillside's edges are short.
KERNEL_FN bool seed_place_on_hill(const DistrictArgs *a, Spot middle, Vec inward, float edge_length,
                                  Tip *seed) {
    const Vec slant = {0.707F, 0.707F}; // 45 degrees
    Vec away = vec_rotate(inward, vec(slant.x, tip_chance(seed, CHANCE_SIDE) < 0.5F ? slant.y : -slant.y));
    seed->at = spot_move(middle, vec_scale(away, 1.5F * rules_short_step(&a->rules)));
    seed->heading = vec_scale(away, -1);
    seed->hill.sense = vec_dot(ground_slope(&a->ground, spot_metres(middle)), away) < 0 ? -1 : 1;
    return tip_chance(seed, CHANCE_SPACING) * SEED_HILL_SPACING * a->rules.street_length < edge_length;
}

// Puts a seed about a block away from its artery, on the lattice if there is one, and aims it back.
KERNEL_FN void seed_place(const DistrictArgs *a, const District *district, Spot middle, Vec inward,
                          Tip *seed) {
    const Rules *rules = &a->rules;
    PatternMix mix = pattern_mix(&a->ground, spot_metres(middle), district->pattern);
    seed->heading = vec_scale(inward, -1);
    if (mix.natural > 0.5F) {
        seed->at = spot_move(middle, vec_scale(inward, MAX(SEED_DISTANCE * rules->street_length,
                                                           1.3F * rules_short_step(rules))));
        seed->wait =
            (uint16_t)(tip_chance(seed, CHANCE_DELAY) < SEED_EARLY_CHANCE ? 0 : 2 + 3 * rules->street_delay);
        return;
    }
    bool is_radial = mix.radial > mix.raster;
    bool is_lengthwise =
        is_radial || fabsf(vec_dot(inward, district->axis)) > fabsf(vec_cross(inward, district->axis));
    Spot near = spot_move(
        middle, vec_scale(inward, is_lengthwise ? 0.85F * district->block.x : 1.15F * district->block.y));
    seed->at = is_radial ? radial_nearest_crossing(district, near) : raster_nearest_crossing(district, near);
    Vec axis = is_radial ? vec_unit(spot_to(district->centre, seed->at), inward) : district->axis;
    seed->heading = vec_nearest_arm(axis, seed->heading);
    if (is_radial)
        seed->heading = vec_unit(radial_step(district, seed->at, seed->heading).offset, seed->heading);
}

KERNEL_HEAVY(road_sow_streets, DistrictArgs) {
    const Edge *edges = a->graph.edges;
    Spot start = half_start(edges, i), end = half_end(edges, i), middle = spot_between(start, end);
    Vec span = spot_to(start, end), inward = vec_left(vec_unit(span, vec(1, 0)));
    Vec beside = vec_step(spot_metres(middle), inward, SEED_DISTANCE * a->rules.street_length);
    if (edges[i / 2].flags & EDGE_BRIDGE || ground_density(&a->ground, beside) == 0 ||
        !takes_streets(a, a->face_of[i]))
        return;
    a->districts[i] = district_beside(a, i, beside);
    Tip seed;
    memset(&seed, 0, sizeof seed);
    seed.key = random_hash(random_hash(a->rules.seed + SALT_SEEDS, spot_key(start)), spot_key(end));
    seed.node = ROAD_NONE;
    seed.district = i;
    seed.road_class = CLASS_RESIDENTIAL;
    if (!ground_is_steep(&a->ground, spot_metres(middle), a->rules.max_grade))
        seed_place(a, &a->districts[i], middle, inward, &seed);
    else if (!seed_place_on_hill(a, middle, inward, vec_length(span), &seed))
        return;
    seed.to_highway = vec_dot(spot_to(middle, seed.at), inward) / -vec_dot(seed.heading, inward);
    float needs = STREET_LEAST_DENSITY * (1 + 3 * tip_chance(&seed, CHANCE_FADE));
    Vec meets = vec_step(spot_to(start, seed.at), seed.heading, seed.to_highway);
    bool meets_edge = vec_dot(meets, span) >= 0 && vec_dot(meets, span) <= vec_dot(span, span);
    bool is_in_reach =
        seed.to_highway > a->rules.min_length && seed.to_highway < SEED_FURTHEST * a->districts[i].block.x;
    if (meets_edge && is_in_reach && ground_contains(&a->ground, seed.at) &&
        ground_density(&a->ground, spot_metres(seed.at)) > needs)
        a->seeds[atomic_take_u32(a->seed_count, 1)] = seed;
}
