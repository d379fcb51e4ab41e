// Settles the spawn points: the user's, moved ashore if need be, or else the peaks of the population.
#include "engine/road/grow/stages.h"

#include "kernels/road/ashore.h"
#include "kernels/road/peaks.h"

#define LEAST_PEAK (0.12 * PEAK_SCORE_ONE)

// Moves the user's spawn points to open ground, and drops those that have none to move to. Returns how many
// are left.
static uint32_t take_given_points(RoadWork *work, const RoadInputs *inputs, Spot *towns) {
    Context *context = work->context;
    size_t count = inputs->spawn_point_count, bytes = count * sizeof(Spot);
    Spot *given = CONTEXT_NEW_HOST(context, Spot, count);
    for (size_t i = 0; given && i < count; i++) {
        const double *point = inputs->spawn_points + 2 * i;
        given[i] = ground_clamp(&work->ground, spot(math_round(point[0] * 100), math_round(point[1] * 100)));
    }
    AshoreArgs args = {work->ground, CONTEXT_NEW(context, Spot, count)};
    context_upload(context, args.points, given, bytes);
    road_move_ashore(context, count, &args);
    context_download(context, towns, args.points, bytes);
    uint32_t kept = 0;
    for (size_t i = 0; i < count && context_ok(context); i++) {
        if (towns[i].x < 0) {
            context_warn_each(context, "spawn_point_dropped", "spawn point %zu has no open ground to move to",
                              i);
            continue;
        }
        if (!spot_equal(towns[i], given[i]))
            context_warn_each(
                context, "spawn_point_moved",
                "spawn point %zu lay in or beside water or a blockade, and was moved to (%.0f, %.0f)", i,
                towns[i].x / 100.0, towns[i].y / 100.0);
        towns[kept++] = towns[i];
    }
    return kept;
}

// A radial city needs room for its rings.
static double town_spacing(const RoadWork *work) {
    double cells = work->rules.pattern == PATTERN_RADIAL ? 8 : 3.6;
    return MAX(cells * work->rules.branching_distance, 1500) * road_coarsening(work->params);
}

// The number of tiles along one side of the world. A side that is nearly long enough for two towns gets two
// tiles, in case roads from one town cannot reach all of it.
static int32_t tiles_along(const RoadWork *work, double side) {
    int32_t tiles = math_round(side / town_spacing(work));
    return MAX(tiles, side > 0.85 * town_spacing(work) && work->rules.pattern != PATTERN_RADIAL ? 2 : 1);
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
            spot_distance(own, peak_sample_spot(args, (uint32_t)other)) < 0.62 * town_spacing(work))
            return true;
    }
    return false;
}

// Every tile with enough people gets a town, unless a tile next to it has a higher peak nearby. The best tile
// always gets one.
static uint32_t find_peaks(RoadWork *work, PeakArgs *args, Spot *towns) {
    Context *context = work->context;
    int32_t tiles = args->columns * args->rows;
    uint64_t *peaks = CONTEXT_NEW_HOST(context, uint64_t, tiles), best = 0;
    args->peaks = CONTEXT_NEW_ZEROED(context, uint64_t, tiles);
    road_find_peaks(context, (size_t)tiles * PEAK_SAMPLES * PEAK_SAMPLES, args);
    context_download(context, peaks, args->peaks, tiles * sizeof *peaks);
    if (!context_ok(context))
        return 0;
    for (int32_t tile = 0; tile < tiles; tile++)
        best = MAX(best, peaks[tile]);
    double least = MIN(LEAST_PEAK, 0.5 * (double)(best >> 32));
    uint32_t count = 0;
    for (int32_t tile = 0; tile < tiles; tile++)
        if ((double)(peaks[tile] >> 32) > least && !is_outshone(work, args, peaks, tile))
            towns[count++] = peak_sample_spot(args, (uint32_t)peaks[tile]);
    return count;
}

static void store_towns(RoadWork *work, const Spot *towns) {
    double *points = CONTEXT_NEW_HOST(work->context, double, 2 * (size_t)work->place_count);
    for (size_t i = 0; points && i < work->place_count; i++) {
        points[2 * i] = towns[i].x / 100.0;
        points[2 * i + 1] = towns[i].y / 100.0;
    }
    result_take(work->result, work->context, "spawn_points", ARRAY_F64, work->place_count, 2, points);
}

void road_settle_places(RoadWork *work, const RoadInputs *inputs) {
    Context *context = work->context;

    PeakArgs args = {work->ground,
                     work->rules.seed,
                     tiles_along(work, work->params->world_width),
                     tiles_along(work, work->params->world_height),
                     work->rules.max_grade,
                     NULL};
    size_t most = inputs->spawn_points ? inputs->spawn_point_count : (size_t)args.columns * args.rows;
    Spot *towns = CONTEXT_NEW_HOST(context, Spot, most);
    if (!towns)
        return;
    work->place_count =
        inputs->spawn_points ? take_given_points(work, inputs, towns) : find_peaks(work, &args, towns);
    work->places_are_given = inputs->spawn_points != NULL;
    work->host_places = CONTEXT_NEW_HOST(context, Place, work->place_count);
    uint32_t *people = CONTEXT_NEW_HOST(context, uint32_t, work->place_count);
    for (uint32_t i = 0; people && i < work->place_count; i++)
        work->host_places[i] = (Place){towns[i], people[i] = CITY_PEOPLE};
    work->places = CONTEXT_NEW(context, Place, work->place_count);
    context_upload(context, work->places, work->host_places, work->place_count * sizeof(Place));
    result_take(work->result, context, "place_populations", ARRAY_U32, work->place_count, 0, people);
    store_towns(work, towns);
}
