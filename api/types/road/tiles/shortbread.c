#include "api/types/road/tiles/shortbread.h"

#include "api/formats/tiles/mvt_write.h"
#include "api/types/road/tiles/grid.h"
#include "engine/road/gazetteer/attributes.h"
#include "engine/road/gazetteer/names.h"
#include "engine/road/map/road_names.h"

#define EXTENT 4096
#define LAST_EXTENT 8192 // 30 cm at the equator, for the tiles that are enlarged down to a street
// Other styles name roads from further away than our pictures do, so their names begin at a pixel so much
// larger.
#define EARLY_NAMING 5

typedef struct {
    CitySheet sheet;
    const City *city;
    Name name;
} Describer;

static uint8_t tag_of(const void *state, SheetLayer layer, uint32_t feature) {
    return ((const Describer *)state)->sheet.layers[layer].tags[feature];
}

static uint32_t id_of(const void *state, SheetLayer layer, uint32_t feature) {
    return ((const Describer *)state)->sheet.layers[layer].ids[feature];
}

static const FeatureField kind_fields[] = {{"kind", FIELD_TEXT}, {0}};
static const FeatureField ground_fields[] = {{"kind", FIELD_TEXT}, {"crop", FIELD_INTEGER}, {0}};

static void describe_world(void *state, uint32_t feature, FeatureValue *values) {
    *values = feature_text("world");
}

static void describe_field(void *state, uint32_t feature, FeatureValue *values) {
    *values++ = feature_text("field");
    *values = feature_number(tag_of(state, SHEET_FIELDS, feature));
}

static void describe_country(void *state, uint32_t feature, FeatureValue *values) {
    *values = feature_text(land_use_name(USE_FARMLAND));
}

static void describe_built_up(void *state, uint32_t feature, FeatureValue *values) {
    *values = feature_text(land_use_name(USE_RESIDENTIAL));
}

static void describe_block(void *state, uint32_t feature, FeatureValue *values) {
    *values = feature_text(land_use_name(tag_of(state, SHEET_BLOCKS, feature)));
}

static void describe_wood(void *state, uint32_t feature, FeatureValue *values) {
    *values = feature_text(land_use_name(USE_FOREST));
}

static void describe_water(void *state, uint32_t feature, FeatureValue *values) {
    *values = feature_text("water");
}

static const FeatureField relief_fields[] = {{"shade", FIELD_INTEGER}, {0}};

static void describe_relief(void *state, uint32_t feature, FeatureValue *values) {
    *values = feature_number(tag_of(state, SHEET_RELIEF, feature));
}

static const FeatureField contour_fields[] = {{"height", FIELD_INTEGER}, {0}};

static void describe_contour(void *state, uint32_t feature, FeatureValue *values) {
    *values = feature_number((int32_t)id_of(state, SHEET_CONTOURS, feature));
}

static const FeatureField building_fields[] = {{"height", FIELD_REAL}, {"use", FIELD_TEXT}, {0}};

static void describe_building(void *state, uint32_t feature, FeatureValue *values) {
    const City *city = ((const Describer *)state)->city;
    *values++ = feature_number(city->building_heights[id_of(state, SHEET_BUILDINGS, feature)]);
    *values = feature_text(land_use_name(tag_of(state, SHEET_BUILDINGS, feature)));
}

static const RoadLine *line_of(const Describer *describer, uint32_t feature) {
    return &describer->sheet.atlas->roads.lines[id_of(describer, SHEET_ROADS, feature)];
}

// The first three fields of a street and of its label.
static FeatureValue *describe_road(const City *city, uint32_t edge, FeatureValue *values) {
    *values++ = feature_text(road_class_name(city_edge_class(city, edge)));
    *values++ = feature_text(city_edge_kind(city, edge));
    *values++ = feature_number((city->flags[edge] & EDGE_TUNNEL) != 0);
    return values;
}

static const FeatureField street_fields[] = {{"kind", FIELD_TEXT},
                                             {"role", FIELD_TEXT},
                                             {"tunnel", FIELD_BOOLEAN},
                                             {"bridge", FIELD_BOOLEAN},
                                             {"oneway", FIELD_BOOLEAN},
                                             {"oneway_reverse", FIELD_BOOLEAN},
                                             {0}};

static void describe_street(void *state, uint32_t feature, FeatureValue *values) {
    const Describer *describer = state;
    uint32_t half = line_of(describer, feature)->half;
    Traffic traffic = city_half_traffic(describer->city, half);
    values = describe_road(describer->city, half / 2, values);
    *values++ = feature_number((describer->city->flags[half / 2] & EDGE_BRIDGE) != 0);
    *values++ = feature_number(traffic != TRAFFIC_BOTH_WAYS);
    *values = feature_number(traffic == TRAFFIC_AGAINST);
}

static const FeatureField street_label_fields[] = {
    {"kind", FIELD_TEXT}, {"role", FIELD_TEXT}, {"tunnel", FIELD_BOOLEAN}, {"name", FIELD_TEXT}, {0}};

static void describe_street_label(void *state, uint32_t feature, FeatureValue *values) {
    Describer *describer = state;
    const RoadLine *line = line_of(describer, feature);
    values = describe_road(describer->city, line->half / 2, values);
    *values = feature_text(city_way_name(describer->city, line->anchor, &describer->name));
}

static bool has_label(void *state, uint32_t feature) {
    const Describer *describer = state;
    const City *city = describer->city;
    uint32_t edge = line_of(describer, feature)->anchor;
    const GivenRoad *given = city_given_road(city, edge);
    const RoadNameStyle *style =
        road_name_style_of(city_edge_class(city, edge), city->flags[edge] & EDGE_HIGHWAY);
    return (!given || city_given_name(city, given)) &&
           city_sheet_thinning_pixel(&describer->sheet) <= EARLY_NAMING * road_name_last_pixel(city, style);
}

static const FeatureField place_fields[] = {
    {"kind", FIELD_TEXT}, {"name", FIELD_TEXT}, {"population", FIELD_INTEGER}, {0}};

static void describe_place(void *state, uint32_t feature, FeatureValue *values) {
    Describer *describer = state;
    uint32_t place = id_of(state, SHEET_PLACES, feature);
    describer->name = city_place_name(describer->city, place);
    *values++ = feature_text(place_kind_name(city_place_kind(describer->city, place)));
    *values++ = feature_text(describer->name.text);
    *values = feature_number(city_place_population(describer->city, place));
}

// The last row of a layer has all of its fields.
static const struct {
    SheetLayer source;
    bool has_ids;
    MvtTable table;
} rows[] = {
    {SHEET_WORLD, false, {{"ground", GEOMETRY_POLYGON, kind_fields, describe_world}, .is_fitted = true}},
    {SHEET_FIELDS, false, {{"ground", GEOMETRY_POLYGON, ground_fields, describe_field}}},
    {SHEET_COUNTRY, false, {{"land", GEOMETRY_POLYGON, kind_fields, describe_country}, .is_fitted = true}},
    {SHEET_BUILT_UP, false, {{"land", GEOMETRY_POLYGON, kind_fields, describe_built_up}, .is_fitted = true}},
    {SHEET_BLOCKS, true, {{"land", GEOMETRY_POLYGON, kind_fields, describe_block}}},
    {SHEET_WOODS, false, {{"land", GEOMETRY_POLYGON, kind_fields, describe_wood}, .is_fitted = true}},
    {SHEET_RELIEF, false, {{"relief", GEOMETRY_POLYGON, relief_fields, describe_relief}, .is_fitted = true}},
    {SHEET_CONTOURS,
     false,
     {{"contours", GEOMETRY_LINE, contour_fields, describe_contour}, .is_fitted = true}},
    {SHEET_WATER,
     false,
     {{"water_polygons", GEOMETRY_POLYGON, kind_fields, describe_water}, .is_fitted = true}},
    {SHEET_BUILDINGS, true, {{"buildings", GEOMETRY_POLYGON, building_fields, describe_building}}},
    {SHEET_ROADS, true, {{"streets", GEOMETRY_LINE, street_fields, describe_street}}},
    {SHEET_ROADS,
     false,
     {{"street_labels", GEOMETRY_LINE, street_label_fields, describe_street_label}, .is_wanted = has_label}},
    {SHEET_PLACES, true, {{"place_labels", GEOMETRY_POINT, place_fields, describe_place}}},
};

void shortbread_write(Sink *sink, const CityAtlas *atlas, const EarthWorld *world, TileAddress address) {
    bool is_last = address.zoom == VECTOR_MAX_ZOOM;
    Describer describer = {.city = &atlas->city};
    city_sheet_make(sink->context, &describer.sheet, atlas, world, address,
                    is_last ? SHEET_FOR_LAST_VECTORS : SHEET_FOR_VECTORS);
    MvtTable tables[COUNT_OF(rows)];
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        const ShapeList *list = &describer.sheet.layers[rows[row].source];
        tables[row] = rows[row].table;
        tables[row].table.shapes = shape_list_shapes(list);
        tables[row].ids = rows[row].has_ids ? list->ids : NULL;
    }
    mvt_write(sink, &(MvtTile){tables, COUNT_OF(tables), &describer, describer.sheet.viewport, TILE_MARGIN,
                               is_last ? LAST_EXTENT : EXTENT});
}

// No tile has these. They are listed all the same, since MapLibre reports each layer of a style that is not.
static const char *const empty_layers[] = {"addresses",
                                           "aerialways",
                                           "boundaries",
                                           "boundary_labels",
                                           "bridges",
                                           "dam_lines",
                                           "dam_polygons",
                                           "ferries",
                                           "ocean",
                                           "pier_lines",
                                           "pier_polygons",
                                           "pois",
                                           "public_transport",
                                           "sites",
                                           "street_labels_points",
                                           "street_polygons",
                                           "streets_polygons_labels",
                                           "water_lines",
                                           "water_lines_labels",
                                           "water_polygons_labels"};

json_t *shortbread_layers(void) {
    static const char *const types[] = {[FIELD_INTEGER] = "Number",
                                        [FIELD_REAL] = "Number",
                                        [FIELD_BOOLEAN] = "Boolean",
                                        [FIELD_TEXT] = "String"};
    json_t *layers = json_array();
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        const FeatureTable *table = &rows[row].table.table;
        if (row + 1 < COUNT_OF(rows) && strcmp(rows[row + 1].table.table.name, table->name) == 0)
            continue;
        json_t *fields = json_object();
        for (const FeatureField *field = table->fields; field->name; field++)
            json_object_set_new(fields, field->name, json_string(types[field->type]));
        json_array_append_new(layers, json_pack("{ss so}", "id", table->name, "fields", fields));
    }
    for (size_t at = 0; at < COUNT_OF(empty_layers); at++)
        json_array_append_new(layers, json_pack("{ss s{}}", "id", empty_layers[at], "fields"));
    return layers;
}
