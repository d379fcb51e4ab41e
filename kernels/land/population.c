#include "kernels/land/population.h"

#include "kernels/land/landscape.h"
#include "kernels/land/lie.h"
#include "kernels/land/quantile.h"
#include "kernels/land/speck.h"
#include "kernels/math/random.h"
#include "kernels/runtime/shared_words.h"

#define EDGE_DENSITY 0.09F                     // at the edge of a place: just enough for streets
#define RAGGEDNESS 0.45F                       // the most that noise changes remoteness by, as a share of it
#define LEAST_RAGGED_EDGE (0.99F - RAGGEDNESS) // with a little to spare for rounding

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

KERNEL_FN uint32_t level_of(float remoteness) {
    return (uint32_t)(MIN(remoteness, MOST_REMOTENESS) * (CLAIM_LEVELS / MOST_REMOTENESS));
}

// A place is longer one way than the other, and reaches out in arms as along its roads. Its middle is round.
// `offset` is from its centre, in units of its radius.
KERNEL_FN float star_remoteness(const PopulationArgs *a, const Territory *territory, Vec offset) {
    const float most_stretch = 0.2F, arm_rate = 2.3F, arm_length = 0.4F;
    uint32_t seed = (uint32_t)random_hash(a->seed, spot_key(territory->at));
    Vec heading = vec_unit(offset, vec(1, 0)),
        stretch = vec(noise_corner(seed, 0, 1), noise_corner(seed, 1, 0));
    float arms = noise_2d(seed + 1, arm_rate * heading.x, arm_rate * heading.y);
    float radius = 1 + most_stretch * vec_dot(stretch, vec_rotate(heading, heading)) + arm_length * arms;
    float distance = vec_length(offset);
    return distance / land_mix(1, radius, MIN(distance, 1.0F));
}

// This and the next are factors of remoteness.
KERNEL_FN float ragged_edge(const PopulationArgs *a, const Territory *territory, Vec point) {
    const float notch_size = 0.4F; // of the place's radius
    return 1 + RAGGEDNESS * land_noise(a->seed, NOISE_TOWN_EDGES, point, notch_size * territory->radius, 3);
}

KERNEL_FN float steep_ground(const PopulationArgs *a, Vec point) {
    const float cost = 0.8F;     // on ground at max_grade
    const float steepest = 1.5F; // times max_grade
    float steepness = land_broad_grade(&a->ground, point) / a->max_grade;
    return 1 + cost * MIN(steepness * steepness, steepest * steepest);
}

// A claim that cannot win whatever the noise is dropped early, so the order of the claims changes nothing.
KERNEL_FN void claim_pixel(const PopulationArgs *a, uint32_t place, uint32_t pixel, Vec point, Vec offset) {
    const Territory *territory = &a->territories[place];
    float remoteness = vec_length(offset);
    if (remoteness >= MOST_REMOTENESS)
        return;
    if (a->invents) {
        remoteness = star_remoteness(a, territory, offset);
        if (level_of(remoteness * LEAST_RAGGED_EDGE) > claim_level(shared_u32(&a->claims[pixel])))
            return;
        remoteness *= ragged_edge(a, territory, point);
    }
    if (level_of(remoteness) < CLAIM_LEVELS)
        lower_u32(&a->claims[pixel], level_of(remoteness) << CLAIM_PLACE_BITS | place);
}

KERNEL_HEAVY(land_claim, PopulationArgs) {
    uint32_t place = territory_of_run(a, i);
    const Territory *territory = &a->territories[place];
    Box window = territory_window(&a->grid, territory);
    uint32_t run = i - territory->first_run, in_row = window_runs_in_row(window);
    int32_t row = window.south + (int32_t)(run / in_row),
            west = window.west + (int32_t)(run % in_row) * RUN_PIXELS;
    uint32_t first = (uint32_t)(row * a->grid.width + west);
    Vec centre = spot_metres(territory->at), start = raster_pixel_centre(&a->grid, first);
    uint32_t own_pixel = raster_index(&a->grid, centre); // which it holds however small it is
    float step = (float)(1 / a->grid.columns_per_metre), inverse = 1 / territory->radius;
    for (uint32_t pixel = 0; pixel < RUN_PIXELS && west + (int32_t)pixel <= window.east; pixel++) {
        Vec point = vec(start.x + (float)pixel * step, start.y);
        Vec offset = first + pixel == own_pixel ? vec(0, 0) : vec_scale(vec_sub(point, centre), inverse);
        claim_pixel(a, place, first + pixel, point, offset);
    }
}

// A slope is the same to every place, so it is counted once, after the claims are settled.
KERNEL_HEAVY(land_shun_slopes, PopulationArgs) {
    PixelRun run = run_at(&a->grid, i);
    for (int32_t pixel = 0; pixel < run.count; pixel++) {
        uint32_t *claim = &a->claims[run.first + pixel];
        if (*claim == UNCLAIMED)
            continue;
        uint32_t level = (uint32_t)((float)claim_level(*claim) * steep_ground(a, run_point(&run, pixel)));
        *claim = level < CLAIM_LEVELS ? level << CLAIM_PLACE_BITS | claim_place(*claim) : UNCLAIMED;
    }
}

KERNEL(land_bin_claims, PopulationArgs) {
    uint32_t pixel = i * a->stride, claim = a->claims[pixel];
    if (land_is_open(&a->ground, raster_pixel_centre(&a->grid, pixel)))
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
        sum += shade > 0 && land_is_open(&a->ground, point) ? shade : 0;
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
        is_swallowed =
            star_remoteness(a, larger, offset) * ragged_edge(a, larger, centre) * steep_ground(a, centre) <
            spare * limit;
    }
    a->is_swallowed[i] = is_swallowed;
}
