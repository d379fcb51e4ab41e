#include "api/formats/gdal/shapes_source.h"

#include <cpl_conv.h>
#include <ogr_api.h>
#include <ogr_srs_api.h>
#include <stdio.h>

#define POSITION_SIZE 16
#define SPELLING_SIZE 32 // of a time with its zone, or of a 64-bit integer
#define DRIVER_MEMORY ((size_t)16 << 20)

static bool flatgeobuf_open(ShapeSource *source, const ShapeQuery *query) {
    const char *path = source_lend(source, gdal_new_path("fgb"), query->bytes, query->size);
    source->dataset = gdal_open(path, "FlatGeobuf", GDAL_OF_VECTOR, NULL);
    return source->dataset ? source_choose_layer(source, query->layer) : source_fail(source);
}

static bool is_wgs84(OGRSpatialReferenceH system) {
    const char *authority = OSRGetAuthorityName(system, NULL), *code = OSRGetAuthorityCode(system, NULL);
    return authority && code && strcmp(authority, "EPSG") == 0 && strcmp(code, "4326") == 0;
}

// A GeoPackage must name a system, so it has two that stand for none. One of them is local.
static void read_system(ShapeFile *file) {
    OGRSpatialReferenceH system = OGR_L_GetSpatialRef(file->source->layer);
    const char *name = system ? OSRGetName(system) : NULL;
    file->has_system = name && !OSRIsLocal(system) && strcmp(name, "Undefined geographic SRS") != 0;
    file->in_degrees = file->has_system && OSRIsGeographic(system);
    if (!file->has_system || is_wgs84(system))
        return;
    char *text = NULL;
    OSRExportToWktEx(system, &text, (const char *[]){"FORMAT=WKT2", NULL});
    size_t size = (text ? strlen(text) : 0) + 1;
    char *kept = CONTEXT_NEW_HOST(file->source->context, char, size);
    file->system = kept ? memcpy(kept, text ? text : "", size) : NULL;
    CPLFree(text);
}

bool shapes_open(ShapeFile *file, Context *context, const ShapeQuery *query) {
    static bool (*const openers[])(ShapeSource *,
                                   const ShapeQuery *) = {[SHAPES_GEOPACKAGE] = geopackage_open,
                                                          [SHAPES_FLATGEOBUF] = flatgeobuf_open,
                                                          [SHAPES_ZIP] = shapefile_open,
                                                          [SHAPES_OSM_XML] = osm_open,
                                                          [SHAPES_OSM_PBF] = osm_open};
    *file = (ShapeFile){shape_format_of(query->bytes, query->size),
                        .source = CONTEXT_NEW_HOST(context, ShapeSource, 1)};
    if (!file->source)
        return false;
    *file->source = (ShapeSource){context, file->format, .wants_lines = query->wants_lines};
    gdal_begin();
    if (openers[file->format](file->source, query))
        read_system(file);
    return context_ok(context);
}

void shapes_close(ShapeFile *file) {
    ShapeSource *source = file->source;
    if (source && source->dataset)
        GDALClose(source->dataset);
    for (int i = 0; source && i < source->lent_count; i++) {
        VSIUnlink(source->lent[i].text);
        context_free(source->context, source->lent_bytes[i]);
    }
    file->source = NULL;
}

static bool visit_path(OGRGeometryH path, const ShapeVisitor *visitor) {
    int count = OGR_G_GetPointCount(path);
    bool has_z = OGR_G_Is3D(path);
    for (int i = 0; i < count; i++) {
        double position[3];
        OGR_G_GetPoint(path, i, &position[0], &position[1], &position[2]);
        position[2] = has_z ? position[2] : NAN;
        if (!visitor->add_position(visitor->state, position))
            return false;
    }
    if (visitor->end_path)
        visitor->end_path(visitor->state);
    return true;
}

static bool visit_paths(OGRGeometryH shape, const ShapeVisitor *visitor) {
    int parts = OGR_G_GetGeometryCount(shape);
    for (int i = 0; i < parts; i++)
        if (!visit_paths(OGR_G_GetGeometryRef(shape, i), visitor))
            return false;
    return parts > 0 || OGR_G_IsEmpty(shape) || visit_path(shape, visitor);
}

static bool visit_shape(OGRGeometryH shape, GeometryKind kind, const ShapeVisitor *visitor) {
    if (!visitor->begin_shape(visitor->state, kind))
        return true;
    if (!visit_paths(shape, visitor))
        return false;
    if (visitor->end_shape)
        visitor->end_shape(visitor->state);
    return true;
}

// GDAL limits how deep collections may nest. Returns whether to go on.
static bool visit_geometry(OGRGeometryH geometry, const ShapeVisitor *visitor) {
    if (!geometry || OGR_G_IsEmpty(geometry))
        return true;
    OGRwkbGeometryType type = wkbFlatten(OGR_G_GetGeometryType(geometry));
    if (type == wkbPoint || type == wkbLineString)
        return visit_shape(geometry, type == wkbPoint ? GEOMETRY_POINT : GEOMETRY_LINE, visitor);
    if (type == wkbPolygon || type == wkbTriangle)
        return visit_shape(geometry, GEOMETRY_POLYGON, visitor);
    bool going = true;
    if (OGR_GT_IsCurve(type) || type == wkbCurvePolygon) {
        OGRGeometryH straight = OGR_G_GetLinearGeometry(geometry, 0, NULL);
        going = visit_geometry(straight, visitor);
        OGR_G_DestroyGeometry(straight);
        return going;
    }
    for (int i = 0; going && i < OGR_G_GetGeometryCount(geometry); i++)
        going = visit_geometry(OGR_G_GetGeometryRef(geometry, i), visitor);
    return going;
}

// GDAL is told not to match holes to rings, so where a format leaves that to it, each ring comes as a
// polygon.
static bool visit_feature(const ShapeSource *source, OGRFeatureH feature, const ShapeVisitor *visitor) {
    OGRGeometryH geometry = OGR_F_GetGeometryRef(feature);
    if (source->has_loose_rings && geometry &&
        wkbFlatten(OGR_G_GetGeometryType(geometry)) == wkbMultiPolygon && !OGR_G_IsEmpty(geometry))
        return visit_shape(geometry, GEOMETRY_POLYGON, visitor);
    return visit_geometry(geometry, visitor);
}

// Room for the properties of a feature.
typedef struct {
    ShapeProperty list[SHAPE_MAX_PROPERTIES];
    char texts[SHAPE_MAX_PROPERTIES][SPELLING_SIZE]; // of those that are not stored as text
} PropertyRoom;

// GDAL keeps such a text only until the next. It writes a date with slashes, which ISO 8601 does not.
static const char *spell_field(OGRFeatureH feature, int index, char text[SPELLING_SIZE]) {
    snprintf(text, SPELLING_SIZE, "%s", OGR_F_GetFieldAsString(feature, index));
    for (char *at = text; (at = strpbrk(at, "/ ")); at++)
        *at = *at == '/' ? '-' : 'T';
    return text;
}

// A date has no number, and an id may have more digits than one, so both get a text.
static ShapeProperties read_properties(OGRFeatureH feature, PropertyRoom *room) {
    size_t count = 0;
    for (int i = 0; i < MIN(OGR_F_GetFieldCount(feature), SHAPE_MAX_PROPERTIES); i++) {
        if (!OGR_F_IsFieldSetAndNotNull(feature, i))
            continue;
        OGRFieldDefnH field = OGR_F_GetFieldDefnRef(feature, i);
        OGRFieldType type = OGR_Fld_GetType(field);
        const char *name = OGR_Fld_GetNameRef(field);
        bool is_number = type == OFTInteger || type == OFTInteger64 || type == OFTReal;
        double number = is_number ? OGR_F_GetFieldAsDouble(feature, i) : NAN;
        bool is_spelled = type == OFTDate || type == OFTTime || type == OFTDateTime ||
                          (type == OFTInteger64 && fabs(number) >= 0x1p53);
        if (type == OFTString)
            room->list[count++] = shape_text_property(name, OGR_F_GetFieldAsString(feature, i));
        else if (is_spelled || isfinite(number))
            room->list[count++] =
                (ShapeProperty){name, is_spelled ? spell_field(feature, i, room->texts[i]) : NULL, number};
    }
    return (ShapeProperties){room->list, count};
}

// A feature whose shape is damaged comes without one, and only the error tells.
static OGRFeatureH next_feature(ShapeSource *source) {
    gdal_begin();
    CPLErrorReset();
    if (shape_format_is_osm(source->format))
        return osm_next_feature(source);
    OGRFeatureH feature = OGR_L_GetNextFeature(source->layer);
    if (gdal_has_failed())
        source_fail(source);
    return feature;
}

void shapes_visit(ShapeFile *file, const ShapeVisitor *visitor) {
    ShapeSource *source = file->source;
    PropertyRoom *room = CONTEXT_NEW_HOST(source->context, PropertyRoom, 1);
    if (source->has_read)
        GDALDatasetResetReading(source->dataset);
    if (source->has_read && !shape_format_is_osm(source->format))
        OGR_L_ResetReading(source->layer);
    source->has_read = true;
    source->steps_left = source->most_steps;
    for (bool going = room != NULL; going;) {
        OGRFeatureH feature = next_feature(source);
        going = feature && context_ok(source->context);
        if (going && (!visitor->begin_feature ||
                      visitor->begin_feature(visitor->state, read_properties(feature, room))))
            going = visit_feature(source, feature, visitor);
        OGR_F_Destroy(feature);
    }
    context_free(source->context, room);
}

bool shapes_stated_bounds(ShapeFile *file, double bounds[4]) {
    OGREnvelope box;
    if (!shape_format_is_osm(file->format))
        return false;
    file->source->has_read = true;
    if (OGR_L_GetExtent(file->source->layer, &box, false) != OGRERR_NONE)
        return false;
    memcpy(bounds, (double[]){box.MinX, box.MinY, box.MaxX, box.MaxY}, 4 * sizeof *bounds);
    return true;
}

// One shape may be all of a file, and GDAL then holds it in two forms.
ShapeSurvey shapes_survey(const uint8_t *bytes, size_t size) {
    ShapeFormat format = shape_format_of(bytes, size);
    if (shape_format_is_osm(format))
        return osm_survey(format, size);
    ShapeSurvey survey =
        format == SHAPES_ZIP ? shapefile_survey(bytes, size) : (ShapeSurvey){size / POSITION_SIZE, 2 * size};
    survey.memory += DRIVER_MEMORY;
    return survey;
}
