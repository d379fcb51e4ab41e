#include "engine/road/land/plan.h"

#include "engine/road/grow/grids.h"
#include "kernels/math/random.h"

#define FULL_SIZE_WORLD 3500.0 // metres; a smaller world gets a landscape in miniature
#define CITY_WORLD 25e6        // square metres; up to this a world is one city by default
#define FINEST_COVE 150.0      // metres

// What the seed picks.
typedef enum {
    PICK_KIND,
    PICK_NOISE,
    PICK_DOWNHILL,
    PICK_TROUGH,
    PICK_BEND,
    PICK_HAS_INFLOW,
    PICK_INFLOW,
    PICK_RIVER_START,
    PICK_STEEPNESS,
    PICK_MEANDER,
    PICK_WOODED,
    PICK_WATER_X,
    PICK_WATER_Y,
    PICK_WATER_AXIS,
    PICK_WATER_SIZE,
    PICK_WATER_SHAPE,
    PICK_WATER_WANDER,
    PICK_URBAN_SHARE,
} Pick;

typedef struct {
    double least, most;
} Range;

// What sets one kind of landscape apart. The fields are those of Landscape.
typedef struct {
    Range steepness, meander, river_start;
    double inflow_chance;
    Range inflow;
} Character;

static const Character characters[LANDSCAPE_COUNT] = {
    [LANDSCAPE_COAST] = {{0.035, 0.06}, {0.7, 1.2}, {7, 14}, 0.6, {60, 4000}},
    [LANDSCAPE_RIVER] = {{0.03, 0.06}, {0.7, 1.2}, {7, 14}, 1, {1500, 14000}},
    [LANDSCAPE_ISLAND] = {{0.045, 0.07}, {0.6, 1}, {12, 24}},
    [LANDSCAPE_LAKE] = {{0.035, 0.06}, {0.7, 1.2}, {8, 14}, 0.5, {30, 400}},
    [LANDSCAPE_VALLEY] = {{0.1, 0.125}, {0.45, 0.8}, {10, 18}, 1, {80, 900}},
    [LANDSCAPE_PLAIN] = {{0.018, 0.032}, {1, 1.4}, {20, 36}},
};

static double pick(const RoadParams *params, Pick what, double least, double most) {
    const uint64_t landscape_item = 12;
    return math_mix(least, most, random_unit(random_hash((uint64_t)params->seed, landscape_item), what));
}

static float pick_in(const RoadParams *params, Pick what, Range range) {
    return (float)pick(params, what, range.least, range.most);
}

// How far the ellipse that fills the world reaches in a direction.
static float depth_toward(Vec half_size, Vec direction) {
    return vec_length(vec(half_size.x * direction.x, half_size.y * direction.y));
}

// The point of that ellipse which reaches so far, from its centre.
static Vec furthest_toward(Vec half_size, Vec direction) {
    Vec stretched = vec(half_size.x * half_size.x * direction.x, half_size.y * half_size.y * direction.y);
    return vec_scale(stretched, 1 / depth_toward(half_size, direction));
}

static Vec pick_offset(const RoadParams *params, Vec half_size, double most) {
    return vec((float)pick(params, PICK_WATER_X, -most, most) * half_size.x,
               (float)pick(params, PICK_WATER_Y, -most, most) * half_size.y);
}

static Waterline plan_coast(const RoadParams *params, const Landscape *land) {
    const Range distance = {0.42, 0.66}, bay_depth = {-0.25, 0.5}, bay_width = {0.35, 0.8}, wander = {0.6, 1};
    Vec along = vec_left(land->downhill);
    float depth = depth_toward(land->centre, land->downhill),
          breadth = land->centre.x * land->centre.y / depth;
    Vec shore = vec_step(land->centre, furthest_toward(land->centre, land->downhill),
                         pick_in(params, PICK_WATER_X, distance));
    return (Waterline){
        .centre = vec_step(shore, along, breadth * (float)pick(params, PICK_WATER_Y, -0.4, 0.4)),
        .axis = land->downhill,
        .radii = vec(depth * pick_in(params, PICK_WATER_SIZE, bay_depth),
                     breadth * pick_in(params, PICK_WATER_SHAPE, bay_width)),
        .wander = depth * pick_in(params, PICK_WATER_WANDER, wander),
    };
}

// An island in a square world may lie any way. In an oblong one it lies along the world.
static Waterline plan_island(const RoadParams *params, const Landscape *land) {
    const Range length = {0.86, 0.98}, breadth = {0.68, 0.86}, wander = {0.45, 0.7};
    Vec axis = vec_of_angle(pick(params, PICK_WATER_AXIS, 0, MATH_TAU)), half = land->centre;
    if (MAX(half.x, half.y) > 1.3F * MIN(half.x, half.y))
        axis = half.x > half.y ? vec(1, 0) : vec(0, 1);
    return (Waterline){
        .centre = land->centre,
        .axis = axis,
        .radii = vec(MAX(half.x, half.y) * pick_in(params, PICK_WATER_SIZE, length),
                     MIN(half.x, half.y) * pick_in(params, PICK_WATER_SHAPE, breadth)),
        .wander = MIN(half.x, half.y) * pick_in(params, PICK_WATER_WANDER, wander),
    };
}

// A lake lies along the way that the land drains, more or less, and never reaches the world's edge.
static Waterline plan_lake(const RoadParams *params, const Landscape *land) {
    const Range length = {0.42, 0.6}, breadth = {0.35, 0.65}, wander = {0.6, 0.85};
    const double most_offset = 0.3, most_turn = 0.6; // of the world's half size; radians
    float radius = MIN(land->centre.x, land->centre.y) * pick_in(params, PICK_WATER_SIZE, length);
    return (Waterline){
        .centre = vec_add(land->centre, pick_offset(params, land->centre, most_offset)),
        .axis =
            vec_rotate(land->downhill, vec_of_angle(pick(params, PICK_WATER_AXIS, -most_turn, most_turn))),
        .radii = vec(radius, radius * pick_in(params, PICK_WATER_SHAPE, breadth)),
        .wander = radius * pick_in(params, PICK_WATER_WANDER, wander),
    };
}

static Waterline plan_waterline(const RoadParams *params, const Landscape *land) {
    Waterline line = land->kind == LANDSCAPE_COAST    ? plan_coast(params, land)
                     : land->kind == LANDSCAPE_ISLAND ? plan_island(params, land)
                                                      : plan_lake(params, land);
    line.octaves = bits_needed((uint64_t)(line.wander / (FINEST_COVE * land->scale) + 1));
    return line;
}

// The main river runs through the lake, or into the bay, or else past the middle of the world.
static Vec plan_trough(const RoadParams *params, const Landscape *land) {
    const double most_offset = 0.3; // of the world's half size
    if (landscape_has_waterline(land))
        return land->waterline.centre;
    Vec aside = vec_left(land->downhill);
    float offset = (float)pick(params, PICK_TROUGH, -most_offset, most_offset);
    return vec_step(land->centre, furthest_toward(land->centre, aside), offset);
}

// An island in a small world is too small for rivers of the usual kind, and gets its largest streams.
static float plan_river_start(const RoadParams *params, const Landscape *land) {
    const double least = 1.6, share_of_island = 0.04; // square kilometres
    float usual = pick_in(params, PICK_RIVER_START, characters[land->kind].river_start);
    double area = params->world_width * params->world_height / 1e6 / (land->scale * land->scale);
    return land->kind == LANDSCAPE_ISLAND ? (float)CLAMP(share_of_island * area, least, usual) : usual;
}

static float plan_inflow(const RoadParams *params, const Character *character) {
    if (pick(params, PICK_HAS_INFLOW, 0, 1) >= character->inflow_chance)
        return 0;
    double share = pick(params, PICK_INFLOW, 0, 1); // squared, since small rivers are the more common
    return (float)math_mix(character->inflow.least, character->inflow.most, share * share);
}

bool road_has_landscape(const RoadParams *params, bool has_maps) {
    return !has_maps || params->landscape != LANDSCAPE_UNSET;
}

Landscape road_plan_landscape(const RoadParams *params) {
    const Range bend = {0.35, 0.7}, wooded = {0.26, 0.36};
    int kind = params->landscape;
    if (kind == LANDSCAPE_UNSET)
        kind = (int)pick(params, PICK_KIND, 0, LANDSCAPE_COUNT);
    const Character *character = &characters[kind];
    double longer = MAX(params->world_width, params->world_height);
    Landscape land = {
        .kind = (LandscapeKind)kind,
        .seed = (uint32_t)pick(params, PICK_NOISE, 0, UINT32_MAX),
        .scale = (float)(MIN(longer / FULL_SIZE_WORLD, 1) * road_coarsening(params)),
        .centre = vec((float)params->world_width / 2, (float)params->world_height / 2),
        .downhill = vec_of_angle(pick(params, PICK_DOWNHILL, 0, MATH_TAU)),
        .inflow = plan_inflow(params, character),
        .steepness = pick_in(params, PICK_STEEPNESS, character->steepness),
        .meander = pick_in(params, PICK_MEANDER, character->meander),
        .wooded = pick_in(params, PICK_WOODED, wooded),
    };
    land.trough_bend =
        (float)sqrt(params->world_width * params->world_height) * pick_in(params, PICK_BEND, bend);
    land.river_start = plan_river_start(params, &land);
    if (landscape_has_waterline(&land))
        land.waterline = plan_waterline(params, &land);
    land.trough = plan_trough(params, &land);
    return land;
}

// By default a world has one city, and whatever it has beyond the room for that is ordinary country. The
// smaller a world is, the more nearly the city fills it.
double road_urban_share(const RoadParams *params) {
    const Range of_city_world = {0.62, 0.86};
    if (!isnan(params->urban_share))
        return params->urban_share;
    double area = params->world_width * params->world_height, city_room = MIN(area, CITY_WORLD);
    double city_share =
        math_mix(1, pick_in(params, PICK_URBAN_SHARE, of_city_world), sqrt(city_room / CITY_WORLD));
    return (city_share * city_room + COUNTRY_URBAN_SHARE * (area - city_room)) / area;
}
