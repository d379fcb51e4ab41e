// Roads are drawn to their true width, but not so thin that they vanish.
#include "engine/road/map/road_style.h"

#include "engine/road/map/city_shapes.h"

// A road's least width goes from its `near_width` to its `far_width` between these sizes of pixel, in metres.
#define NEAR_PIXEL 2.5
#define FAR_PIXEL 80.0
#define TUNNEL_OPACITY 0x48 // of the colour of its casing, which is all that it is drawn in

const RoadStyle road_styles[ROAD_STYLE_COUNT] = {
    {CLASS_RESIDENTIAL, false, 2.3, 0.1, 7, 24, 0xffffffff, 0xbfb8abff, 0xffffffff},
    {CLASS_UNCLASSIFIED, false, 2.4, 0.4, 10, 45, 0xffffffff, 0xa59d8eff, 0xffffffff},
    {CLASS_TERTIARY, false, 3.6, 0.5, 11, 45, 0xffffffff, 0xa59d8eff, 0xffffffff},
    {CLASS_UNCLASSIFIED, true, 2.4, 0.4, 10, 45, 0xffffffff, 0xa59d8eff, 0xb9b2a3ff},
    {CLASS_TERTIARY, true, 3.8, 0.6, 16, 90, 0xffffffff, 0x968e7eff, 0xa59d8eff},
    {CLASS_SECONDARY, true, 4.4, 0.9, 28, 180, 0xfaf3a8ff, 0xb0a24cff, 0xc9b64eff},
    {CLASS_PRIMARY, true, 5.2, 1.4, 60, INFINITY, 0xfcd088ff, 0xc28a34ff, 0xeaa544ff},
    {CLASS_TRUNK, true, 5.8, 1.9, 100, INFINITY, 0xf9a98cff, 0xc45f3eff, 0xe2704cff},
    {CLASS_MOTORWAY, true, 5.2, 2.1, 100, INFINITY, 0xee98a8ff, 0xb8405eff, 0xd95a78ff},
};

// No road of a class without a row of its own is ever made, but it would get the nearest.
const RoadStyle *road_style_of(RoadClass road_class, bool is_highway) {
    const RoadStyle *style = road_styles;
    while (style + 1 < road_styles + ROAD_STYLE_COUNT &&
           (style->road_class < road_class || style->is_highway < is_highway))
        style++;
    return style;
}

double road_style_pixel(const City *city, const RoadStyle *style, double last) {
    return style->is_highway ? last : last * city->street_length / 100;
}

double road_style_width(const City *city, const RoadStyle *style, double pixel) {
    double farness = math_log(pixel / NEAR_PIXEL) / math_log(FAR_PIXEL / NEAR_PIXEL);
    double least =
        style->near_width * math_pow(style->far_width / style->near_width, CLAMP(farness, 0.0, 1.0));
    least *= edge_width_scale((float)city->street_length);
    return MAX(2 * class_half_width(style->road_class, (float)city->street_length), least * pixel);
}

// Only existing roads have tunnels, and bridges in their streets.
bool road_style_has_coat(const City *city, const RoadStyle *style, RoadCoat coat) {
    bool is_only_given = coat == COAT_TUNNEL || (coat == COAT_BRIDGE && !style->is_highway);
    return city_may_have_class(city, style->road_class, style->is_highway) &&
           (city->edge_roads || !is_only_given);
}

Color road_style_tunnel_color(const RoadStyle *style) {
    return (style->casing & ~(Color)UINT8_MAX) | TUNNEL_OPACITY;
}
