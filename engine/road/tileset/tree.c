#include "engine/road/tileset/tree.h"

// All of these are metres.
#define ROAD_MARGIN 48 // as far as a road moves the ground
#define OVERHANG 16    // of a crown or a hedge, beyond a tile's side or a footprint
#define DEPTH 8        // of the water's bed or a foundation, below the maps and the roads
#define TREE_HEIGHT 32
#define ROOF_ALLOWANCE 16 // above a building's height, for its ridge and for storeys that a slope adds

// Viewers refine a tile when its error is 16 pixels, and a texel is then a pixel and a third.
#define TEXELS_OF_ERROR 12

#define BYTES_FOR_A_BUILDING 7000
#define BYTES_FOR_AN_EDGE 3000
#define BYTES_FOR_A_METRE 40 // of road
#define BYTES_FOR_A_SQUARE_METRE 5

double tile_side(const City *city, int level) {
    double root = 2 * STREET_TILE_SIDE;
    while (root < MAX(city->width, city->height))
        root *= 2;
    return ldexp(root, -level);
}

Extent tile_extent(const City *city, TileKey key) {
    double side = tile_side(city, key.level), west = key.column * side, south = key.row * side;
    return extent_within((Extent){{west, south}, {west + side, south + side}}, city_extent(city));
}

bool tile_exists(const City *city, TileKey key) {
    return tile_side(city, key.level) >= SMALLEST_TILE_SIDE && extent_area(tile_extent(city, key)) > 0;
}

double tile_error(double side) {
    return side > STREET_TILE_SIDE ? side / TILE_TEXELS * TEXELS_OF_ERROR : 0;
}

static void include(double heights[2], double height) {
    heights[0] = MIN(heights[0], height);
    heights[1] = MAX(heights[1], height);
}

// The water takes its level from up to three of its own pixels away.
static void include_ground(const City *city, Extent extent, double heights[2]) {
    const Raster *map = &city->ground.maps[MAP_ELEVATION], *water = &city->ground.maps[MAP_WATER];
    if (!map->pixels) {
        include(heights, 0);
        return;
    }
    if (water->pixels)
        extent = extent_widen(extent, 3 / MIN(water->columns_per_metre, water->rows_per_metre));
    int32_t west = raster_clamp(extent.low[0] * map->columns_per_metre - 1, map->width),
            east = raster_clamp(extent.high[0] * map->columns_per_metre + 1, map->width),
            top = raster_clamp(map->height - extent.high[1] * map->rows_per_metre - 1, map->height),
            bottom = raster_clamp(map->height - extent.low[1] * map->rows_per_metre + 1, map->height);
    for (int32_t row = top; row <= bottom; row++)
        for (int32_t column = west; column <= east; column++)
            include(heights, raster_value(map, row * map->width + column, true));
}

static void survey_roads(const City *near, Extent extent, TileSurvey *survey) {
    for (uint32_t edge = 0; edge < near->edge_count; edge++) {
        const double *from = city_tail(near, 2 * edge), *to = city_tail(near, 2 * edge + 1);
        Extent box = city_edge_extent(near, edge);
        if (!extent_touches(box, extent_widen(extent, ROAD_MARGIN)))
            continue;
        include(survey->heights, from[2]);
        include(survey->heights, to[2]);
        Extent inside = extent_within(box, extent);
        if (extent_touches(box, extent))
            survey->bytes +=
                BYTES_FOR_AN_EDGE + BYTES_FOR_A_METRE * (extent_side(inside, 0) + extent_side(inside, 1));
    }
}

// A neighbour that is five levels coarser has its corners half this tile's side apart. So the ground within
// that distance tells how low its edge can lie.
static TileSurvey survey_ground(const City *city, const City *near, TileKey key) {
    Extent extent = tile_extent(city, key);
    TileSurvey survey = {extent, {INFINITY, -INFINITY}, BYTES_FOR_A_SQUARE_METRE * extent_area(extent)};
    include_ground(city, extent_widen(extent, tile_side(city, key.level) / 2), survey.heights);
    survey_roads(near, extent, &survey);
    return survey;
}

// Adds what stands on the ground, and what lies under it.
static TileSurvey with_allowances(TileSurvey survey, double tallest) {
    survey.reach = extent_widen(survey.reach, OVERHANG);
    survey.heights[0] = floor(survey.heights[0] - DEPTH);
    survey.heights[1] += MAX(TREE_HEIGHT, tallest + ROOF_ALLOWANCE);
    return survey;
}

TileSurvey tile_survey(const City *city, const City *near, TileKey key) {
    TileSurvey survey = survey_ground(city, near, key);
    Extent extent = survey.reach;
    double tallest = 0;
    for (size_t building = 0; building < near->buildings.count; building++) {
        uint32_t count;
        const double *corners = polygon_corners(&near->buildings, building, &count);
        if (!extent_holds(extent, corners[0], corners[1]))
            continue;
        for (size_t at = 0; at < count; at++)
            survey.reach = extent_with(survey.reach, corners[2 * at], corners[2 * at + 1]);
        tallest = MAX(tallest, near->building_heights[building]);
        survey.bytes += BYTES_FOR_A_BUILDING;
    }
    return with_allowances(survey, tallest);
}

static TileSurvey survey_all_ground(const CityAtlas *atlas) {
    return (TileSurvey){city_extent(&atlas->city), {atlas->height_range[0], atlas->height_range[1]}};
}

TileSurvey tile_survey_world(const CityAtlas *atlas) {
    const City *city = &atlas->city;
    double tallest = 0;
    for (size_t building = 0; building < city->buildings.count; building++)
        tallest = MAX(tallest, city->building_heights[building]);
    return with_allowances(survey_all_ground(atlas), tallest);
}

TileSurvey tile_survey_roughly(const City *city, const TileSurvey *world, TileKey key) {
    TileSurvey survey = *world;
    survey.reach =
        extent_within(extent_widen(tile_extent(city, key), BUILDING_REACH + OVERHANG), world->reach);
    return survey;
}

double tile_floor(const CityAtlas *atlas, const City *near, TileKey key) {
    const City *city = &atlas->city;
    bool is_surveyed = tile_side(city, key.level) <= SURVEYED_TILE_SIDE;
    return with_allowances(is_surveyed ? survey_ground(city, near, key) : survey_all_ground(atlas), 0)
        .heights[0];
}
