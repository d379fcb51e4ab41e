// Opens an OpenStreetMap file. GDAL puts its nodes and ways in a database, which is kept in memory, and makes
// lines and polygons of them as the file goes by.
#include "api/formats/gdal/shapes_source.h"

#include "api/io/text.h"

#include <cpl_string.h>
#include <ogr_api.h>

#define MAX_PBF_MB 64
#define MAX_XML_MB 512
#define DRIVER_MEMORY ((size_t)96 << 20) // its buffers of ways and of unpacked blocks
#define LEAST_DATABASE_MB 16
#define DATABASE_PER_PBF_BYTE 12
#define PBF_BYTES_PER_NODE 2 // at least; real files take four or more
#define XML_BYTES_PER_NODE 16
#define TAG_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:.-"

// A closed way with one of these keys or tags is a polygon, and otherwise a line.
#define AREA_TAGS                                                                                            \
    "aeroway,amenity,boundary,building,craft,geological,historic,landuse,leisure,military,natural,office,"   \
    "place,shop,sport,tourism,water,waterway=riverbank,waterway=dock,highway=platform,public_transport="     \
    "platform"

static const char *const layer_names[] = {"points", "lines", "multilinestrings", "multipolygons",
                                          "other_relations"};

static size_t database_size(ShapeFormat format, size_t size) {
    return ((size_t)LEAST_DATABASE_MB << 20) + size * (format == SHAPES_OSM_PBF ? DATABASE_PER_PBF_BYTE : 1);
}

ShapeSurvey osm_survey(ShapeFormat format, size_t size) {
    return (ShapeSurvey){size / (format == SHAPES_OSM_PBF ? PBF_BYTES_PER_NODE : XML_BYTES_PER_NODE),
                         DRIVER_MEMORY + database_size(format, size)};
}

// A tag comes from the request, so one that could be taken for more of the settings is left out.
static void write_tags(Sink *sink, const char *const *tags) {
    sink_text(sink, "attributes=osm_type");
    for (const char *const *tag = tags; tag && *tag; tag++) {
        bool is_listed = false;
        for (const char *const *earlier = tags; earlier < tag; earlier++)
            is_listed |= strcmp(*earlier, *tag) == 0;
        if (!is_listed && (*tag)[strspn(*tag, TAG_CHARACTERS)] == '\0')
            sink_printf(sink, ",%s", *tag);
    }
}

// These take the place of GDAL's osmconf.ini. The caller frees them.
static char *write_settings(const ShapeQuery *query) {
    Text text;
    Sink *sink = text_open(&text);
    // A ring road stays a line, whatever else it is tagged as.
    sink_printf(sink, "attribute_name_laundering=no\nclosed_ways_are_polygons=%s\n",
                query->wants_lines ? "area=yes" : AREA_TAGS);
    sink_printf(sink, "report_all_nodes=%s\n", query->wants_nodes && !query->layer ? "yes" : "no");
    for (size_t layer = 0; layer < COUNT_OF(layer_names); layer++) {
        sink_printf(sink, "[%s]\nother_tags=no\nunsignificant=created_by,converted_by,source\n",
                    layer_names[layer]);
        write_tags(sink, query->tags);
        sink_char(sink, '\n');
    }
    return text_close(&text);
}

// GDAL's own index of nodes is faster, but it needs their ids positive and in order, which editors do not
// keep.
static void open_dataset(ShapeSource *source, const ShapeQuery *query) {
    char *settings = write_settings(query), settings_option[sizeof(GdalPath) + 16], size_option[48];
    GdalPath settings_path = gdal_lend((const uint8_t *)settings, strlen(settings), "ini");
    snprintf(settings_option, sizeof settings_option, "CONFIG_FILE=%s", settings_path.text);
    snprintf(size_option, sizeof size_option, "MAX_TMPFILE_SIZE=%zu",
             database_size(source->format, query->size) >> 20);
    const char *options[] = {settings_option, size_option, "USE_CUSTOM_INDEXING=NO",
                             "INTERLEAVED_READING=YES", NULL};
    const char *path = source_lend(source, gdal_new_path("osm"), query->bytes, query->size);
    source->dataset = gdal_open(path, "OSM", GDAL_OF_VECTOR, options);
    VSIUnlink(settings_path.text);
    free(settings);
}

bool osm_open(ShapeSource *source, const ShapeQuery *query) {
    if (query->size > (size_t)(source->format == SHAPES_OSM_PBF ? MAX_PBF_MB : MAX_XML_MB) << 20)
        return context_fail(source->context, STATUS_TOO_LARGE,
                            "is an OpenStreetMap file of more than the limit of %d MB as PBF or %d MB as "
                            "XML; cut out a part, as osmium extract does",
                            MAX_PBF_MB, MAX_XML_MB);
    const char *layers = query->wants_nodes ? "points" : query->wants_lines ? "lines" : "lines,multipolygons";
    if (query->layer)
        layers = layer_names[source_choose(source, layer_names, COUNT_OF(layer_names), query->layer)];
    if (!context_ok(source->context))
        return false;
    open_dataset(source, query);
    if (!source->dataset)
        return source_fail(source);
    GDALDatasetExecuteSQL(source->dataset, CPLSPrintf("SET interest_layers = %s", layers), NULL, NULL);
    source->layer = GDALDatasetGetLayer(source->dataset, 0);
    source->has_loose_rings = true;
    source->most_steps = (int64_t)osm_survey(source->format, query->size).positions;
    return true;
}

static int report_progress(double fraction, const char *message, void *context) {
    return context_ok(context);
}

// Real extracts have repeated nodes and broken rings, which GDAL reports as errors and passes over. Only
// these two mean that it has stopped. The second is its attempt to move a full database to the disk.
OGRFeatureH osm_next_feature(ShapeSource *source) {
    OGRFeatureH feature =
        GDALDatasetGetNextFeature(source->dataset, NULL, NULL, report_progress, source->context);
    if (strstr(CPLGetLastErrorMsg(), "during the parsing"))
        source_fail(source);
    if (strstr(CPLGetLastErrorMsg(), "Cannot copy") || (feature && --source->steps_left < 0))
        context_fail(source->context, STATUS_TOO_LARGE,
                     "is an OpenStreetMap file that unpacks to more than the limit of %d times its size",
                     DATABASE_PER_PBF_BYTE);
    return feature;
}
