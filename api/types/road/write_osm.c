// Writes a city as OpenStreetMap XML.
#include "api/types/road/degrees.h"
#include "api/types/road/writers.h"
#include "engine/road/ways.h"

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

static void write_number_tag(Sink *sink, const char *key, double value) {
    sink_printf(sink, "<tag k=\"%s\" v=\"", key);
    sink_number(sink, value, 2);
    sink_text(sink, "\"/>");
}

// OpenStreetMap's ids count from 1. The corners of buildings are numbered after the nodes of the roads.
static void write_osm_node(OsmWriter *writer, size_t index, const double *position, bool has_height) {
    double point[] = {position[0], position[1]};
    city_to_degrees(&writer->city, &writer->bounds, point);
    sink_printf(writer->sink, "<node id=\"%zu\" version=\"1\"", index + 1);
    write_attribute(writer->sink, "lat", point[1]);
    write_attribute(writer->sink, "lon", wrapped(point[0]));
    sink_text(writer->sink, has_height ? ">" : "/>\n");
    if (has_height) {
        write_number_tag(writer->sink, "ele", position[2]);
        sink_text(writer->sink, "</node>\n");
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

static void write_road_way(void *state, const uint32_t *halves, size_t count) {
    OsmWriter *writer = state;
    const City *city = &writer->city;
    uint8_t flags = city->flags[halves[0] / 2];
    char name[CITY_NAME_SIZE];
    city_way_name(city, halves[0], name);
    begin_way(writer);
    write_reference(writer->sink, city->ends[halves[0]]);
    for (size_t i = 0; i < count; i++)
        write_reference(writer->sink, city->ends[halves[i] ^ 1]);
    sink_printf(writer->sink, "<tag k=\"highway\" v=\"%s\"/><tag k=\"name\" v=\"%s\"/>%s</way>\n",
                road_class_name(city_edge_class(city, halves[0] / 2)), name,
                flags & EDGE_BRIDGE ? "<tag k=\"bridge\" v=\"yes\"/><tag k=\"layer\" v=\"1\"/>" : "");
}

static void write_building_way(OsmWriter *writer, size_t building) {
    const City *city = &writer->city;
    uint32_t start = city->buildings.starts[building], count = city->buildings.starts[building + 1] - start;
    begin_way(writer);
    for (uint32_t i = 0; i <= count; i++)
        write_reference(writer->sink, city->node_count + start + (i < count ? i : 0));
    sink_text(writer->sink, "<tag k=\"building\" v=\"yes\"/>");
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
    city_visit_ways(call->context, city, OSM_MAX_WAY, write_road_way, &writer);
    for (size_t building = 0; building < city->buildings.count && sink_ok(sink); building++)
        write_building_way(&writer, building);
    sink_text(sink, "</osm>\n");
}
