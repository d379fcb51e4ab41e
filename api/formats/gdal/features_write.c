// Neither format can be written from start to end, so a file is built in memory and then handed to the sink.
// guard.c stops the clock that a GeoPackage would record.
#include "api/formats/gdal/features_write.h"

#include "api/formats/gdal/guard.h"

#include <cpl_conv.h>
#include <ogr_api.h>
#include <ogr_srs_api.h>

#define EPSG_WGS84 4326
#define FEATURES_BETWEEN_CHECKS 1024

typedef struct {
    const char *driver, *extension;
    const char *title;        // for messages
    const char *plain_system; // as WKT, for plain coordinates; NULL if the format can have none
    bool is_database;
} FileKind;

// GDAL knows the standard's system for plain coordinates by its name.
static const FileKind geopackage = {"GPKG", "gpkg", "GeoPackage",
                                    "LOCAL_CS[\"Undefined Cartesian SRS\",UNIT[\"metre\",1]]", true};
static const FileKind flatgeobuf = {"FlatGeobuf", "fgb", "FlatGeobuf file"};

static const char *const settings[][2] = {
    {"OGR_SQLITE_JOURNAL", "OFF"},              // a write that fails is thrown away
    {"OGR_SQLITE_PRAGMA", "temp_store=MEMORY"}, // the disk is out of reach
    {"OGR_GPKG_ALLOW_THREADED_RTREE", "NO"},    // the scheduler gives out the cores
};

static void apply_settings(bool are_on) {
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        CPLSetThreadLocalConfigOption(settings[i][0], are_on ? settings[i][1] : NULL);
}

static OGRSpatialReferenceH open_system(const char *wkt) {
    if (!wkt)
        return NULL;
    OGRSpatialReferenceH system = OSRNewSpatialReference(NULL);
    char *unread = (char *)wkt;
    OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
    if (strcmp(unread, SYSTEM_OF_DEGREES) == 0)
        OSRImportFromEPSG(system, EPSG_WGS84);
    else
        OSRImportFromWkt(system, &unread);
    return system;
}

static OGRwkbGeometryType geometry_type(const FeatureTable *table) {
    return table->kind == GEOMETRY_POINT  ? wkbPoint
           : table->kind == GEOMETRY_LINE ? wkbLineString
                                          : wkbPolygon;
}

static OGRLayerH create_layer(GDALDatasetH dataset, const FeatureTable *table, OGRSpatialReferenceH system) {
    static const OGRFieldType types[] = {[FIELD_INTEGER] = OFTInteger,
                                         [FIELD_REAL] = OFTReal,
                                         [FIELD_BOOLEAN] = OFTInteger,
                                         [FIELD_TEXT] = OFTString,
                                         [FIELD_DOUBLE] = OFTReal};
    OGRLayerH layer = GDALDatasetCreateLayer(dataset, table->name, system, geometry_type(table), NULL);
    for (const FeatureField *field = table->fields; layer && field->name; field++) {
        OGRFieldDefnH definition = OGR_Fld_Create(field->name, types[field->type]);
        OGR_Fld_SetSubType(definition, field->type == FIELD_BOOLEAN ? OFSTBoolean : OFSTNone);
        if (OGR_L_CreateField(layer, definition, false) != OGRERR_NONE)
            layer = NULL;
        OGR_Fld_Destroy(definition);
    }
    return layer;
}

static OGRGeometryH make_path(const FeatureSet *set, FeaturePath path, OGRwkbGeometryType type) {
    OGRGeometryH geometry = OGR_G_CreateGeometry(type);
    if (type != wkbPoint)
        OGR_G_SetPointCount(geometry, (int)path.count);
    for (uint32_t i = 0; i < path.count; i++) {
        const double *position = feature_position(&path, i);
        double point[] = {position[0], position[1]};
        if (set->place)
            set->place(set->state, point);
        OGR_G_SetPoint_2D(geometry, (int)i, point[0], point[1]);
    }
    return geometry;
}

static OGRGeometryH make_traced(FeaturePolygon traced) {
    const int stride = 2 * sizeof(double);
    OGRGeometryH polygon = OGR_G_CreateGeometry(wkbPolygon);
    const double *points = traced.points;
    for (size_t i = 0; i < traced.ring_count; points += 2 * (size_t)traced.ring_sizes[i++]) {
        OGRGeometryH ring = OGR_G_CreateGeometry(wkbLinearRing);
        OGR_G_SetPoints(ring, (int)traced.ring_sizes[i], points, stride, points + 1, stride, NULL, 0);
        OGR_G_AddPoint_2D(ring, points[0], points[1]);
        OGR_G_AddGeometryDirectly(polygon, ring);
    }
    return polygon;
}

static OGRGeometryH make_geometry(const FeatureSet *set, const FeatureTable *table, uint32_t feature) {
    if (table->trace)
        return make_traced(table->trace(set->state, feature));
    if (table->kind != GEOMETRY_POLYGON)
        return make_path(set, feature_path(table, feature, 0), geometry_type(table));
    OGRGeometryH polygon = OGR_G_CreateGeometry(wkbPolygon);
    for (uint32_t ring = 0; ring < feature_path_count(table, feature); ring++)
        OGR_G_AddGeometryDirectly(polygon, make_path(set, feature_path(table, feature, ring), wkbLinearRing));
    return polygon;
}

static void set_fields(OGRFeatureH row, const FeatureField *fields, const FeatureValue *values) {
    const double parts = 100;
    _Static_assert(FEATURE_DECIMALS == 2, "`parts` is ten to that power");
    for (int i = 0; fields[i].name; i++) {
        if (fields[i].type == FIELD_TEXT ? !values[i].text : !isfinite(values[i].number))
            OGR_F_SetFieldNull(row, i);
        else if (fields[i].type == FIELD_TEXT)
            OGR_F_SetFieldString(row, i, values[i].text);
        else if (fields[i].type == FIELD_DOUBLE)
            OGR_F_SetFieldDouble(row, i, values[i].number);
        else if (fields[i].type == FIELD_REAL)
            OGR_F_SetFieldDouble(row, i, floor(values[i].number * parts + 0.5) / parts);
        else
            OGR_F_SetFieldInteger64(row, i, (int64_t)values[i].number);
    }
}

static bool write_table(Context *context, OGRLayerH layer, const FeatureSet *set, const FeatureTable *table) {
    OGRFeatureH row = OGR_F_Create(OGR_L_GetLayerDefn(layer));
    bool is_written = true;
    for (uint32_t feature = 0; feature < table->shapes.count && is_written; feature++) {
        FeatureValue values[FEATURE_MAX_FIELDS];
        table->describe(set->state, feature, values);
        set_fields(row, table->fields, values);
        OGR_F_SetGeometryDirectly(row, make_geometry(set, table, feature));
        OGR_F_SetFID(row, feature + 1);
        is_written = OGR_L_CreateFeature(layer, row) == OGRERR_NONE &&
                     (feature % FEATURES_BETWEEN_CHECKS != 0 || context_ok(context));
    }
    OGR_F_Destroy(row);
    return is_written;
}

static bool write_tables(Context *context, GDALDatasetH dataset, const FileKind *kind, const FeatureSet *set,
                         const char *wkt) {
    OGRSpatialReferenceH system = open_system(wkt ? wkt : kind->plain_system);
    bool is_written = !kind->is_database || GDALDatasetStartTransaction(dataset, false) == OGRERR_NONE;
    for (size_t i = 0; i < set->table_count && is_written; i++) {
        OGRLayerH layer = create_layer(dataset, &set->tables[i], system);
        is_written = layer && write_table(context, layer, set, &set->tables[i]);
    }
    if (system)
        OSRRelease(system);
    return is_written && (!kind->is_database || GDALDatasetCommitTransaction(dataset) == OGRERR_NONE);
}

static void write_file(Sink *sink, const FileKind *kind, const FeatureSet *set, const char *system) {
    gdal_begin();
    apply_settings(true);
    GdalPath path = gdal_new_path(kind->extension);
    GDALDatasetH dataset =
        GDALCreate(GDALGetDriverByName(kind->driver), path.text, 0, 0, 0, GDT_Unknown, NULL);
    bool is_written = dataset && write_tables(sink->context, dataset, kind, set, system);
    if (dataset)
        GDALClose(dataset);
    apply_settings(false);
    gdal_hand_over(&path, is_written, kind->title, sink);
}

void geopackage_write(Sink *sink, const FeatureSet *set, const char *system) {
    write_file(sink, &geopackage, set, system);
}

void flatgeobuf_write(Sink *sink, const FeatureSet *set, const char *system) {
    write_file(sink, &flatgeobuf, set, system);
}
