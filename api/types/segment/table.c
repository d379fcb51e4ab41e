#include "api/types/segment/table.h"

#include "api/formats/image/stored_place.h"
#include "api/types/segment/ground.h"
#include "engine/image/image.h"

#include <stdio.h>

#define SINGLE_COLUMNS 10  // at most, that are of neither a band nor an index
#define COLUMNS_FOR_BAND 4 // mean, stddev, min and max

_Static_assert(SINGLE_COLUMNS + COLUMNS_FOR_BAND * IMAGE_MAX_BANDS + SEGMENT_MAX_INDICES <=
                   FEATURE_MAX_FIELDS,
               "a feature has room for every column");

static double id_of(const RegionTable *table, size_t id, size_t part) {
    return (double)id;
}

static double parent_of(const RegionTable *table, size_t id, size_t part) {
    return table->regions.parents[id];
}

static double area_of(const RegionTable *table, size_t id, size_t part) {
    return table->regions.areas[id];
}

static double ground_area_of(const RegionTable *table, size_t id, size_t part) {
    return table->ground_areas[id];
}

static double perimeter_of(const RegionTable *table, size_t id, size_t part) {
    return table->regions.perimeters[id];
}

static double compactness_of(const RegionTable *table, size_t id, size_t part) {
    return regions_compactness(&table->regions, id);
}

static double elongation_of(const RegionTable *table, size_t id, size_t part) {
    return table->regions.elongations[id];
}

static double neighbors_of(const RegionTable *table, size_t id, size_t part) {
    return table->regions.neighbors[id];
}

static void place_point(const RegionTable *table, double point[2]) {
    if (table->georeference.has_transform)
        georeference_from_pixel(&table->georeference, point);
}

static double centroid_of(const RegionTable *table, size_t id, size_t axis) {
    double point[] = {table->regions.centroids[2 * id], table->regions.centroids[2 * id + 1]};
    place_point(table, point);
    return point[axis];
}

static double mean_of(const RegionTable *table, size_t id, size_t band) {
    return table->regions.means[id * table->regions.bands + band];
}

static double deviation_of(const RegionTable *table, size_t id, size_t band) {
    return table->regions.deviations[id * table->regions.bands + band];
}

static double minimum_of(const RegionTable *table, size_t id, size_t band) {
    return table->regions.minima[id * table->regions.bands + band];
}

static double maximum_of(const RegionTable *table, size_t id, size_t band) {
    return table->regions.maxima[id * table->regions.bands + band];
}

static double index_of(const RegionTable *table, size_t id, size_t index) {
    return regions_index(&table->regions, index, id);
}

static void add_column(RegionTable *table, const char *name, FieldType type, ColumnValue *value,
                       size_t part) {
    RegionColumn *column = &table->columns[table->column_count];
    *column = (RegionColumn){.value = value, .part = part};
    snprintf(column->name, sizeof column->name, "%s", name);
    table->fields[table->column_count++] = (FeatureField){column->name, type};
}

static void add_band_columns(RegionTable *table, const char *stem, ColumnValue *value) {
    for (size_t band = 0; band < table->regions.bands; band++) {
        char name[SEGMENT_INDEX_NAME_SIZE];
        snprintf(name, sizeof name, "%s_%zu", stem, band + 1);
        add_column(table, name, FIELD_DOUBLE, value, band);
    }
}

// A column that could hold only nulls is left out, since readers would not take it for numbers.
static void add_columns(RegionTable *table) {
    const Regions *regions = &table->regions;
    add_column(table, "id", FIELD_INTEGER, id_of, 0);
    if (regions->parents)
        add_column(table, "parent", FIELD_INTEGER, parent_of, 0);
    add_column(table, "area", FIELD_INTEGER, area_of, 0);
    if (table->ground_areas)
        add_column(table, "area_m2", FIELD_DOUBLE, ground_area_of, 0);
    add_column(table, "perimeter", FIELD_INTEGER, perimeter_of, 0);
    add_column(table, "compactness", FIELD_DOUBLE, compactness_of, 0);
    if (regions->minima) {
        add_column(table, "elongation", FIELD_DOUBLE, elongation_of, 0);
        add_column(table, "neighbors", FIELD_INTEGER, neighbors_of, 0);
    }
    add_column(table, "centroid_x", FIELD_DOUBLE, centroid_of, 0);
    add_column(table, "centroid_y", FIELD_DOUBLE, centroid_of, 1);
    add_band_columns(table, "mean", mean_of);
    add_band_columns(table, "stddev", deviation_of);
    if (regions->minima) {
        add_band_columns(table, "min", minimum_of);
        add_band_columns(table, "max", maximum_of);
    }
    for (size_t index = 0; index < regions->index_count; index++)
        add_column(table, regions->indices[index].name, FIELD_DOUBLE, index_of, index);
}

RegionTable *region_table_open(const WriteCall *call, bool has_polygons) {
    Context *context = call->context;
    const PolygonOptions *options = call->options;
    RegionTable *table = CONTEXT_NEW_ZEROED(context, RegionTable, 1);
    if (!table || !segment_open_level(call, &table->regions) || !segment_fits_list(context, &table->regions))
        return NULL;
    stored_place_read(call->result, &table->georeference);
    table->ground_areas = segment_ground_areas(context, &table->regions, &table->georeference);
    if (options->pixels)
        table->georeference = (Georeference){0};
    if (has_polygons)
        table->tracer = outlines_open(context, &table->regions, 0, options->simplify);
    add_columns(table);
    return context_ok(context) ? table : NULL;
}

void region_table_describe(void *state, uint32_t id, FeatureValue *values) {
    const RegionTable *table = state;
    for (size_t i = 0; i < table->column_count; i++)
        values[i] = feature_number(table->columns[i].value(table, id, table->columns[i].part));
}

FeaturePolygon region_table_trace(void *state, uint32_t id) {
    const RegionTable *table = state;
    Outline outline = outlines_get(table->tracer, id);
    for (size_t i = 0; i < outline.count; i++)
        place_point(table, outline.points + 2 * i);
    outline_orient(&outline);
    return (FeaturePolygon){outline.points, outline.ring_sizes, outline.ring_count};
}

size_t region_table_most_columns(const Regions *regions) {
    return SINGLE_COLUMNS + COLUMNS_FOR_BAND * regions->bands + regions->index_count;
}

size_t region_table_memory(const Regions *regions) {
    return sizeof(RegionTable) + MIN(regions->count, SEGMENT_MAX_LISTED_REGIONS) * sizeof(double);
}
