// From near each road has a casing, and from afar it is one line. All the casings go under all the surfaces,
// so junctions are open.
#include "engine/road/map/roads.h"

#include "engine/road/map/city_shapes.h"
#include "engine/road/map/road_style.h"

#define LONE_STREET_COLOR 0x948a7cff // from afar, with no built-up area under it for white to show against

static bool has_coat(const MapRoads *roads, const RoadStyle *style, RoadCoat coat, double pixel) {
    const City *city = roads->city;
    if (!(style->is_highway ? roads->has_highways : roads->has_streets) ||
        !road_style_has_coat(city, style, coat) ||
        (roads->is_thinned && pixel > road_style_pixel(city, style, style->last_shown)) ||
        (coat == COAT_BRIDGE && pixel > ROAD_LAST_BRIDGE_PIXEL))
        return false;
    return coat == COAT_TUNNEL || coat == COAT_SURFACE ||
           pixel <= road_style_pixel(city, style, style->last_cased);
}

static void draw_coat(const MapRoads *roads, const RoadStyle *style, RoadCoat coat, Drawing *drawing) {
    double pixel = drawing->viewport.pixel, width = road_style_width(roads->city, style, pixel);
    bool is_cased = pixel <= road_style_pixel(roads->city, style, style->last_cased);
    Shapes of_class = city_shapes_of_class(roads->roads, style->road_class, style->is_highway);
    Layer layer = {.kind = SHAPE_LINE, .shapes = city_shapes_of_tunnels(of_class, coat == COAT_TUNNEL)};
    if (coat == COAT_TUNNEL) {
        layer.style = (LayerStyle){"tunnels", .stroke = road_style_tunnel_color(style), .width = width};
    } else if (coat == COAT_CASING) {
        layer.style = (LayerStyle){style->is_highway ? "highway-casings" : "street-casings",
                                   .stroke = style->casing, .width = width + ROAD_CASING * pixel};
    } else if (coat == COAT_BRIDGE) {
        layer.style =
            (LayerStyle){"bridges", .stroke = ROAD_BRIDGE_COLOR, .width = width + ROAD_BRIDGE_CASING * pixel};
        layer.shapes = city_shapes_tagged(layer.shapes, EDGE_BRIDGE, EDGE_BRIDGE);
    } else {
        Color line = style->is_highway || roads->is_thinned ? style->line : LONE_STREET_COLOR;
        layer.style = (LayerStyle){style->is_highway ? "highways" : "streets",
                                   .stroke = is_cased ? style->surface : line, .width = width};
    }
    drawing_add(drawing, layer);
}

void city_draw_roads(const MapRoads *roads, Drawing *drawing) {
    for (RoadCoat coat = COAT_TUNNEL; coat <= COAT_SURFACE; coat++)
        for (size_t i = 0; i < ROAD_STYLE_COUNT; i++)
            if (has_coat(roads, &road_styles[i], coat, drawing->viewport.pixel))
                draw_coat(roads, &road_styles[i], coat, drawing);
}
