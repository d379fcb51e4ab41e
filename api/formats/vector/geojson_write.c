#include "api/formats/vector/geojson_write.h"

void geojson_begin(GeoJsonWriter *writer) {
    writer->has_features = false;
    sink_text(writer->sink, "{\"type\":\"FeatureCollection\",\"features\":[");
}

void geojson_feature(GeoJsonWriter *writer, const char *geometry_type) {
    sink_text(writer->sink, writer->has_features ? "}},\n" : "\n");
    sink_text(writer->sink, "{\"type\":\"Feature\",\"geometry\":{\"type\":\"");
    sink_text(writer->sink, geometry_type);
    sink_text(writer->sink, "\",\"coordinates\":");
    writer->has_features = true;
}

void geojson_position(GeoJsonWriter *writer, const double *point) {
    double placed[] = {point[0], point[1]};
    if (writer->place)
        writer->place(writer->state, placed);
    for (int axis = 0; axis < 2; axis++) {
        sink_char(writer->sink, axis == 0 ? '[' : ',');
        sink_number(writer->sink, placed[axis], writer->decimals);
    }
    sink_char(writer->sink, ']');
}

void geojson_ring(GeoJsonWriter *writer, const double *points, size_t count) {
    for (size_t i = 0; i <= count; i++) {
        sink_char(writer->sink, i == 0 ? '[' : ',');
        geojson_position(writer, points + (i < count ? 2 * i : 0));
    }
    sink_char(writer->sink, ']');
}

void geojson_properties(GeoJsonWriter *writer) {
    sink_text(writer->sink, "},\"properties\":{");
}

void geojson_end(GeoJsonWriter *writer) {
    sink_text(writer->sink, writer->has_features ? "}}\n]}\n" : "]}\n");
}
