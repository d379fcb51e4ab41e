// Roads are drawn to their true width, but not so thin that they vanish. From near each has a casing, and
// from afar it is one line. All the casings go under all the surfaces, so junctions are open.
#include "engine/road/map/roads.h"

#include "engine/road/map/city_shapes.h"

// A road's least width goes from its `near_width` to its `far_width` between these sizes of pixel, in metres.
#define NEAR_PIXEL 2.5
#define FAR_PIXEL 80.0
#define CASING 1.5             // pixels, of both sides together
#define BRIDGE_CASING 2.8      // pixels
#define LAST_BRIDGE_PIXEL 12.0 // metres
#define BRIDGE_COLOR 0x6f665cff
#define TUNNEL_OPACITY 0x48 // of the colour of its casing, which is all that it is drawn in

typedef struct {
    RoadClass road_class;
    bool is_highway;
    double near_width, far_width; // pixels
    // The largest pixels at which it has a casing, and at which it is drawn at all. They are metres, and for
    // streets hundredths of `street_length`.
    double last_cased, last_shown;
    Color surface, casing, line;
} RoadStyle;

// From the bottom up.
static const RoadStyle styles[] = {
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

#define LONE_STREET_COLOR 0x948a7cff // from afar, with no built-up area under it for white to show against

typedef enum {
    COAT_TUNNEL,
    COAT_CASING,
    COAT_BRIDGE,
    COAT_SURFACE,
} RoadCoat;

static double surface_width(const City *city, const RoadStyle *style, double pixel) {
    double farness = math_log(pixel / NEAR_PIXEL) / math_log(FAR_PIXEL / NEAR_PIXEL);
    double least =
        style->near_width * math_pow(style->far_width / style->near_width, CLAMP(farness, 0.0, 1.0));
    least *= edge_width_scale((float)city->street_length);
    return MAX(2 * class_half_width(style->road_class, (float)city->street_length), least * pixel);
}

static double style_distance(const City *city, const RoadStyle *style, double pixel) {
    return style->is_highway ? pixel : 100 * pixel / city->street_length;
}

// Only existing roads have tunnels, and bridges in their streets.
static bool has_coat(const MapRoads *roads, const RoadStyle *style, RoadCoat coat, double pixel) {
    const City *city = roads->city;
    double distance = style_distance(city, style, pixel);
    if (!(style->is_highway ? roads->has_highways : roads->has_streets) ||
        !city_may_have_class(city, style->road_class, style->is_highway) ||
        (roads->is_thinned && distance > style->last_shown))
        return false;
    if (coat == COAT_TUNNEL)
        return city->edge_roads != NULL;
    if (coat == COAT_BRIDGE && (!(style->is_highway || city->edge_roads) || pixel > LAST_BRIDGE_PIXEL))
        return false;
    return coat == COAT_SURFACE || distance <= style->last_cased;
}

static void draw_coat(const MapRoads *roads, const RoadStyle *style, RoadCoat coat, Drawing *drawing) {
    double pixel = drawing->viewport.pixel, width = surface_width(roads->city, style, pixel);
    bool is_cased = style_distance(roads->city, style, pixel) <= style->last_cased;
    Shapes of_class = city_shapes_of_class(roads->roads, style->road_class, style->is_highway);
    Layer layer = {.kind = SHAPE_LINE, .shapes = city_shapes_of_tunnels(of_class, coat == COAT_TUNNEL)};
    if (coat == COAT_TUNNEL) {
        layer.style = (LayerStyle){"tunnels", .stroke = (style->casing & ~(Color)UINT8_MAX) | TUNNEL_OPACITY,
                                   .width = width};
    } else if (coat == COAT_CASING) {
        layer.style = (LayerStyle){style->is_highway ? "highway-casings" : "street-casings",
                                   .stroke = style->casing, .width = width + CASING * pixel};
    } else if (coat == COAT_BRIDGE) {
        layer.style = (LayerStyle){"bridges", .stroke = BRIDGE_COLOR, .width = width + BRIDGE_CASING * pixel};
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
        for (size_t i = 0; i < COUNT_OF(styles); i++)
            if (has_coat(roads, &styles[i], coat, drawing->viewport.pixel))
                draw_coat(roads, &styles[i], coat, drawing);
}
