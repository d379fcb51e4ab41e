#include "engine/road/atlas/atlas.h"

const CityAtlas *city_atlas_build(Context *context, const Result *result) {
    CityAtlas *atlas = CONTEXT_NEW(context, CityAtlas, 1);
    if (!atlas)
        return NULL;
    atlas->city = city_of(result);
    const City *city = &atlas->city;
    atlas->roads = road_lines_build(context, city);
    atlas->plots = plots_build(context, city);
    atlas->places = place_tree_build(context, city);
    atlas->people = pyramid_build(context, &city->ground.maps[MAP_POPULATION]);
    atlas->water = pyramid_build(context, &city->ground.maps[MAP_WATER]);
    atlas->woods = pyramid_build(context, &city->ground.maps[MAP_BLOCKADES]);
    city_height_range(city, atlas->height_range);
    return context_ok(context) ? atlas : NULL;
}

size_t city_atlas_memory(const City *city) {
    size_t bytes = sizeof(CityAtlas) + road_lines_memory(city) + plots_memory(city) + place_tree_memory(city);
    for (MapKind kind = MAP_POPULATION; kind <= MAP_BLOCKADES; kind++)
        bytes += pyramid_memory(&city->ground.maps[kind]);
    return bytes;
}
