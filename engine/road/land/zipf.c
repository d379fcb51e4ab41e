// Invents the places. Their populations fall as one over their rank (Zipf's law), and each in turn takes the
// best ground that the larger ones have left.
#include "engine/road/land/plan.h"
#include "engine/road/land/territories.h"

#include "kernels/math/random.h"

#define AREA_EXPONENT 0.84   // areas fall more slowly than populations, since small places are less dense
#define SMALLEST_AREA 2.2e4  // square metres: a hamlet 170 m across
#define AREA_PER_PLACE 1.9e6 // square metres of country
#define WHOLE_CITY 30e6      // square metres; what is built beyond ordinary country goes to a city up to this
#define LEAST_GAP 640.0F     // metres from one place's edge to the next one's centre

// The built area of each place, in square metres, is `scale` over a power of its rank, but for the first.
typedef struct {
    uint32_t count;
    double first, scale;
} Sizes;

// Nearly the sum of the powers of the first `count` ranks.
static double sum_of_ranks(double count) {
    const double rest = 1 - AREA_EXPONENT;
    return 1 + (math_pow(count + 0.5, rest) - math_pow(1.5, rest)) / rest;
}

static Sizes share_out(double built, double city, uint32_t count) {
    double scale = built / sum_of_ranks(count);
    if (count > 1 && city > scale)
        return (Sizes){count, city, (built - city) / (sum_of_ranks(count) - 1)};
    return (Sizes){count, scale, scale};
}

static double area_at(const Sizes *sizes, uint32_t index) {
    return index == 0 ? sizes->first : sizes->scale * math_pow(index + 1, -AREA_EXPONENT);
}

static float radius_at(const Sizes *sizes, uint32_t index) {
    return (float)sqrt(area_at(sizes, index) / MATH_PI);
}

// There are as many places as the country has room for, unless the last would then be too small.
static Sizes plan_sizes(const RoadParams *params, double open_area) {
    const double fewer = 0.95; // at each try
    double coarse = road_coarsening(params) * road_coarsening(params);
    double built = road_urban_share(params) * open_area, country = open_area - built;
    double city = MIN(built - COUNTRY_URBAN_SHARE * country, WHOLE_CITY * coarse);
    double most = 1 + country / (AREA_PER_PLACE * coarse) + built / (WHOLE_CITY * coarse);
    Sizes sizes = share_out(built, city, (uint32_t)MIN(most, MOST_PLACES));
    while (sizes.count > 1 && area_at(&sizes, sizes.count - 1) < SMALLEST_AREA * coarse)
        sizes = share_out(built, city, (uint32_t)(fewer * sizes.count));
    return sizes;
}

// The spot that a landscape offers a city: a harbour, or else the bank of its main river or its lake.
static Vec natural_seat(const Landscape *land) {
    const Waterline *line = &land->waterline;
    if (land->kind == LANDSCAPE_COAST)
        return vec_step(line->centre, line->axis, -line->radii.x);
    if (land->kind == LANDSCAPE_ISLAND)
        return vec_step(line->centre, land->downhill, line->radii.y);
    return land->trough;
}

// The largest place wants that spot, but a city that fills its world cannot go far from the middle.
static Vec wanted_capital(const RoadWork *work) {
    const double most_offset = 0.3; // of the world's half size
    const uint64_t capital_item = 13;
    Landscape land = road_plan_landscape(work->params);
    uint64_t seed = random_hash(work->rules.seed, capital_item);
    Vec middle = vec(land.centre.x * (float)(1 + most_offset * random_signed(seed, 0)),
                     land.centre.y * (float)(1 + most_offset * random_signed(seed, 1)));
    if (!work->has_landscape || land.kind == LANDSCAPE_PLAIN)
        return middle;
    Vec seat = natural_seat(&land);
    return vec_step(seat, vec_sub(middle, seat), (float)road_urban_share(work->params) / 2);
}

// Returns the tile with the best ground near a point.
static uint32_t find_near(const Candidates *candidates, Vec wanted) {
    const float halving_distance = 0.13F; // as a share of the world's sides
    Vec size = spot_metres(candidates->tiles.ground.size);
    float most = 0;
    uint32_t best = 0;
    for (uint32_t rank = 0; rank < candidates->count; rank++) {
        float score = (float)candidate_score(candidates->ranked[rank]);
        if (score <= most)
            break;
        uint32_t tile = candidate_tile(candidates->ranked[rank]);
        Vec offset = vec_scale(vec_sub(spot_metres(candidates->spots[tile]), wanted), 1 / halving_distance);
        offset = vec(offset.x / size.x, offset.y / size.y);
        float worth = score / (1 + vec_dot(offset, offset));
        if (worth > most) {
            most = worth;
            best = tile;
        }
    }
    return best;
}

// The search for the best candidate with enough room. It goes on from where it was, and starts again at the
// top only when the places have become so much smaller that some which it passed over will now do.
typedef struct {
    Candidates *candidates;
    uint32_t rank;
    float needed_at_top; // the room that was needed when it last started
} Search;

// Returns a tile, or ROAD_NONE.
static uint32_t find_room(Search *search, float needed) {
    const float restart_share = 0.8F;
    if (needed < restart_share * search->needed_at_top)
        *search = (Search){search->candidates, 0, needed};
    for (; search->rank < search->candidates->count; search->rank++) {
        uint32_t tile = candidate_tile(search->candidates->ranked[search->rank]);
        if (search->candidates->room[tile] >= needed)
            return tile;
    }
    return ROAD_NONE;
}

// In open country a town keeps several times its radius from larger ones. Where most is built they touch.
static float room_for(const RoadParams *params, float radius) {
    const double most_radii = 7, spread = 0.75;
    double radii = CLAMP(spread / sqrt(road_urban_share(params)), 1, most_radii);
    return (float)MAX(radii * radius, LEAST_GAP * road_coarsening(params));
}

Territories road_invent_places(RoadWork *work) {
    Candidates candidates = road_find_candidates(work, land_score_ground);
    Sizes sizes = plan_sizes(work->params, candidates.open_area);
    Territories places = {CONTEXT_NEW_HOST(work->context, Territory, sizes.count)};
    Search search = {&candidates, 0, INFINITY};
    for (uint32_t index = 0; places.items && candidates.count > 0 && index < sizes.count; index++) {
        float radius = radius_at(&sizes, index), needed = room_for(work->params, radius);
        uint32_t tile =
            index == 0 ? find_near(&candidates, wanted_capital(work)) : find_room(&search, needed);
        if (tile == ROAD_NONE)
            continue;
        Territory place = {candidates.spots[tile], radius};
        places.items[places.count++] = place;
        road_crowd_candidates(&candidates, place, needed);
    }
    road_free_candidates(work->context, &candidates);
    return places;
}

void road_size_places(RoadWork *work, Territories places) {
    const RoadParams *params = work->params;
    double built = road_urban_share(params) * params->world_width * params->world_height;
    Sizes sizes = share_out(built, 0, places.count);
    for (uint32_t index = 0; index < places.count; index++)
        places.items[index].radius = radius_at(&sizes, index);
}
