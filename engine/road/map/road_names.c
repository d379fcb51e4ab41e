// Names the ways, the greatest class first. Each label depends on those before it, so the host places them,
// but it looks only at the ways that a kernel finds in view.
#include "engine/road/map/road_names.h"

#include "engine/road/gazetteer/names.h"
#include "engine/road/gazetteer/ways.h"
#include "engine/road/map/city_shapes.h"
#include "engine/road/map/line_label.h"
#include "kernels/road_map/map.h"
#include "kernels/runtime/primitives.h"

#define MAX_WAY 4096 // edges

const RoadNameStyle road_name_styles[ROAD_STYLE_COUNT] = {
    {CLASS_MOTORWAY, true, 4, 12, 0x5c1f30ff},         {CLASS_TRUNK, true, 4, 12, 0x5e2a17ff},
    {CLASS_PRIMARY, true, 4, 12, 0x573a10ff},          {CLASS_SECONDARY, true, 2.8, 11.5, 0x4a4417ff},
    {CLASS_TERTIARY, true, 2.4, 11, 0x45413bff},       {CLASS_UNCLASSIFIED, true, 2.4, 10.5, 0x55504aff},
    {CLASS_TERTIARY, false, 2, 11, 0x45413bff},        {CLASS_UNCLASSIFIED, false, 1.3, 10.5, 0x55504aff},
    {CLASS_RESIDENTIAL, false, 1.3, 10.5, 0x55504aff},
};

// The two tables have the same rows, in opposite orders.
const RoadNameStyle *road_name_style_of(RoadClass road_class, bool is_highway) {
    return &road_name_styles[ROAD_STYLE_COUNT - 1 - (road_style_of(road_class, is_highway) - road_styles)];
}

double road_name_last_pixel(const City *city, const RoadNameStyle *style) {
    return road_style_pixel(city, road_style_of(style->road_class, style->is_highway), style->last_named);
}

bool road_names_begin_layer(Labeller *labeller, const City *city, const RoadNameStyle *style) {
    if (!city_may_have_class(city, style->road_class, style->is_highway) ||
        labeller->drawing->viewport.pixel > road_name_last_pixel(city, style))
        return false;
    labeller_begin_layer(labeller, style->is_highway ? "highway-names" : "street-names", style->color,
                         style->size);
    return true;
}

typedef struct {
    const City *city;
    Labeller *labeller;
    double *points; // room for those of a way
} RoadLabeller;

static void label_way(void *state, WayPiece way) {
    const RoadLabeller *roads = state;
    Name invented;
    const char *name = city_way_name(roads->city, way.anchor, &invented);
    if (!name)
        return;
    for (size_t at = 0; at <= way.count; at++) {
        uint32_t half = at < way.count ? way.halves[at] : way.halves[at - 1] ^ 1;
        memcpy(roads->points + 2 * at, city_tail(roads->city, half), 2 * sizeof(double));
    }
    label_line(roads->labeller, name, roads->points, way.count + 1);
}

static void label_class(Context *context, RoadLabeller *labeller, Shapes roads) {
    uint64_t mark = context_mark(context);
    ShownRoadArgs args = {roads, CONTEXT_NEW(context, uint8_t, roads.count)};
    uint32_t *edges = CONTEXT_NEW(context, uint32_t, roads.count);
    map_find_shown_roads(context, roads.count, &args);
    uint32_t count = primitive_compact(context, args.is_shown, roads.count, edges);
    edges = context_fetch(context, edges, count * sizeof *edges);
    if (count > 0 && context_ok(context))
        city_visit_ways_of(context, labeller->city, edges, count, MAX_WAY, label_way, labeller);
    context_release(context, mark);
}

void city_label_roads(Context *context, const City *city, Shapes roads, Labeller *labeller) {
    RoadLabeller state = {city, labeller, CONTEXT_NEW_HOST(context, double, 2 * (MAX_WAY + 1))};
    for (const RoadNameStyle *style = road_name_styles; style < road_name_styles + ROAD_STYLE_COUNT; style++)
        if (road_names_begin_layer(labeller, city, style))
            label_class(context, &state, city_shapes_of_class(roads, style->road_class, style->is_highway));
    context_free(context, state.points);
}

size_t city_road_labels_memory(const City *city) {
    return city->edge_count * (2 + sizeof(uint32_t)) +
           (MAX_WAY + 1) * (sizeof(uint32_t) + 2 * sizeof(double));
}
