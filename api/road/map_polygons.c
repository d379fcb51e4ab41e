// Maps given as polygons. The text is walked once to check it and find its bounds, and again to fill it.
#include "api/formats/geojson.h"
#include "api/json.h"
#include "api/projection.h"
#include "api/road/maps.h"
#include "engine/road/polygon_map.h"

#include <stdlib.h>

#define MAX_SIDE 4096
#define FINEST_PIXEL 0.5 // metres
#define MAX_COORDINATE 1e9

typedef struct {
    bool is_geojson;
    Projection *projection; // NULL if the GeoJSON is in degrees already
    Bounds seen;
    size_t polygons, others;
    PolygonMap *map; // NULL while checking
    Bounds frame;    // of the map, in the units of the points
} Walk;

static bool read_point(Walk *walk, JsonScan *scan, double point[2]) {
    size_t count = 0;
    double value;
    for (bool first = true; json_scan_item(scan, &first) && json_scan_number(scan, &value); count++)
        if (count < 2)
            point[count] = value;
    if (count < 2 || (count > 2 && !walk->is_geojson) || fabs(point[0]) + fabs(point[1]) > MAX_COORDINATE)
        return json_scan_fail(scan, "a point [x, y]");
    if (walk->projection && !projection_to_degrees(walk->projection, point))
        return json_scan_fail(scan, "a point that lies on Earth");
    bounds_include(&walk->seen, point);
    if (walk->map) {
        const Bounds *frame = &walk->frame;
        point[0] = (point[0] - frame->west) * walk->map->width / (frame->east - frame->west);
        point[1] = (frame->north - point[1]) * walk->map->height / (frame->north - frame->south);
    }
    return !scan->expected;
}

static void read_ring(Walk *walk, JsonScan *scan) {
    double start[2] = {0}, last[2] = {0}, point[2] = {0};
    size_t count = 0;
    for (bool first = true; json_scan_item(scan, &first) && read_point(walk, scan, point); count++) {
        if (count == 0)
            memcpy(start, point, sizeof point);
        else if (walk->map)
            polygon_map_edge(walk->map, last, point);
        memcpy(last, point, sizeof point);
        if (walk->map && count % 1024 == 0 && !context_ok(walk->map->context))
            json_scan_fail(scan, "to be left to finish");
    }
    if (count < 3)
        json_scan_fail(scan, "a ring of at least three points");
    else if (walk->map)
        polygon_map_edge(walk->map, last, start);
}

static void end_polygon(Walk *walk) {
    walk->polygons++;
    if (walk->map)
        polygon_map_fill(walk->map);
}

static void read_polygon(Walk *walk, JsonScan *scan) {
    for (bool first = true; json_scan_item(scan, &first);)
        read_ring(walk, scan);
    end_polygon(walk);
}

static void visit_geometry(void *state, const char *type, JsonScan *coordinates) {
    Walk *walk = state;
    if (strcmp(type, "Polygon") == 0)
        read_polygon(walk, coordinates);
    else if (strcmp(type, "MultiPolygon") == 0)
        for (bool first = true; json_scan_item(coordinates, &first);)
            read_polygon(walk, coordinates);
    else
        walk->others++;
}

static void ignore_geometry(void *state, const char *type, JsonScan *coordinates) {
}

// Returns false if the scan's object has no "polygons". Inline, "invert" is read with the reference.
static bool read_plain_polygons(Walk *walk, JsonScan *scan, bool is_inline) {
    char key[16];
    bool found = false;
    JsonScan stray = {0};
    for (bool first = true; json_scan_member(scan, &first, key, sizeof key);) {
        if (strcmp(key, "polygons") != 0) {
            stray = is_inline && strcmp(key, "invert") == 0 ? stray : *scan;
            json_scan_skip(scan);
            continue;
        }
        found = true;
        for (bool first_ring = true; json_scan_item(scan, &first_ring); end_polygon(walk))
            read_ring(walk, scan);
    }
    if (found && stray.at && !scan->expected) {
        *scan = stray;
        json_scan_fail(scan, is_inline ? "no key but \"invert\" beside \"polygons\""
                                       : "no key beside \"polygons\"; \"invert\" goes beside the reference");
    }
    return found;
}

// The coordinate system may be named after the features, so a first pass looks for it.
static void read_geojson(Walk *walk, JsonScan *scan, const Bounds *bounds) {
    GeoJsonReader reader = {.visit = ignore_geometry};
    JsonScan ahead = *scan;
    walk->is_geojson = true;
    walk->frame = *bounds;
    if (geojson_read(&ahead, &reader) && reader.crs[0] && !(walk->projection = projection_named(reader.crs)))
        json_scan_fail(scan, "a \"crs\" whose coordinate system can be used, such as EPSG:3857");
    geojson_read(scan, &(GeoJsonReader){.visit = visit_geometry, .state = walk});
    projection_close(walk->projection);
}

// On failure `why` says where and what.
static bool walk_input(Walk *walk, const Input *input, const Bounds *bounds, char *why, size_t room) {
    char *text = input->kind == INPUT_INLINE ? json_text(input->value) : NULL;
    JsonScan start = text ? json_scan_open(text, strlen(text)) : json_scan_open(input->bytes, input->size),
             scan = start;
    walk->seen = BOUNDS_OF_NOTHING;
    if (!read_plain_polygons(walk, &scan, text != NULL) && !scan.expected) {
        scan = start;
        read_geojson(walk, &scan, bounds);
    }
    bool is_sound = json_scan_finish(&scan);
    if (!is_sound && text)
        snprintf(why, room, "after %zu sound polygons, expected %s", walk->polygons - (walk->polygons > 0),
                 scan.expected);
    else if (!is_sound)
        json_scan_describe(&scan, why, room);
    free(text);
    return is_sound;
}

bool road_polygons_are_in(const Input *input) {
    JsonScan scan = input->kind == INPUT_BYTES ? json_scan_open(input->bytes, input->size) : (JsonScan){0};
    return input->kind == INPUT_INLINE || json_scan_peek(&scan) == '{';
}

static void check_degrees(const Walk *walk, const char *name, Faults *faults) {
    const Bounds *seen = &walk->seen;
    if (walk->polygons == 0 && walk->others > 0)
        faults_add(faults, name, "is GeoJSON with no polygons: points and lines cover no ground");
    else if (seen->west < -180 || seen->east > 180 || seen->south < -90 || seen->north > 90)
        faults_add(faults, name,
                   "is GeoJSON whose coordinate system is not longitude and latitude; convert it to "
                   "EPSG:4326, or give metres as {\"polygons\": ...}");
}

MapHeader road_polygons_header(const Input *input, const char *name, Faults *faults) {
    MapHeader header = {.memory = (size_t)6 * MAX_SIDE * MAX_SIDE};
    if (!faults)
        return header;
    Walk walk = {0};
    char why[200];
    if (!walk_input(&walk, input, &header.bounds, why, sizeof why)) {
        faults_add(faults, name, "is not sound {\"polygons\": ...} or GeoJSON: %s", why);
    } else if (walk.is_geojson) {
        check_degrees(&walk, name, faults);
        header.bounds = walk.seen;
        header.is_placed = walk.seen.west < walk.seen.east && walk.seen.west >= -180 &&
                           walk.seen.east <= 180 && walk.seen.south >= -90 && walk.seen.north <= 90;
    }
    return header;
}

Raster road_polygons_load(Context *context, const RoadRequest *request, MapKind kind, bool marks_outline) {
    double width = request->road.world_width, height = request->road.world_height,
           longer = MAX(width, height);
    // Fine enough to be well inside the margin that roads keep, where the world's size allows.
    double pixel = MAX(CLAMP(longer / 2000, FINEST_PIXEL, 2.5), longer / MAX_SIDE);
    PolygonMap map;
    if (!polygon_map_open(&map, context, (int)ceil(width / pixel), (int)ceil(height / pixel), marks_outline))
        return (Raster){0};
    Walk walk = {.map = &map, .frame = {0, 0, width, height}};
    Bounds bounds;
    road_bounds(request, &bounds);
    char why[200];
    if (!walk_input(&walk, &request->maps[kind], &bounds, why, sizeof why))
        context_fail(context, STATUS_INVALID, "params.%s is not sound: %s", road_map_name(kind), why);
    const Bounds *seen = &walk.seen, *frame = &walk.frame;
    if (walk.polygons > 0 && (seen->east <= frame->west || seen->west >= frame->east ||
                              seen->north <= frame->south || seen->south >= frame->north))
        context_warn(context, "map_outside_bounds", "%s lies wholly outside the world's bounds",
                     road_map_name(kind));
    if (walk.others > 0)
        context_warn(context, "geometries_ignored",
                     "%s has %zu points or lines, which cover no ground and were left out",
                     road_map_name(kind), walk.others);
    context_free(context, map.crossings);
    return (Raster){.pixels = map.pixels, .width = map.width, .height = map.height};
}
