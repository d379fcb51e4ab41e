// How each class of road looks at each scale, in pictures and in the style of the vector tiles.
#pragma once

#include "engine/road/city.h"
#include "kernels/math/color.h"

#define ROAD_STYLE_COUNT 9
#define ROAD_CASING 1.5             // pixels, of both sides together
#define ROAD_BRIDGE_CASING 2.8      // pixels
#define ROAD_LAST_BRIDGE_PIXEL 12.0 // metres
#define ROAD_BRIDGE_COLOR 0x6f665cff

typedef struct {
    RoadClass road_class;
    bool is_highway;
    double near_width, far_width; // pixels
    // The largest pixels at which it has a casing, and at which it is drawn at all. They are metres, and for
    // streets hundredths of `street_length`.
    double last_cased, last_shown;
    Color surface, casing, line;
} RoadStyle;

extern const RoadStyle road_styles[ROAD_STYLE_COUNT]; // from the bottom up

const RoadStyle *road_style_of(RoadClass road_class, bool is_highway);

// One of a style's largest pixels, in metres.
double road_style_pixel(const City *city, const RoadStyle *style, double last);

// Of the surface, in metres, with pixels of so many metres.
double road_style_width(const City *city, const RoadStyle *style, double pixel);

// From the bottom up.
typedef enum {
    COAT_TUNNEL,
    COAT_CASING,
    COAT_BRIDGE,
    COAT_SURFACE,
} RoadCoat;

// Whether any road of the city can need that coat.
bool road_style_has_coat(const City *city, const RoadStyle *style, RoadCoat coat);

Color road_style_tunnel_color(const RoadStyle *style);
