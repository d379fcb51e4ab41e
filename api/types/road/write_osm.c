// Writes a city as OpenStreetMap XML.
#include "api/types/road/degrees.h"
#include "api/types/road/osm_ways.h"
#include "api/types/road/writers.h"
#include "engine/road/gazetteer/attributes.h"
#include "engine/road/gazetteer/names.h"

#define OSM_DECIMALS 7
#define TWIN_GAP 0.015 // metres, which is just enough to show in those decimals

typedef struct {
    City city;
    Bounds bounds;
    Sink *sink;
    OsmCrossings crossings;
    size_t first_twin; // the index that the nodes of twins count from
    int64_t ways;      // written so far
} OsmWriter;

static void write_attribute(Sink *sink, const char *name, double degrees) {
    sink_char(sink, ' ');
    sink_text(sink, name);
    sink_text(sink, "=\"");
    sink_number(sink, degrees, OSM_DECIMALS);
    sink_char(sink, '"');
}

// OpenStreetMap has no longitudes past 180, which a world across that meridian has.
static double wrapped(double longitude) {
    return longitude > 180 ? longitude - 360 : longitude;
}

static void begin_tag(Sink *sink, const char *key) {
    sink_text(sink, "<tag k=\"");
    sink_text(sink, key);
    sink_text(sink, "\" v=\"");
}

static void write_tag(Sink *sink, const char *key, const char *value) {
    begin_tag(sink, key);
    sink_xml_text(sink, value);
    sink_text(sink, "\"/>");
}

static void write_number_tag(Sink *sink, const char *key, double value) {
    begin_tag(sink, key);
    sink_number(sink, value, 2);
    sink_text(sink, "\"/>");
}

// OpenStreetMap's ids count from 1. The nodes of the roads come first, then the corners of the buildings, the
// places and the twins. This leaves the element's first tag open.
static void begin_node(OsmWriter *writer, size_t index, const double *position) {
    double point[] = {position[0], position[1]};
    city_to_degrees(&writer->city, &writer->bounds, point);
    sink_printf(writer->sink, "<node id=\"%zu\" version=\"1\"", index + 1);
    write_attribute(writer->sink, "lat", point[1]);
    write_attribute(writer->sink, "lon", wrapped(point[0]));
}

static void write_osm_node(OsmWriter *writer, size_t index, const double *position, bool has_height) {
    begin_node(writer, index, position);
    sink_text(writer->sink, has_height ? ">" : "/>\n");
    if (has_height) {
        write_number_tag(writer->sink, "ele", position[2]);
        sink_text(writer->sink, "</node>\n");
    }
}

static void write_place_node(OsmWriter *writer, size_t index, size_t place) {
    const City *city = &writer->city;
    begin_node(writer, index, city->spawn_points + 2 * place);
    sink_char(writer->sink, '>');
    write_tag(writer->sink, "place", place_kind_name(city_place_kind(city, place)));
    write_tag(writer->sink, "name", city_place_name(city, place).text);
    write_number_tag(writer->sink, "population", city_place_population(city, place));
    sink_text(writer->sink, "</node>\n");
}

// A twin is numbered after the lesser of its road's two half-edges there.
static size_t twin_index(const OsmWriter *writer, uint32_t half) {
    return writer->first_twin + MIN(half, city_half_opposite(&writer->city, half));
}

static bool has_heights(const City *city) {
    return city->ground.maps[MAP_ELEVATION].pixels != NULL;
}

static void write_road_nodes(OsmWriter *writer) {
    const City *city = &writer->city;
    for (size_t node = 0; node < city->node_count && sink_ok(writer->sink); node++)
        if (city_is_junction(city, node) || writer->crossings.name_counts[node] > 0)
            write_osm_node(writer, node, city->positions + 3 * node, has_heights(city));
}

static void write_twins(OsmWriter *writer) {
    const City *city = &writer->city;
    const uint32_t *stops = writer->crossings.stops;
    for (uint32_t half = 0; stops && half < 2 * city->edge_count; half++) {
        if (stops[half] < 2 || city_half_opposite(city, half) < half)
            continue;
        const double *node = city_tail(city, half);
        double inward = node[1] < city->height / 2 ? TWIN_GAP : -TWIN_GAP;
        write_osm_node(writer, twin_index(writer, half),
                       (double[]){node[0], node[1] + (stops[half] - 1) * inward, node[2]}, has_heights(city));
    }
}

static void begin_way(OsmWriter *writer) {
    sink_printf(writer->sink, "<way id=\"%lld\" version=\"1\">", (long long)++writer->ways);
}

static void write_reference(Sink *sink, size_t node) {
    sink_text(sink, "<nd ref=\"");
    sink_integer(sink, (int64_t)node + 1);
    sink_text(sink, "\"/>");
}

// Names the node that the half-edge leaves, if its road does so there.
static void write_stop(const OsmWriter *writer, uint32_t half) {
    uint32_t node = writer->city.ends[half];
    uint32_t stop = city_is_junction(&writer->city, node) ? 1 : writer->crossings.stops[half];
    if (stop > 0)
        write_reference(writer->sink, stop == 1 ? node : twin_index(writer, half));
}

// A one-way road is written in the direction of its traffic.
static void write_stops(const OsmWriter *writer, WayPiece stretch) {
    bool is_reversed = city_half_traffic(&writer->city, stretch.halves[0]) == TRAFFIC_AGAINST;
    uint32_t half = 0;
    for (size_t i = 0; i < stretch.count; i++) {
        half = is_reversed ? stretch.halves[stretch.count - 1 - i] ^ 1 : stretch.halves[i];
        write_stop(writer, half);
    }
    write_stop(writer, half ^ 1);
}

static void write_road_tags(Sink *sink, const City *city, uint32_t edge, const char *name) {
    const GivenRoad *given = city_given_road(city, edge);
    RoadClass road_class = city_edge_class(city, edge);
    write_tag(sink, "highway", road_class_name(road_class));
    if (name)
        write_tag(sink, "name", name);
    write_number_tag(sink, "lanes", city_edge_lanes(city, edge));
    write_number_tag(sink, "width", 2 * city_half_width(city, edge));
    write_number_tag(sink, "maxspeed", city_edge_speed(city, edge));
    if (given && (given->is_one_way || road_class == CLASS_MOTORWAY))
        write_tag(sink, "oneway", given->is_one_way ? "yes" : "no");
    if (city->flags[edge] & EDGE_BRIDGE)
        write_tag(sink, "bridge", "yes");
    if (city->flags[edge] & EDGE_TUNNEL)
        write_tag(sink, "tunnel", "yes");
    if (osm_layer(city, edge) != 0)
        write_number_tag(sink, "layer", osm_layer(city, edge));
    if (city->flags[edge] & EDGE_EXISTING)
        write_tag(sink, "existing", "yes");
}

static void write_stretch(void *state, WayPiece stretch) {
    OsmWriter *writer = state;
    Name invented;
    begin_way(writer);
    write_stops(writer, stretch);
    write_road_tags(writer->sink, &writer->city, stretch.halves[0] / 2,
                    city_way_name(&writer->city, stretch.anchor, &invented));
    sink_text(writer->sink, "</way>\n");
}

static void write_building_way(OsmWriter *writer, size_t building) {
    const City *city = &writer->city;
    uint32_t start = city->buildings.starts[building], count = city->buildings.starts[building + 1] - start;
    begin_way(writer);
    for (uint32_t i = 0; i <= count; i++)
        write_reference(writer->sink, city->node_count + start + (i < count ? i : 0));
    write_tag(writer->sink, "building", land_use_name(city_building_use(city, building)));
    write_number_tag(writer->sink, "building:levels", city_building_levels(city, building));
    write_number_tag(writer->sink, "height", city->building_heights[building]);
    sink_text(writer->sink, "</way>\n");
}

void road_write_osm(const WriteCall *call) {
    OsmWriter writer = {city_of(call->result), .sink = call->sink};
    const City *city = &writer.city;
    Sink *sink = call->sink;
    writer.crossings = osm_find_crossings(call->context, city);
    if (!context_ok(call->context))
        return;
    road_bounds(call->params, &writer.bounds);
    sink_text(sink, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<osm version=\"0.6\" generator=\"Sprawl\" "
                    "upload=\"never\">\n<bounds");
    write_attribute(sink, "minlat", writer.bounds.south);
    write_attribute(sink, "minlon", writer.bounds.west);
    write_attribute(sink, "maxlat", writer.bounds.north);
    write_attribute(sink, "maxlon", wrapped(writer.bounds.east));
    sink_text(sink, "/>\n");
    write_road_nodes(&writer);
    size_t corners = result_rows(call->result, "building_corners");
    for (size_t corner = 0; corner < corners && sink_ok(sink); corner++)
        write_osm_node(&writer, city->node_count + corner, city->buildings.corners + 2 * corner, false);
    for (size_t place = 0; place < city->spawn_point_count && sink_ok(sink); place++)
        write_place_node(&writer, city->node_count + corners + place, place);
    writer.first_twin = city->node_count + corners + city->spawn_point_count;
    write_twins(&writer);
    osm_visit_stretches(call->context, city, write_stretch, &writer);
    for (size_t building = 0; building < city->buildings.count && sink_ok(sink); building++)
        write_building_way(&writer, building);
    sink_text(sink, "</osm>\n");
}
