// Finds the places in the user's population: towns at its peaks, well apart, and villages in its clusters.
#include "engine/road/land/territories.h"

#include "kernels/land/peaks.h"

#define LEAST_PEAK (0.12 * PEAK_SCORE_ONE)
#define LEAST_VILLAGE_GAP 500.0F // metres between centres

// Between towns, in branching distances. A radial city needs room for its rings.
#define TOWN_SPACING 3.6
#define RADIAL_TOWN_SPACING 8
#define LEAST_TOWN_SPACING 1500 // metres

// Shares of that spacing.
#define ROOM_FOR_TWO 0.85 // a side that is longer gets two tiles
#define LEAST_PEAK_GAP 0.62

static double town_spacing(const RoadWork *work) {
    double cells = work->rules.pattern == PATTERN_RADIAL ? RADIAL_TOWN_SPACING : TOWN_SPACING;
    return MAX(cells * work->rules.branching_distance, LEAST_TOWN_SPACING) * road_coarsening(work->params);
}

// The number of tiles along one side of the world. A side that is nearly long enough for two towns gets two
// tiles, in case roads from one town cannot reach all of it.
static int32_t tiles_along(const RoadWork *work, double side) {
    int32_t tiles = math_round(side / town_spacing(work));
    return MAX(tiles,
               side > ROOM_FOR_TWO * town_spacing(work) && work->rules.pattern != PATTERN_RADIAL ? 2 : 1);
}

static bool is_outshone(const RoadWork *work, const PeakArgs *args, const uint64_t *peaks, int32_t tile) {
    Spot own = peak_sample_spot(args, (uint32_t)peaks[tile]);
    for (int32_t neighbour = 0; neighbour < 9; neighbour++) {
        int32_t column = tile % args->columns + neighbour % 3 - 1,
                row = tile / args->columns + neighbour / 3 - 1;
        if (column < 0 || row < 0 || column >= args->columns || row >= args->rows)
            continue;
        uint64_t other = peaks[row * args->columns + column];
        if (other > peaks[tile] &&
            spot_distance(own, peak_sample_spot(args, (uint32_t)other)) < LEAST_PEAK_GAP * town_spacing(work))
            return true;
    }
    return false;
}

// Every tile with enough people gets a town, unless a tile next to it has a higher peak nearby. The best tile
// always gets one.
static uint32_t find_peaks(RoadWork *work, PeakArgs *args, Territory *towns) {
    Context *context = work->context;
    int32_t tiles = args->columns * args->rows;
    uint64_t *peaks = CONTEXT_NEW_HOST(context, uint64_t, tiles), best = 0;
    args->peaks = CONTEXT_NEW_ZEROED(context, uint64_t, tiles);
    land_find_peaks(context, (size_t)tiles * PEAK_SAMPLES * PEAK_SAMPLES, args);
    context_download(context, peaks, args->peaks, tiles * sizeof *peaks);
    if (!context_ok(context))
        return 0;
    for (int32_t tile = 0; tile < tiles; tile++)
        best = MAX(best, peaks[tile]);
    double least = MIN(LEAST_PEAK, 0.5 * (double)(best >> 32));
    uint32_t count = 0;
    for (int32_t tile = 0; tile < tiles; tile++)
        if ((double)(peaks[tile] >> 32) > least && !is_outshone(work, args, peaks, tile))
            towns[count++] =
                (Territory){peak_sample_spot(args, (uint32_t)peaks[tile]), (float)town_spacing(work) / 2};
    return count;
}

// A cluster gets a village unless a place already stands within the empty ring round it.
static void add_villages(Candidates *clusters, Territories *places) {
    float scale = clusters->tiles.scale, widest = cluster_ring_radius(CLUSTER_RINGS - 1) * scale;
    for (uint32_t town = 0; town < places->count; town++)
        road_crowd_candidates(clusters, (Territory){places->items[town].at, 0}, widest);
    for (uint32_t rank = 0; rank < clusters->count && places->count < MOST_PLACES; rank++) {
        uint32_t tile = candidate_tile(clusters->ranked[rank]);
        float ring = cluster_ring_radius(candidate_score(clusters->ranked[rank]) % CLUSTER_RINGS) * scale;
        if (clusters->room[tile] < MAX(ring, LEAST_VILLAGE_GAP * scale))
            continue;
        places->items[places->count++] = (Territory){clusters->spots[tile], ring};
        road_crowd_candidates(clusters, (Territory){clusters->spots[tile], 0}, widest);
    }
}

Territories road_find_populous_places(RoadWork *work) {
    PeakArgs args = {work->ground,
                     work->rules.seed,
                     tiles_along(work, work->params->world_width),
                     tiles_along(work, work->params->world_height),
                     work->rules.max_grade,
                     NULL};
    Candidates clusters = road_find_candidates(work, land_score_clusters);
    size_t most = (size_t)args.columns * (size_t)args.rows + clusters.count;
    Territories places = {CONTEXT_NEW_HOST(work->context, Territory, most)};
    places.count = find_peaks(work, &args, places.items);
    if (context_ok(work->context))
        add_villages(&clusters, &places);
    road_free_candidates(work->context, &clusters);
    return places;
}
