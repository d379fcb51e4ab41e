#include "api/types/road/steering/existing.h"

#include "api/formats/foreign.h"
#include "api/formats/image/image_read.h"
#include "api/formats/vector/shapes.h"
#include "api/io/json_scan.h"
#include "api/types/input_fault.h"
#include "api/types/road/maps/map_polygons.h"
#include "api/types/road/steering/drawn_roads.h"
#include "api/types/road/steering/earlier_job.h"
#include "api/types/road/steering/mapped_roads.h"

#define NAME "existing_roads"
#define FORMS "must be {\"lines\": ...}, {\"job\": ID}, GeoJSON, or a shape file of lines"
// A larger OpenStreetMap file takes seconds to read, so a submit only guesses at its roads.
#define QUICK_OSM_SIZE ((size_t)8 << 20)
#define OSM_BYTES_PER_SEGMENT 40 // of PBF; XML has many more
#define AREA_PER_SEGMENT 500.0   // square metres, in the densest of towns

static bool is_json_object(const Input *input) {
    if (input->kind == INPUT_INLINE)
        return json_is_object(input->value);
    if (input->size == 0)
        return false;
    JsonScan scan = json_scan_open(input->bytes, input->size);
    return json_scan_peek(&scan) == '{';
}

static bool has_member(const Input *input, const char *key) {
    return input->kind == INPUT_INLINE ? json_object_get(input->value, key) != NULL
                                       : json_scan_has_member(json_scan_open(input->bytes, input->size), key);
}

static void refuse_form(const Input *input, Faults *faults) {
    const char *foreign = input->kind != INPUT_BYTES ? NULL
                          : input->size == 0         ? "is an empty file"
                          : image_has_signature(input->bytes, input->size)
                              ? "is an image, but " FORMS
                              : foreign_format(input->bytes, input->size);
    faults_add(faults, NAME, "%s", foreign ? foreign : FORMS);
}

// EXISTING_NONE if it is in no form that has roads.
static ExistingKind kind_of(const Input *input) {
    if (input->kind == INPUT_JOB)
        return EXISTING_JOB;
    if (!is_json_object(input))
        return input->kind == INPUT_BYTES && shape_format_of(input->bytes, input->size) != SHAPES_NONE
                   ? EXISTING_MAPPED
                   : EXISTING_NONE;
    if (has_member(input, "type"))
        return has_member(input, "polygons") ? EXISTING_NONE : EXISTING_MAPPED;
    if (has_member(input, "lines"))
        return EXISTING_DRAWN;
    // The reader of GeoJSON can tell where a file is broken.
    return input->kind == INPUT_BYTES && !has_member(input, "polygons") ? EXISTING_MAPPED : EXISTING_NONE;
}

static bool check_keys(const Input *input, ExistingKind kind, Faults *faults) {
    static const char *const keys[][2] = {{"layer", NAME "/layer"}, {"field", NAME "/field"}};
    size_t earlier = faults->count;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const json_t *value = road_key_beside(input, keys[i][0]);
        if (value && kind != EXISTING_MAPPED)
            faults_add(faults, keys[i][1], "goes only with GeoJSON or a shape file");
        else if (value && json_string_length(value) == 0)
            faults_add(faults, keys[i][1], "must be a name");
    }
    return faults->count == earlier;
}

static MapHeader find_place(const Input *input, Faults *faults) {
    Context context;
    context_open(&context, backend_cpu(), 1);
    MapHeader header = mapped_roads_header(&context, input);
    if (!context_ok(&context))
        faults_add(faults, NAME, "%s", context.message);
    context_close(&context);
    return header;
}

MapHeader road_existing_header(RoadRequest *request, Faults *faults) {
    const Input *input = &request->existing_roads;
    request->existing = (ExistingSize){0};
    if (input->kind == INPUT_NONE)
        return (MapHeader){0};
    ExistingKind kind = kind_of(input);
    if (kind == EXISTING_NONE)
        refuse_form(input, faults);
    else if (check_keys(input, kind, faults) && (kind != EXISTING_JOB || earlier_job_settle(request, faults)))
        request->existing.kind = kind;
    return request->existing.kind == EXISTING_MAPPED && !request->bounds ? find_place(input, faults)
                                                                         : (MapHeader){0};
}

// Returns what a failure is about.
static DrawnPath lay_lines(RoadLayer *layer, const RoadRequest *request) {
    if (request->existing.kind == EXISTING_DRAWN)
        return drawn_roads_lay(layer, &request->existing_roads);
    mapped_roads_lay(layer, request);
    return (DrawnPath){NAME};
}

static size_t count_segments(const RoadRequest *request, Faults *faults) {
    const Input *input = &request->existing_roads;
    const RoadParams *road = &request->road;
    if (input->size > QUICK_OSM_SIZE && shape_format_is_osm(shape_format_of(input->bytes, input->size)))
        return MIN(input->size / OSM_BYTES_PER_SEGMENT,
                   (size_t)(road->world_width * road->world_height / AREA_PER_SEGMENT));
    Context context;
    context_open(&context, backend_cpu(), 1);
    RoadLayer layer = road_layer_open(&context, road, true);
    DrawnPath path = lay_lines(&layer, request);
    if (!context_ok(&context))
        faults_add(faults, path.text, "%s", context.message);
    context_close(&context);
    return layer.segment_count;
}

static size_t map_bytes(const Result *result) {
    static const char *const names[] = {"population", "water", "blockades", "elevation"};
    size_t bytes = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        bytes += result_find(result, names[i]) ? array_bytes(result_find(result, names[i])) : 0;
    return bytes;
}

void road_existing_settle(RoadRequest *request, Faults *faults) {
    const Input *input = &request->existing_roads;
    ExistingSize *size = &request->existing;
    if (size->kind == EXISTING_JOB) {
        size->edges = result_rows(input->result, "edges");
        size->lots = result_rows(input->result, "lot_blocks");
        size->map_bytes = map_bytes(input->result);
    } else if (size->kind != EXISTING_NONE && !faults_mention(faults, NAME)) {
        size->edges = count_segments(request, faults);
        size->reading_bytes = road_polygons_reading_memory(input);
    }
}

static ExistingRoads load_lines(Context *context, const RoadRequest *request) {
    RoadLayer layer = road_layer_open(context, &request->road, false);
    lay_lines(&layer, request);
    ExistingRoads existing = {request->existing.kind, layer.segments, layer.segment_count};
    road_list_finish(&layer.list, &existing);
    return existing;
}

ExistingRoads road_existing_load(Context *context, const RoadRequest *request) {
    if (request->existing.kind == EXISTING_NONE || !context_ok(context))
        return (ExistingRoads){0};
    ExistingRoads existing = request->existing.kind == EXISTING_JOB
                                 ? earlier_job_load(context, &request->existing_roads)
                                 : load_lines(context, request);
    input_name_fault(context, NAME);
    return existing;
}
