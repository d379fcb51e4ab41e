// The names of roads on a street map.
#pragma once

#include "engine/road/map/labeller.h"
#include "engine/road/map/road_style.h"

typedef struct {
    RoadClass road_class;
    bool is_highway;
    double last_named; // the largest pixel, in metres; for streets in hundredths of `street_length`
    double size;       // pixels
    Color color;
} RoadNameStyle;

extern const RoadNameStyle road_name_styles[ROAD_STYLE_COUNT]; // in the order of their rights to room

const RoadNameStyle *road_name_style_of(RoadClass road_class, bool is_highway);

double road_name_last_pixel(const City *city, const RoadNameStyle *style); // metres

// Returns false, and begins none, if such roads are not named at the drawing's scale.
bool road_names_begin_layer(Labeller *labeller, const City *city, const RoadNameStyle *style);

// `roads` is from city_shapes_of_graph.
void city_label_roads(Context *context, const City *city, Shapes roads, Labeller *labeller);

size_t city_road_labels_memory(const City *city);
