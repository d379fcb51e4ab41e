#include "kernels/land/population.h"

#include "kernels/land/landscape.h"
#include "kernels/land/lie.h"
#include "kernels/land/quantile.h"
#include "kernels/runtime/shared_words.h"

#define EDGE_DENSITY 0.09F // at the edge of a place: just enough for streets

KERNEL_FN uint32_t claim_place(uint32_t claim) {
    return claim & MOST_PLACES;
}

KERNEL_FN uint32_t claim_level(uint32_t claim) {
    return claim >> CLAIM_PLACE_BITS;
}

// The last territory whose runs begin at or before this one.
KERNEL_FN uint32_t territory_of_run(const PopulationArgs *a, uint32_t run) {
    uint32_t low = 0, high = a->place_count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (a->territories[middle].first_run <= run)
            low = middle;
        else
            high = middle;
    }
    return low;
}

// A place is longer one way than the other, reaches out in arms as along its roads, has a ragged edge, and
// shuns steep ground.
KERNEL_FN float ragged_remoteness(const PopulationArgs *a, const Territory *territory, Vec point,
                                  Vec offset) {
    const float most_stretch = 0.2F, arm_count = 1.9F, arm_length = 0.36F, edge_size = 0.4F,
                raggedness = 0.4F;
    const float steep_cost = 0.8F; // of remoteness, on ground at max_grade
    uint32_t seed = a->seed + (uint32_t)territory->at.x * 0x9e3779b9U + (uint32_t)territory->at.y;
    Vec heading = vec_unit(offset, vec(1, 0)),
        stretch = vec(noise_corner(seed, 0, 1), noise_corner(seed, 1, 0));
    float arms = noise_2d(seed + 1, arm_count * heading.x, arm_count * heading.y);
    float radius = 1 + most_stretch * vec_dot(stretch, vec_rotate(heading, heading)) + arm_length * arms;
    float edge = land_noise(a->seed, NOISE_TOWN_EDGES, point, edge_size * territory->radius, 3);
    float steepness = MIN(land_broad_grade(&a->ground, point) / a->max_grade, 1.5F);
    // Arms show at the edge, and the middle is round.
    float distance = vec_length(offset);
    return distance / land_mix(1, radius, MIN(distance, 1.0F)) * (1 + raggedness * edge) *
           (1 + steep_cost * steepness * steepness);
}

KERNEL_HEAVY(land_claim, PopulationArgs) {
    uint32_t place = territory_of_run(a, i);
    const Territory *territory = &a->territories[place];
    Box window = territory_window(&a->grid, territory);
    uint32_t run = i - territory->first_run, in_row = window_runs_in_row(window);
    int32_t row = window.south + (int32_t)(run / in_row),
            west = window.west + (int32_t)(run % in_row) * RUN_PIXELS;
    Vec centre = spot_metres(territory->at);
    uint32_t own_pixel = raster_index(&a->grid, centre);
    for (int32_t column = west; column < west + RUN_PIXELS && column <= window.east; column++) {
        uint32_t pixel = (uint32_t)(row * a->grid.width + column);
        Vec point = raster_pixel_centre(&a->grid, pixel);
        Vec offset =
            pixel == own_pixel ? vec(0, 0) : vec_scale(vec_sub(point, centre), 1 / territory->radius);
        float remoteness = vec_length(offset);
        if (a->invents && remoteness < MOST_REMOTENESS)
            remoteness = ragged_remoteness(a, territory, point, offset);
        if (remoteness < MOST_REMOTENESS) {
            uint32_t level = (uint32_t)(remoteness * ((CLAIM_LEVELS - 1) / MOST_REMOTENESS));
            lower_u32(&a->claims[pixel], level << CLAIM_PLACE_BITS | place);
        }
    }
}

KERNEL_FN bool is_open(const Ground *ground, Vec point) {
    return !ground_is_wet(ground, point) && raster_byte(&ground->maps[MAP_BLOCKADES], point) < GROUND_SOLID;
}

KERNEL(land_bin_claims, PopulationArgs) {
    uint32_t pixel = i * a->stride, claim = a->claims[pixel];
    if (is_open(&a->ground, raster_pixel_centre(&a->grid, pixel)))
        atomic_take_u32(&a->bins[claim == UNCLAIMED ? REMOTENESS_BINS : claim_level(claim) / LEVELS_PER_BIN],
                        1);
}

KERNEL(land_find_limit, PopulationArgs) {
    *a->limit = quantile_bins(a->bins, REMOTENESS_BINS + 1, a->share) * LEVELS_PER_BIN;
}

// A hamlet's is about 0.15, a village's 0.25, and that of a city 4 km across nearly 1.
KERNEL_FN float central_density(float radius) {
    const float of_smallest = 0.115F, per_metre = 0.00038F;
    return MIN(of_smallest + per_metre * radius, 1.0F);
}

KERNEL_FN float invented_density(const PopulationArgs *a, uint32_t claim, Vec point) {
    const float quarter_size = 900, unevenness = 0.55F; // some quarters of a town are denser than others
    uint32_t limit = *a->limit;
    if (claim == UNCLAIMED)
        return limit > CLAIM_LEVELS ? EDGE_DENSITY : 0;
    if (claim_level(claim) >= limit)
        return 0;
    float outward = (float)claim_level(claim) / (float)limit, inward = 1 - outward * outward;
    float radius =
        a->territories[claim_place(claim)].radius * (float)limit * (MOST_REMOTENESS / CLAIM_LEVELS);
    float quarters = 1 + unevenness * outward * land_noise(a->seed, NOISE_QUARTERS, point, quarter_size, 2);
    return EDGE_DENSITY + (central_density(radius) - EDGE_DENSITY) * inward * sqrtf(inward) * quarters;
}

// People are put on water and blockades too. No road goes there, and a bank is then as dense as its town.
KERNEL_HEAVY(land_invent_people, PopulationArgs) {
    PixelRun run = run_at(&a->grid, i);
    for (int32_t pixel = 0; pixel < run.count; pixel++) {
        float density = invented_density(a, a->claims[run.first + pixel], run_point(&run, pixel));
        a->pixels[run.first + pixel] = (uint8_t)(255 * MIN(density, 1.0F));
    }
}

KERNEL_HEAVY(land_count_people, PopulationArgs) {
    PixelRun run = run_at(&a->grid, i);
    const uint32_t *claims = a->claims + run.first;
    uint32_t sum = 0;
    for (int32_t pixel = 0; pixel < run.count; pixel++) {
        Vec point = run_point(&run, pixel);
        uint8_t shade = claims[pixel] == UNCLAIMED ? 0 : raster_byte(&a->ground.maps[MAP_POPULATION], point);
        sum += shade > 0 && is_open(&a->ground, point) ? shade : 0;
        bool is_last = pixel + 1 == run.count || claim_place(claims[pixel + 1]) != claim_place(claims[pixel]);
        if (is_last && sum > 0) {
            atomic_add_u64(&a->shades[claim_place(claims[pixel])], sum);
            sum = 0;
        }
    }
}

// The place holds the pixel at its own centre, so its rivals are looked for on rings about it.
KERNEL_HEAVY(land_find_swallowed, PopulationArgs) {

    const int samples = 24;
    const float spare = 1.05F; // the limit grows a little once the swallowed have gone
    const Territory *own = &a->territories[i];
    float limit = (float)*a->limit * (MOST_REMOTENESS / CLAIM_LEVELS);
    Vec centre = spot_metres(own->at), arm = vec(2 * limit * own->radius / (float)samples, 0);
    bool is_swallowed = false;
    for (int sample = 1; sample <= samples && !is_swallowed; sample++, arm = vec_turn_golden(arm)) {
        uint32_t rival = claim_place(a->claims[raster_index(&a->grid, vec_step(centre, arm, (float)sample))]);
        if (rival >= i)
            continue;
        const Territory *larger = &a->territories[rival];
        Vec offset = vec_scale(spot_to(larger->at, own->at), 1 / larger->radius);
        is_swallowed = ragged_remoteness(a, larger, centre, offset) < spare * limit;
    }
    a->is_swallowed[i] = is_swallowed;
}
