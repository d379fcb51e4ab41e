#include "kernels/road/districts.h"

#include "kernels/road/lattice.h"
#include "kernels/road/pattern.h"

#define DENSE 0.55F      // blocks are smaller where the population is denser than this
#define SPARSE 0.16F     // and larger where it is thinner than this
#define DENSE_BLOCK 1.1F // times street_length: the side of a square of a block's area
#define USUAL_BLOCK 1.32F
#define SPARSE_BLOCK 1.5F
#define RING_BLOCK 0.95F
#define NARROWEST_BLOCK 1.4F // short steps
#define GRID_STRETCH 1.2F    // a block's length is its side times this, and its width its side over this
#define MIXED_STRETCH 1.3F   // the least in a mixed city, where zones differ
#define MIXED_STRETCH_STEP 0.17F
#define MIXED_STRETCHES 4

#define LARGEST_NEIGHBOURHOOD 4.0 // in cells of the usual size; a larger face is open land
#define OWN_PLAN_CHANCE 0.12      // that a neighbourhood of a mixed city departs from the plan of its zone

// A neighbourhood of a middling size may be one park, campus or works. Sizes are in squares of street_length.
#define GROUNDS_CHANCE 0.08
#define GROUNDS_LEAST 5.0
#define GROUNDS_MOST 30.0

// In units of street_length.
#define SEED_DISTANCE 0.5F // from a natural seed to its artery
#define SEED_FREE_SPACING 0.6F
#define SEED_HILL_SPACING 0.3F

#define SEED_FARM_SPACING 1100.0F // metres along one side of a country road, between tries at a farm
#define SEED_NEAREST 1.5F         // short steps from its artery
#define SEED_BLOCK_LENGTHS 0.85F  // from a seed on a lattice to its artery, or else
#define SEED_BLOCK_WIDTHS 1.15F
#define SEED_FURTHEST 4.0F      // block lengths
#define SEED_SLANT 0.35F        // the tangent of the most that a natural street slants to its artery
#define SEED_EARLY_CHANCE 0.25F // the other natural seeds wait, so that a few early streets run far
#define SEED_HILL_WAIT 24       // rounds at the most, for the same reason
#define LOOSE_END_WAIT 30       // rounds at the most
#define SEED_MOST_NEEDS 3.0F    // times the least density of streets

KERNEL(road_survey_neighbourhoods, DistrictArgs) {
    uint32_t face = a->face_of[i];
    const Edge *edge = &a->graph.edges[i / 2];
    if (face == ROAD_NONE)
        return;
    atomic_min_u32(&a->towns[face], edge_town(edge, a->road_towns));
    bool is_street = !(edge->flags & EDGE_HIGHWAY);
    if (edge->flags & EDGE_EXISTING && (is_street || a->ground.maps[MAP_SITE].pixels))
        atomic_max_u32(&a->borders[face], BORDER_EXISTING);
    else if (is_street)
        atomic_max_u32(&a->borders[face], BORDER_COLLECTOR);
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
    if (a->borders[face] != BORDER_COLLECTOR)
        return own->area >= (a->borders[face] == BORDER_EXISTING ? a->least_infill : a->rules.min_cell_area);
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
        stretch =
            MIXED_STRETCH + MIXED_STRETCH_STEP * (float)(random_hash(plan, ZONE_STRETCH) % MIXED_STRETCHES);
    float shortest = NARROWEST_BLOCK * rules_short_step(rules);
    return vec(MAX(rules->street_length * scale * stretch, shortest),
               MAX(rules->street_length * scale / stretch, shortest));
}

// The district beside a half-edge. Within a neighbourhood all districts are alike. Open land is cut into
// squares, which each have their own.
KERNEL_FN District district_beside(const DistrictArgs *a, uint32_t half, Vec point) {
    const Rules *rules = &a->rules;
    uint32_t face = a->face_of[half];
    // A stroke of people may be narrower than one of a grid's long blocks.
    bool is_new_land = raster_byte(&a->unsteered_people, point) == 0 && ground_density(&a->ground, point) > 0;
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
    Place town = a->places[is_closed ? a->towns[face] : edge_town(&a->graph.edges[half / 2], a->road_towns)];
    District district;
    district.centre = town.at;
    district.pattern = is_new_land && rules->pattern == PATTERN_MIXED
                           ? PATTERN_NATURAL
                           : zone_pattern(rules, &a->ground, plan, point, town);
    district.axis = zone_axis(rules, &a->ground, zone);
    district.block =
        district_block(rules, plan, district.pattern,
                       ground_density_around(&a->ground, has_own_plan ? point : zone.site, side / 2));
    if (pattern_mix(&a->ground, point, district.pattern).radial > 0.5F) {
        district.axis = zone_axis(rules, &a->ground, zone_at(rules, spot_metres(district.centre)));
    } else if (is_closed && (has_own_plan || district.pattern == PATTERN_NATURAL)) {
        district.axis = vec_of_angle(a->neighbourhoods[face].axis * MATH_DEGREE);
    }
    return district;
}

// Where an artery's edges are short, only so many get a seed that seeds are `spacing` street lengths apart.
KERNEL_FN bool seed_is_due(const Rules *rules, const Tip *seed, Vec span, float spacing) {
    return tip_chance(seed, CHANCE_SPACING) * spacing * rules->street_length < vec_length(span);
}

// Puts a seed a short way from its artery, aslant, so that it has little to turn before it follows the slope.
KERNEL_FN bool seed_place_on_hill(const DistrictArgs *a, Spot middle, Vec span, Tip *seed) {
    const Vec slant = {0.819F, 0.574F}; // 35 degrees
    Vec inward = vec_left(vec_unit(span, span));
    Vec away = vec_rotate(inward, vec(slant.x, tip_chance(seed, CHANCE_SIDE) < 0.5F ? slant.y : -slant.y));
    seed->at = spot_move(middle, vec_scale(away, SEED_NEAREST * rules_short_step(&a->rules)));
    seed->heading = vec_scale(away, -1);
    seed->hill.sense = vec_dot(ground_slope(&a->ground, spot_metres(middle)), away) < 0 ? -1 : 1;
    seed->wait = (uint16_t)(SEED_HILL_WAIT * tip_chance(seed, CHANCE_DELAY));
    return seed_is_due(&a->rules, seed, span, SEED_HILL_SPACING);
}

// Puts a seed anywhere along the edge, so that it seldom faces the one on the other side.
KERNEL_FN bool seed_place_freely(const Rules *rules, Spot start, Vec span, Tip *seed) {
    Vec inward = vec_left(vec_unit(span, span));
    Vec away = vec_unit(
        vec_step(inward, vec_left(inward), SEED_SLANT * (2 * tip_chance(seed, CHANCE_SIDE) - 1)), inward);
    float distance = MAX(SEED_DISTANCE * rules->street_length, SEED_NEAREST * rules_short_step(rules));
    seed->at = spot_move(start, vec_step(vec_scale(span, tip_chance(seed, CHANCE_BRANCH)), away, distance));
    seed->heading = vec_scale(away, -1);
    seed->wait =
        (uint16_t)(tip_chance(seed, CHANCE_DELAY) < SEED_EARLY_CHANCE ? 0 : 2 + 3 * rules->street_delay);
    return seed_is_due(rules, seed, span, SEED_FREE_SPACING);
}

// Puts a seed on the crossing of the lattice that is about a block away from the artery, and aims it back.
KERNEL_FN void seed_place_on_lattice(const District *district, bool is_radial, Spot middle, Vec inward,
                                     Tip *seed) {
    bool is_lengthwise =
        is_radial || fabsf(vec_dot(inward, district->axis)) > fabsf(vec_cross(inward, district->axis));
    float distance =
        is_lengthwise ? SEED_BLOCK_LENGTHS * district->block.x : SEED_BLOCK_WIDTHS * district->block.y;
    Spot near = spot_move(middle, vec_scale(inward, distance));
    seed->at = is_radial ? radial_nearest_crossing(district, near) : raster_nearest_crossing(district, near);
    Vec axis = is_radial ? vec_unit(spot_to(district->centre, seed->at), inward) : district->axis;
    seed->heading = vec_nearest_arm(axis, vec_scale(inward, -1));
    if (is_radial)
        seed->heading = vec_unit(radial_step(district, seed->at, seed->heading).offset, seed->heading);
}

// Returns false if the edge gets no seed.
KERNEL_FN bool seed_place(const DistrictArgs *a, const District *district, Spot start, Spot end, Tip *seed) {
    Spot middle = spot_between(start, end);
    Vec span = spot_to(start, end);
    if (ground_is_steep(&a->ground, spot_metres(middle), rules_hillside(&a->rules)))
        return seed_place_on_hill(a, middle, span, seed);
    PatternMix mix = pattern_mix(&a->ground, spot_metres(middle), district->pattern);
    if (mix.natural > 0.5F)
        return seed_place_freely(&a->rules, start, span, seed);
    seed_place_on_lattice(district, mix.radial > mix.raster, middle, vec_left(vec_unit(span, span)), seed);
    return true;
}

// Whether the seed's street would meet its own edge, after a sensible distance.
KERNEL_FN bool seed_meets_edge(const Rules *rules, const District *district, Spot start, Vec span,
                               Tip *seed) {
    Vec inward = vec_left(vec_unit(span, span)), from_start = spot_to(start, seed->at);
    seed->to_artery = vec_dot(from_start, inward) / -vec_dot(seed->heading, inward);
    float along = vec_dot(vec_step(from_start, seed->heading, seed->to_artery), span);
    return along >= 0 && along <= vec_dot(span, span) && seed->to_artery > rules->min_length &&
           seed->to_artery < SEED_FURTHEST * district->block.x;
}

KERNEL_FN bool seed_is_for_farm(const Rules *rules, const Edge *edge, const Tip *seed) {
    return rules->has_farms && edge_class(edge->flags) <= CLASS_SECONDARY &&
           tip_chance(seed, CHANCE_ENDING) * SEED_FARM_SPACING < (float)spot_distance(edge->a, edge->b);
}

// Makes the seed a tip on the end of its half-edge, where an earlier job's street was cut off. Most wait, so
// that a few lay out the new pattern and the rest join it.
KERNEL_FN void seed_place_on_loose_end(const DistrictArgs *a, uint32_t half, Tip *seed) {
    const Edge *edges = a->graph.edges;
    seed->at = half_end(edges, half);
    seed->node = half_tail(edges, half ^ 1);
    seed->heading = vec_unit(spot_to(half_start(edges, half), seed->at), vec(1, 0));
    seed->flags = TIP_LOOSE;
    seed->wait = (uint16_t)(LOOSE_END_WAIT * sqrtf(tip_chance(seed, CHANCE_DELAY)));
    a->districts[half] = district_beside(a, half, spot_metres(seed->at));
}

KERNEL_HEAVY(road_sow_streets, DistrictArgs) {
    const Edge *edges = a->graph.edges;
    Spot start = half_start(edges, i), end = half_end(edges, i);
    Tip seed;
    memset(&seed, 0, sizeof seed);
    seed.key = random_hash(random_hash(a->rules.seed + SALT_SEEDS, spot_key(start)), spot_key(end));
    seed.node = ROAD_NONE;
    seed.district = i;
    seed.road_class = CLASS_RESIDENTIAL;
    if (node_is_loose(&a->graph.nodes[half_tail(edges, i ^ 1)])) {
        seed_place_on_loose_end(a, i, &seed);
        a->seeds[atomic_take_u32(a->seed_count, 1)] = seed;
        return;
    }
    Vec span = spot_to(start, end);
    Vec beside = vec_step(spot_metres(spot_between(start, end)), vec_left(vec_unit(span, span)),
                          SEED_DISTANCE * a->rules.street_length);
    bool is_empty = ground_density(&a->ground, beside) == 0;
    if (edges[i / 2].flags & EDGE_BRIDGE || edge_is_closed(edges[i / 2].flags) ||
        (is_empty && !seed_is_for_farm(&a->rules, &edges[i / 2], &seed)) || !takes_streets(a, a->face_of[i]))
        return;
    seed.flags = is_empty ? TIP_FARM : 0;
    a->districts[i] = district_beside(a, i, beside);
    if (!seed_place(a, &a->districts[i], start, end, &seed) ||
        !seed_meets_edge(&a->rules, &a->districts[i], start, span, &seed) ||
        !ground_contains(&a->ground, seed.at) ||
        raster_leaves(&a->ground.maps[MAP_SITE], seed.at, seed.at, 0))
        return;
    float needs = STREET_LEAST_DENSITY * (1 + (SEED_MOST_NEEDS - 1) * tip_chance(&seed, CHANCE_FADE));
    if (is_empty || ground_density(&a->ground, spot_metres(seed.at)) > needs)
        a->seeds[atomic_take_u32(a->seed_count, 1)] = seed;
}
