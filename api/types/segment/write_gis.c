// Writes the table of regions as a GeoPackage or as FlatGeobuf, in the image's own coordinate system.
#include "api/formats/gdal/features_write.h"
#include "api/types/segment/table.h"

typedef void FileWriter(Sink *sink, const FeatureSet *set, const char *system);
typedef size_t FileMemory(size_t features, size_t positions, size_t values);

static void write_table(const WriteCall *call, FileWriter *write) {
    RegionTable *table = region_table_open(call, true);
    if (!table)
        return;
    FeatureTable features = {"regions",
                             GEOMETRY_POLYGON,
                             table->fields,
                             region_table_describe,
                             .shapes.count = (uint32_t)table->regions.count,
                             .trace = region_table_trace};
    const Georeference *place = &table->georeference;
    write(call->sink, &(FeatureSet){&features, 1, .state = table},
          georeference_is_on_earth(place) ? place->system : NULL);
}

// A polygon has at most one vertex for each side of a pixel that is on it.
static size_t table_memory(const Result *result, const void *options, FileMemory *file_memory) {
    Regions regions = segment_level(result, options);
    if (regions.count > SEGMENT_MAX_LISTED_REGIONS)
        return SEGMENT_SPARE_MEMORY;
    size_t positions = 0;
    for (size_t id = 0; id < regions.count; id++)
        positions += regions.perimeters[id];
    return segment_polygon_memory(result, options) + region_table_memory(&regions) +
           file_memory(regions.count, positions, regions.count * region_table_most_columns(&regions));
}

void segment_write_gpkg(const WriteCall *call) {
    write_table(call, geopackage_write);
}

size_t segment_gpkg_memory(const Result *result, const void *options) {
    return table_memory(result, options, geopackage_write_memory);
}

void segment_write_fgb(const WriteCall *call) {
    write_table(call, flatgeobuf_write);
}

size_t segment_fgb_memory(const Result *result, const void *options) {
    return table_memory(result, options, flatgeobuf_write_memory);
}
