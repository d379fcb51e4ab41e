// Lists the spots where a place could be, best first, and keeps track of the room about each.
#include "engine/road/land/plan.h"
#include "engine/road/land/territories.h"

#include "kernels/runtime/primitives.h"

#define TILE_SIDE 700.0 // metres
#define LEAST_TILES 4   // along the longer side, so that a small world is searched finely

static int32_t tiles_along(const RoadParams *params, double side) {
    double longer = MAX(params->world_width, params->world_height);
    return MAX(math_round(side / MIN(TILE_SIDE * road_coarsening(params), longer / LEAST_TILES)), 1);
}

// Takes the tiles' best spots in rising order, and turns that round.
static void rank_candidates(Candidates *candidates, size_t tiles) {
    uint64_t *ranked = candidates->ranked;
    for (size_t low = 0, high = tiles - 1; low < high; low++, high--) {
        uint64_t swapped = ranked[low];
        ranked[low] = ranked[high];
        ranked[high] = swapped;
    }
    for (size_t tile = 0; tile < tiles; tile++) {
        candidates->spots[tile] = spot(0, 0);
        candidates->room[tile] = -INFINITY;
    }
    for (; candidates->count < tiles && ranked[candidates->count] > 0; candidates->count++) {
        uint64_t best = ranked[candidates->count];
        candidates->spots[candidate_tile(best)] = candidate_spot(&candidates->tiles, best);
        candidates->room[candidate_tile(best)] = INFINITY;
    }
}

Candidates road_find_candidates(RoadWork *work, CandidateKernel *score) {
    Context *context = work->context;
    const RoadParams *params = work->params;
    CandidateArgs args = {
        .ground = work->ground,
        .seed = road_plan_landscape(params).seed,
        .scale = (float)road_coarsening(params),
        .max_grade = work->rules.max_grade,
        .columns = tiles_along(params, params->world_width),
        .rows = tiles_along(params, params->world_height),
    };
    size_t tiles = (size_t)args.columns * (size_t)args.rows;
    args.best = CONTEXT_NEW_ZEROED(context, uint64_t, tiles);
    args.open_samples = CONTEXT_NEW_ZEROED(context, uint32_t, 1);
    score(context, tiles * CANDIDATE_SAMPLES, &args);
    primitive_sort(context, args.best, NULL, tiles, CANDIDATE_INDEX_BITS + CANDIDATE_SCORE_BITS);
    uint32_t open;
    context_download(context, &open, args.open_samples, sizeof open);
    Candidates candidates = {
        .tiles = args,
        .ranked = context_fetch(context, args.best, tiles * sizeof *args.best),
        .spots = CONTEXT_NEW_HOST(context, Spot, tiles),
        .room = CONTEXT_NEW_HOST(context, float, tiles),
        .open_area = params->world_width * params->world_height * open /
                     ((double)tiles * CANDIDATE_SAMPLES * CANDIDATE_SAMPLES),
    };
    if (context_ok(context))
        rank_candidates(&candidates, tiles);
    return candidates;
}

void road_free_candidates(Context *context, const Candidates *candidates) {
    context_free(context, candidates->ranked);
    context_free(context, candidates->spots);
    context_free(context, candidates->room);
}

void road_crowd_candidates(Candidates *candidates, Territory place, float reach) {
    const CandidateArgs *tiles = &candidates->tiles;
    double across = (double)tiles->columns / tiles->ground.size.x,
           up = (double)tiles->rows / tiles->ground.size.y;
    double far = 100.0 * (place.radius + reach);
    int32_t west = raster_clamp((place.at.x - far) * across, tiles->columns);
    int32_t east = raster_clamp((place.at.x + far) * across, tiles->columns);
    int32_t north = raster_clamp((place.at.y + far) * up, tiles->rows);
    for (int32_t row = raster_clamp((place.at.y - far) * up, tiles->rows); row <= north; row++)
        for (int32_t tile = row * tiles->columns + west; tile <= row * tiles->columns + east; tile++) {
            float room = vec_length(spot_to(place.at, candidates->spots[tile])) - place.radius;
            candidates->room[tile] = MIN(candidates->room[tile], room);
        }
}
