// Writes a city as OpenStreetMap XML.
#include "api/types/road/degrees.h"
#include "api/types/road/writers.h"
#include "engine/road/gazetteer/attributes.h"
#include "engine/road/gazetteer/names.h"
#include "engine/road/gazetteer/ways.h"

#define OSM_DECIMALS 7
#define OSM_MAX_WAY 1999 // edges, since a way may have 2000 nodes

typedef struct {
    City city;
    Bounds bounds;
    Sink *sink;
    int64_t ways; // written so far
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
    sink_text(sink, value);
    sink_text(sink, "\"/>");
}

static void write_number_tag(Sink *sink, const char *key, double value) {
    begin_tag(sink, key);
    sink_number(sink, value, 2);
    sink_text(sink, "\"/>");
}

// OpenStreetMap's ids count from 1. The nodes of the roads come first, then the corners of the buildings, and
// then the places. This leaves the element's first tag open.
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

static void begin_way(OsmWriter *writer) {
    sink_printf(writer->sink, "<way id=\"%lld\" version=\"1\">", (long long)++writer->ways);
}

static void write_reference(Sink *sink, size_t node) {
    sink_text(sink, "<nd ref=\"");
    sink_integer(sink, (int64_t)node + 1);
    sink_text(sink, "\"/>");
}

// Its edges all have the same tags.
static void write_stretch(OsmWriter *writer, WayPiece stretch) {
    const City *city = &writer->city;
    Sink *sink = writer->sink;
    uint32_t edge = stretch.halves[0] / 2;
    begin_way(writer);
    write_reference(sink, city->ends[stretch.halves[0]]);
    for (size_t i = 0; i < stretch.count; i++)
        write_reference(sink, city->ends[stretch.halves[i] ^ 1]);
    write_tag(sink, "highway", road_class_name(city_edge_class(city, edge)));
    write_tag(sink, "name", city_way_name(city, stretch.anchor).text);
    write_number_tag(sink, "lanes", city_edge_lanes(city, edge));
    write_number_tag(sink, "width", 2 * city_half_width(city, edge));
    write_number_tag(sink, "maxspeed", city_edge_speed(city, edge));
    if (city->flags[edge] & EDGE_BRIDGE) {
        write_tag(sink, "bridge", "yes");
        write_tag(sink, "layer", "1");
    }
    sink_text(sink, "</way>\n");
}

static bool have_same_tags(const City *city, uint32_t edge, uint32_t other) {
    return !((city->flags[edge] ^ city->flags[other]) & EDGE_BRIDGE) &&
           city_edge_speed(city, edge) == city_edge_speed(city, other);
}

// OpenStreetMap cuts a road wherever a tag changes.
static void write_road(void *state, WayPiece piece) {
    OsmWriter *writer = state;
    for (size_t first = 0, end = 0; first < piece.count; first = end) {
        while (end < piece.count &&
               have_same_tags(&writer->city, piece.halves[first] / 2, piece.halves[end] / 2))
            end++;
        write_stretch(writer, (WayPiece){piece.halves + first, end - first, piece.anchor});
    }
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
    road_bounds(call->params, &writer.bounds);
    sink_text(sink, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<osm version=\"0.6\" generator=\"Sprawl\" "
                    "upload=\"never\">\n<bounds");
    write_attribute(sink, "minlat", writer.bounds.south);
    write_attribute(sink, "minlon", writer.bounds.west);
    write_attribute(sink, "maxlat", writer.bounds.north);
    write_attribute(sink, "maxlon", wrapped(writer.bounds.east));
    sink_text(sink, "/>\n");
    for (size_t node = 0; node < city->node_count && sink_ok(sink); node++)
        write_osm_node(&writer, node, city->positions + 3 * node,
                       city->ground.maps[MAP_ELEVATION].pixels != NULL);
    size_t corners = result_rows(call->result, "building_corners");
    for (size_t corner = 0; corner < corners && sink_ok(sink); corner++)
        write_osm_node(&writer, city->node_count + corner, city->buildings.corners + 2 * corner, false);
    for (size_t place = 0; place < city->spawn_point_count && sink_ok(sink); place++)
        write_place_node(&writer, city->node_count + corners + place, place);
    city_visit_ways(call->context, city, OSM_MAX_WAY, write_road, &writer);
    for (size_t building = 0; building < city->buildings.count && sink_ok(sink); building++)
        write_building_way(&writer, building);
    sink_text(sink, "</osm>\n");
}
