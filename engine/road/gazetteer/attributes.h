// What the formats say of a city's roads, blocks, buildings and places, beyond what its arrays hold.
#pragma once

#include "kernels/city_model/fans.h"

const char *road_class_name(RoadClass road_class);
const char *land_use_name(LandUse use);

const GivenRoad *city_given_road(const City *city, size_t edge);      // NULL if the edge was grown
const char *city_given_name(const City *city, const GivenRoad *road); // NULL if it has none

const char *city_edge_kind(const City *city, size_t edge);
int city_edge_lanes(const City *city, size_t edge);
int city_edge_speed(const City *city, size_t edge); // the limit, in km/h

typedef enum {
    TRAFFIC_BOTH_WAYS,
    TRAFFIC_ALONG,
    TRAFFIC_AGAINST,
} Traffic;

Traffic city_half_traffic(const City *city, uint32_t half);

int city_building_levels(const City *city, size_t building);

typedef enum {
    PLACE_HAMLET,
    PLACE_VILLAGE,
    PLACE_TOWN,
    PLACE_CITY,
    PLACE_KIND_COUNT,
} PlaceKind;

PlaceKind city_place_kind(const City *city, size_t place);
const char *place_kind_name(PlaceKind kind);
