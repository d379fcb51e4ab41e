// The colours and widths are those of engine/road/map/, which go by the metres in a pixel. So each world has
// a style of its own, with a stop at each zoom. It names no glyphs, and MapLibre then uses the browser's
// fonts.
#include "api/types/road/tiles/style.h"

#include "api/io/json.h"
#include "api/types/road/tiles/flat_map.h"
#include "engine/road/map/areas.h"
#include "engine/road/map/city_shapes.h"
#include "engine/road/map/place_names.h"
#include "engine/road/map/road_names.h"
#include "kernels/blocks/farmland.h"

#define SOURCE "sprawl"
#define LAST_ZOOM 22
#define OFF_WORLD_COLOR 0xe3e6e8ff
#define EARLY_NAMING                                                                                         \
    1.5 // a viewer can turn and bend names, so it shows them from further away than a picture
#define TEXT_GROWTH 1.08 // since browsers' fonts are narrower than that of the pictures

typedef struct {
    City city;
    EarthWorld world;
    json_t *layers;
} Styler;

static double hundredths(double value) {
    return floor(100 * value + 0.5) / 100;
}

static double zoom_of(const Styler *styler, double pixel) {
    double zoom = isinf(pixel) ? 0 : math_log(earth_world_pixel(&styler->world, 0) / pixel) / MATH_LN2;
    return hundredths(CLAMP(zoom, 0.0, (double)LAST_ZOOM));
}

static json_t *css(Color color) {
    return json_sprintf("#%08x", color);
}

static json_t *is(const char *property, const char *value) {
    return json_pack("[s [ss] s]", "==", "get", property, value);
}

static json_t *flag_is(const char *property, bool value) {
    return json_pack("[s [ss] b]", "==", "get", property, value);
}

// Takes over `filter`, which may be NULL, and `paint`. Returns the layer, for more to be added.
static json_t *add_layer(const Styler *styler, const char *id, const char *type, const char *source_layer,
                         json_t *filter, json_t *paint) {
    json_t *layer = json_pack("{ss ss ss ss so* so}", "id", id, "type", type, "source", SOURCE,
                              "source-layer", source_layer, "filter", filter, "paint", paint);
    json_array_append_new(styler->layers, layer);
    return layer;
}

static void show_within(const Styler *styler, json_t *layer, double last_pixel) {
    json_object_set_new(layer, "minzoom", json_real(zoom_of(styler, last_pixel)));
}

// Two fills that meet would show a hairline if their edges were smoothed.
static void add_fill(const Styler *styler, const char *id, const char *source_layer, json_t *filter,
                     json_t *color, bool is_smooth) {
    add_layer(styler, id, "fill", source_layer, filter,
              json_pack("{so sb}", "fill-color", color, "fill-antialias", is_smooth));
}

static json_t *line_paint(json_t *color, json_t *width) {
    return json_pack("{so so}", "line-color", color, "line-width", width);
}

static json_t *by_zoom(const Styler *styler, Color (*color_at)(const City *city, double pixel)) {
    json_t *stops = json_pack("[s [s] [s]]", "interpolate", "linear", "zoom");
    Color colors[LAST_ZOOM + 1];
    for (int zoom = 0; zoom <= LAST_ZOOM; zoom++)
        colors[zoom] = color_at(&styler->city, earth_world_pixel(&styler->world, zoom));
    for (int zoom = 0; zoom <= LAST_ZOOM; zoom++) {
        if (zoom > 0 && colors[zoom] == colors[zoom - 1] && colors[zoom] == colors[MIN(zoom + 1, LAST_ZOOM)])
            continue;
        json_array_append_new(stops, json_integer(zoom));
        json_array_append_new(stops, css(colors[zoom]));
    }
    return stops;
}

static Color wood_color(const City *city, double pixel) {
    return map_wood_color(pixel);
}

static Color relief_color(const City *city, double pixel) {
    return map_relief_color(pixel);
}

// An expression that picks the colour by a property that names a use, from `first` to the last of the town's.
static json_t *by_use(const char *property, Color (*color_of)(LandUse use), LandUse first) {
    json_t *match = json_pack("[s [ss]]", "match", "get", property);
    for (LandUse use = first; use <= USE_CIVIC; use++) {
        json_array_append_new(match, json_string(land_use_name(use)));
        json_array_append_new(match, css(color_of(use)));
    }
    json_array_append_new(match, css(0));
    return match;
}

static void add_fields(const Styler *styler) {
    json_t *crops = json_pack("[s [ss]]", "match", "get", "crop");
    for (int crop = 1; crop < CROP_COUNT; crop++) {
        json_array_append_new(crops, json_integer(crop));
        json_array_append_new(crops, css(map_crop_color(crop)));
    }
    json_array_append_new(crops, css(MAP_OPEN_LAND));
    add_fill(styler, "fields", "ground", is("kind", "field"), crops, true);
    show_within(styler,
                add_layer(styler, "hedges", "line", "ground", is("kind", "field"),
                          line_paint(css(MAP_HEDGE_COLOR), json_real(MAP_FINE_LINE))),
                MAP_LAST_HEDGE_PIXEL);
}

static void add_land(const Styler *styler) {
    json_array_append_new(styler->layers, json_pack("{ss ss s{so}}", "id", "background", "type", "background",
                                                    "paint", "background-color", css(OFF_WORLD_COLOR)));
    add_fill(styler, "world", "ground", is("kind", "world"), css(MAP_OPEN_LAND), false);
    add_fields(styler);
    add_fill(styler, "homes", "land", is("kind", "residential"), by_zoom(styler, map_homes_color), true);
    add_fill(styler, "blocks", "land",
             json_constant("[\"in\", [\"get\", \"kind\"], [\"literal\", [\"park\", \"commercial\", "
                           "\"industrial\", \"civic\"]]]"),
             by_use("kind", map_block_color, USE_PARK), true);
    add_fill(styler, "woods", "land", is("kind", "forest"), by_zoom(styler, wood_color), true);
    add_fill(styler, "relief", "relief", NULL, by_zoom(styler, relief_color), false);
    add_layer(styler, "contours", "line", "contours", NULL,
              line_paint(css(MAP_CONTOUR_COLOR), json_real(MAP_FINE_LINE)));
    add_fill(styler, "water", "water_polygons", NULL, css(MAP_WATER_COLOR), true);
    add_layer(styler, "footprints", "fill", "buildings", NULL,
              json_pack("{so so}", "fill-color", by_use("use", map_building_color, USE_RESIDENTIAL),
                        "fill-outline-color", by_use("use", map_building_outline_color, USE_RESIDENTIAL)));
}

static json_t *road_width(const Styler *styler, const RoadStyle *style, double casing) {
    json_t *stops = json_pack("[s [si] [s]]", "interpolate", "exponential", 2, "zoom");
    int first = (int)zoom_of(styler, road_style_pixel(&styler->city, style, style->last_shown));
    for (int zoom = first; zoom <= LAST_ZOOM; zoom++) {
        double pixel = earth_world_pixel(&styler->world, zoom);
        json_array_append_new(stops, json_integer(zoom));
        json_array_append_new(
            stops, json_real(hundredths(road_style_width(&styler->city, style, pixel) / pixel + casing)));
    }
    return stops;
}

static const char *role_name(bool is_highway) {
    return is_highway ? "highway" : "street";
}

// Takes over `also`, which may be NULL.
static json_t *roads_of(RoadClass road_class, bool is_highway, json_t *also) {
    return json_pack("[s o o o*]", "all", is("kind", road_class_name(road_class)),
                     is("role", role_name(is_highway)), also);
}

// One of the layers that each class of road has.
typedef struct {
    const char *name;
    json_t *filter, *color;
    double casing, last_pixel;
    bool has_square_ends;
} RoadLayer;

static void add_road_layer(const Styler *styler, const RoadStyle *style, RoadLayer road) {
    char id[64];
    snprintf(id, sizeof id, "%s-%s-%s", road_class_name(style->road_class), role_name(style->is_highway),
             road.name);
    json_t *layer =
        add_layer(styler, id, "line", "streets", roads_of(style->road_class, style->is_highway, road.filter),
                  line_paint(road.color, road_width(styler, style, road.casing)));
    json_object_set_new(
        layer, "layout",
        json_pack("{ss ss}", "line-cap", road.has_square_ends ? "butt" : "round", "line-join", "round"));
    show_within(styler, layer, road.last_pixel);
}

static RoadLayer road_layer(const Styler *styler, const RoadStyle *style, RoadCoat coat) {
    double last_shown = road_style_pixel(&styler->city, style, style->last_shown);
    double last_cased = road_style_pixel(&styler->city, style, style->last_cased);
    if (coat == COAT_TUNNEL)
        return (RoadLayer){
            "tunnel", flag_is("tunnel", true), css(road_style_tunnel_color(style)), 0, last_shown, true};
    if (coat == COAT_CASING)
        return (RoadLayer){"casing", flag_is("tunnel", false), css(style->casing), ROAD_CASING, last_cased};
    if (coat == COAT_BRIDGE)
        return (RoadLayer){"bridge",
                           flag_is("bridge", true),
                           css(ROAD_BRIDGE_COLOR),
                           ROAD_BRIDGE_CASING,
                           MIN(last_cased, ROAD_LAST_BRIDGE_PIXEL),
                           true};
    json_t *color = json_pack("[s [s] o f o]", "step", "zoom", css(style->line), zoom_of(styler, last_cased),
                              css(style->surface));
    return (RoadLayer){"surface", flag_is("tunnel", false), color, 0, last_shown};
}

static void add_roads(const Styler *styler) {
    for (RoadCoat coat = COAT_TUNNEL; coat <= COAT_SURFACE; coat++)
        for (const RoadStyle *style = road_styles; style < road_styles + ROAD_STYLE_COUNT; style++)
            if (road_style_has_coat(&styler->city, style, coat))
                add_road_layer(styler, style, road_layer(styler, style, coat));
}

// A roof is lit more than a wall, so a building's own colour is paler than its footprint's.
static Color raised_building_color(LandUse use) {
    return color_mix(map_building_color(use), 0xffffffff, 0.12);
}

// From afar they lie flat, or they would lean over the streets.
static void add_buildings(const Styler *styler) {
    const double last_raised_pixel = 6, zooms_to_rise = 1;
    double zoom = zoom_of(styler, last_raised_pixel);
    json_t *height = json_pack("[s [s] [s] f i f [ss]]", "interpolate", "linear", "zoom", zoom, 0,
                               hundredths(zoom + zooms_to_rise), "get", "height");
    json_t *paint =
        json_pack("{so so}", "fill-extrusion-color", by_use("use", raised_building_color, USE_RESIDENTIAL),
                  "fill-extrusion-height", height);
    show_within(styler, add_layer(styler, "buildings", "fill-extrusion", "buildings", NULL, paint),
                last_raised_pixel);
}

static json_t *add_names(const Styler *styler, const char *id, const char *source_layer, json_t *filter,
                         Color color, double size) {
    json_t *layer = add_layer(styler, id, "symbol", source_layer, filter,
                              json_pack("{so so sf}", "text-color", css(color), "text-halo-color",
                                        css(LABEL_HALO_COLOR), "text-halo-width", LABEL_HALO_WIDTH / 2));
    json_object_set_new(layer, "layout",
                        json_pack("{s[ss] s[s] sf}", "text-field", "get", "name", "text-font", "sans-serif",
                                  "text-size", hundredths(TEXT_GROWTH * size)));
    return layer;
}

// The last layer has the first right to room.
static void add_road_names(const Styler *styler) {
    for (const RoadNameStyle *style = road_name_styles + ROAD_STYLE_COUNT; style-- > road_name_styles;) {
        if (!city_may_have_class(&styler->city, style->road_class, style->is_highway))
            continue;
        char id[64];
        snprintf(id, sizeof id, "%s-%s-name", road_class_name(style->road_class),
                 role_name(style->is_highway));
        json_t *layer =
            add_names(styler, id, "street_labels", roads_of(style->road_class, style->is_highway, NULL),
                      style->color, style->size);
        json_object_update_new(
            json_object_get(layer, "layout"),
            json_constant(
                "{\"symbol-placement\": \"line\", \"symbol-spacing\": 400, \"text-max-angle\": 30}"));
        show_within(styler, layer, EARLY_NAMING * road_name_last_pixel(&styler->city, style));
    }
}

static void add_place_names(const Styler *styler) {
    const double nearest_pixel = 0.8; // metres; from nearer the names of the streets take over
    for (PlaceKind kind = 0; kind < PLACE_KIND_COUNT; kind++) {
        const PlaceStyle *style = &place_styles[kind];
        char id[64];
        snprintf(id, sizeof id, "%s-name", place_kind_name(kind));
        json_t *layer = add_names(styler, id, "place_labels", is("kind", place_kind_name(kind)), style->color,
                                  style->size);
        json_object_update_new(json_object_get(layer, "layout"),
                               json_pack("{sf s[s[ss]]}", "text-padding", style->clearance / 2,
                                         "symbol-sort-key", "-", "get", "population"));
        json_object_set_new(layer, "maxzoom", json_real(zoom_of(styler, nearest_pixel)));
    }
}

void city_write_style(const WriteCall *call) {
    Styler styler = {city_of(call->result), city_earth_world(call), json_array()};
    add_land(&styler);
    add_roads(&styler);
    add_buildings(&styler);
    add_road_names(&styler);
    add_place_names(&styler);

    CityOverview overview = city_overview(&styler.world);
    json_t *source = json_pack("{ss}", "type", "vector");
    json_object_update_new(source, city_tile_source(call, &overview));
    const Extent *box = &styler.world.degrees;
    json_t *style =
        json_pack("{si ss s{s[ffff]} s[ff] sf s{sf} s{so} so}", "version", 8, "name", "Sprawl", "metadata",
                  "sprawl:bounds", box->low[0], box->low[1], box->high[0], box->high[1], "center",
                  overview.centre[0], overview.centre[1], "zoom", overview.zoom, "light", "intensity", 0.25,
                  "sources", SOURCE, source, "layers", styler.layers);
    json_write(call->sink, style);
    sink_char(call->sink, '\n');
    json_decref(style);
}
