#include "engine/road/gazetteer/attributes.h"

#include "kernels/blocks/building_form.h"

// Metres. A town's limit begins this far before its first houses, and holds across a gap twice as wide.
#define TOWN_SIGN_DISTANCE 80

const char *road_class_name(RoadClass road_class) {
    static const char *const names[CLASS_COUNT] = {"residential", "unclassified", "tertiary", "secondary",
                                                   "primary",     "trunk",        "motorway"};
    return names[road_class];
}

const char *land_use_name(LandUse use) {
    static const char *const names[USE_COUNT] = {[USE_FARMLAND] = "farmland",
                                                 [USE_PARK] = "park",
                                                 [USE_RESIDENTIAL] = "residential",
                                                 [USE_COMMERCIAL] = "commercial",
                                                 [USE_INDUSTRIAL] = "industrial",
                                                 [USE_CIVIC] = "civic",
                                                 [USE_FOREST] = "forest"};
    return names[use];
}

const GivenRoad *city_given_road(const City *city, size_t edge) {
    bool is_given = city->edge_roads && city->edge_roads[edge] != ROAD_NONE;
    return is_given ? &city->given_roads[city->edge_roads[edge]] : NULL;
}

const char *city_given_name(const City *city, const GivenRoad *road) {
    return road->name == ROAD_NONE ? NULL : city->given_names + road->name;
}

const char *city_edge_kind(const City *city, size_t edge) {
    return city->flags[edge] & EDGE_HIGHWAY ? "highway" : "street";
}

// A class's lanes are those of both directions, except that a motorway's are those of one carriageway.
int city_edge_lanes(const City *city, size_t edge) {
    const GivenRoad *given = city_given_road(city, edge);
    if (given && given->lanes)
        return given->lanes;
    RoadClass road_class = city_edge_class(city, edge);
    bool has_half = given && given->is_one_way && road_class != CLASS_MOTORWAY;
    return class_traits(road_class).lanes / (has_half ? 2 : 1);
}

static bool is_in_town(const City *city, uint32_t half) {
    const double *node = city_tail(city, half);
    Vec point = vec((float)node[0], (float)node[1]), arm = vec(TOWN_SIGN_DISTANCE, 0);
    bool is_built_up = ground_density(&city->ground, point) >= BUILT_UP_DENSITY;
    for (int side = 0; side < 4 && !is_built_up; side++, arm = vec_left(arm))
        is_built_up = ground_density(&city->ground, vec_add(point, arm)) >= BUILT_UP_DENSITY;
    return is_built_up;
}

// It goes by the ends, so a town's bridge has the town's limit though nobody lives on the water.
int city_edge_speed(const City *city, size_t edge) {
    const GivenRoad *given = city_given_road(city, edge);
    if (given && given->speed)
        return given->speed;
    ClassTraits traits = class_traits(city_edge_class(city, edge));
    bool is_slow = !(city->flags[edge] & EDGE_HIGHWAY) || is_in_town(city, 2 * (uint32_t)edge) ||
                   is_in_town(city, 2 * (uint32_t)edge + 1);
    return is_slow ? traits.town_speed : traits.country_speed;
}

Traffic city_half_traffic(const City *city, uint32_t half) {
    const GivenRoad *given = city_given_road(city, half / 2);
    if (!given || !given->is_one_way)
        return TRAFFIC_BOTH_WAYS;
    return (half & 1) != ((city->flags[half / 2] & EDGE_BACKWARD) != 0) ? TRAFFIC_AGAINST : TRAFFIC_ALONG;
}

int city_building_levels(const City *city, size_t building) {
    if (city->building_levels)
        return city->building_levels[building];
    return MAX(math_round((city->building_heights[building] - ROOF_HEIGHT) / HOME_STOREY), 1);
}

PlaceKind city_place_kind(const City *city, size_t place) {
    uint32_t people = city_place_population(city, place);
    return (PlaceKind)((people >= VILLAGE_PEOPLE) + (people >= TOWN_PEOPLE) + (people >= CITY_PEOPLE));
}

const char *place_kind_name(PlaceKind kind) {
    static const char *const names[PLACE_KIND_COUNT] = {"hamlet", "village", "town", "city"};
    return names[kind];
}
