#include "api/formats/vector/geojson_features.h"

#include "api/formats/vector/geojson_write.h"

static void write_path(GeoJsonWriter *writer, FeaturePath path) {
    for (uint32_t i = 0; i < path.count; i++) {
        sink_char(writer->sink, i == 0 ? '[' : ',');
        geojson_position(writer, feature_position(&path, i));
    }
    sink_char(writer->sink, ']');
}

static void write_geometry(GeoJsonWriter *writer, const FeatureTable *table, uint32_t feature) {
    static const char *const types[] = {
        [GEOMETRY_POINT] = "Point", [GEOMETRY_LINE] = "LineString", [GEOMETRY_POLYGON] = "Polygon"};
    FeaturePath first = feature_path(table, feature, 0);
    geojson_feature(writer, types[table->kind]);
    if (table->kind == GEOMETRY_POINT) {
        geojson_position(writer, feature_position(&first, 0));
    } else if (table->kind == GEOMETRY_LINE) {
        write_path(writer, first);
    } else {
        for (uint32_t ring = 0; ring < feature_path_count(table, feature); ring++) {
            sink_char(writer->sink, ring == 0 ? '[' : ',');
            write_path(writer, feature_path(table, feature, ring));
        }
        sink_char(writer->sink, ']');
    }
}

static void write_quoted(Sink *sink, const char *text) {
    sink_char(sink, '"');
    sink_text(sink, text);
    sink_char(sink, '"');
}

static void write_property(Sink *sink, FeatureField field, FeatureValue value) {
    sink_char(sink, ',');
    write_quoted(sink, field.name);
    sink_char(sink, ':');
    if (field.type == FIELD_TEXT && !value.text)
        sink_text(sink, "null");
    else if (field.type == FIELD_TEXT)
        sink_json_string(sink, value.text);
    else if (field.type == FIELD_BOOLEAN)
        sink_text(sink, value.number != 0 ? "true" : "false");
    else if (field.type == FIELD_INTEGER)
        sink_integer(sink, (int64_t)value.number);
    else
        sink_number(sink, value.number, FEATURE_DECIMALS);
}

void geojson_write_features(Sink *sink, const FeatureSet *set, int decimals) {
    GeoJsonWriter writer = {sink, set->place, set->state, decimals};
    geojson_begin(&writer);
    for (const FeatureTable *table = set->tables; table < set->tables + set->table_count; table++) {
        for (uint32_t feature = 0; feature < table->shapes.count && sink_ok(sink); feature++) {
            FeatureValue values[FEATURE_MAX_FIELDS];
            table->describe(set->state, feature, values);
            write_geometry(&writer, table, feature);
            geojson_properties(&writer);
            sink_text(sink, "\"layer\":");
            write_quoted(sink, table->name);
            for (int i = 0; table->fields[i].name; i++)
                write_property(sink, table->fields[i], values[i]);
        }
    }
    geojson_end(&writer);
}
