// Writes the table of regions as CSV. GDAL and QGIS take a column called WKT for the geometry.
#include "api/types/segment/table.h"

// A column's name has only letters, digits and underscores, so it is never a formula and needs no quotes.
static void write_header(Sink *sink, const RegionTable *table) {
    for (size_t i = 0; i < table->column_count; i++)
        sink_printf(sink, "%s%s", i > 0 ? "," : "", table->fields[i].name);
    sink_text(sink, table->tracer ? ",WKT\n" : "\n");
}

static void write_values(Sink *sink, RegionTable *table, uint32_t id) {
    FeatureValue values[FEATURE_MAX_FIELDS];
    region_table_describe(table, id, values);
    for (size_t i = 0; i < table->column_count; i++) {
        if (i > 0)
            sink_char(sink, ',');
        if (table->fields[i].type == FIELD_INTEGER)
            sink_integer(sink, (int64_t)values[i].number);
        else if (isfinite(values[i].number))
            sink_number(sink, values[i].number, NUMBER_EXACT);
    }
}

static void write_ring(Sink *sink, const double *points, size_t count) {
    for (size_t i = 0; i <= count; i++) {
        const double *point = points + (i < count ? 2 * i : 0);
        sink_char(sink, i == 0 ? '(' : ',');
        sink_number(sink, point[0], NUMBER_EXACT);
        sink_char(sink, ' ');
        sink_number(sink, point[1], NUMBER_EXACT);
    }
    sink_char(sink, ')');
}

static void write_polygon(Sink *sink, FeaturePolygon polygon) {
    const double *points = polygon.points;
    for (size_t ring = 0; ring < polygon.ring_count; points += 2 * (size_t)polygon.ring_sizes[ring++]) {
        sink_text(sink, ring == 0 ? ",\"POLYGON (" : ",");
        write_ring(sink, points, polygon.ring_sizes[ring]);
    }
    sink_text(sink, ")\"");
}

void segment_write_csv(const WriteCall *call) {
    RegionTable *table = region_table_open(call, ((const PolygonOptions *)call->options)->polygons);
    if (!table)
        return;
    write_header(call->sink, table);
    for (uint32_t id = 0; id < table->regions.count && context_ok(call->context); id++) {
        write_values(call->sink, table, id);
        if (table->tracer)
            write_polygon(call->sink, region_table_trace(table, id));
        sink_char(call->sink, '\n');
    }
}

size_t segment_csv_memory(const Result *result, const void *options) {
    Regions regions = segment_level(result, options);
    bool has_polygons = ((const PolygonOptions *)options)->polygons;
    return region_table_memory(&regions) +
           (has_polygons ? segment_polygon_memory(result, options) : SEGMENT_SPARE_MEMORY);
}
