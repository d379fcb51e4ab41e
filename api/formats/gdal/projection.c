#include "api/formats/gdal/projection.h"

#include "api/formats/gdal/guard.h"
#include "api/io/allocate.h"
#include "kernels/math/math.h"

#include <cpl_conv.h>
#include <ctype.h>
#include <ogr_srs_api.h>

#define EPSG_WGS84 4326

struct Projection {
    OGRSpatialReferenceH own, degrees;
    OGRCoordinateTransformationH to_degrees;
    OGRCoordinateTransformationH from_degrees; // NULL until it is needed, since it takes milliseconds to make
};

static OGRSpatialReferenceH new_system(void) {
    gdal_begin();
    OGRSpatialReferenceH system = OSRNewSpatialReference(NULL);
    OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
    return system;
}

void projection_close(Projection *projection) {
    if (!projection)
        return;
    if (projection->to_degrees)
        OCTDestroyCoordinateTransformation(projection->to_degrees);
    if (projection->from_degrees)
        OCTDestroyCoordinateTransformation(projection->from_degrees);
    OSRRelease(projection->own);
    OSRRelease(projection->degrees);
    free(projection);
}

// Takes over `system`, which is empty if its definition could not be read.
static Projection *projection_of(OGRSpatialReferenceH system) {
    Projection *projection = allocate(sizeof *projection);
    *projection = (Projection){system, new_system()};
    if ((OSRIsProjected(system) || OSRIsGeographic(system)) &&
        OSRImportFromEPSG(projection->degrees, EPSG_WGS84) == OGRERR_NONE)
        projection->to_degrees = OCTNewCoordinateTransformation(system, projection->degrees);
    if (projection->to_degrees)
        return projection;
    projection_close(projection);
    return NULL;
}

static OGRSpatialReferenceH system_of_wkt(const char *wkt) {
    OGRSpatialReferenceH system = new_system();
    char *unread = (char *)wkt;
    OSRImportFromWkt(system, &unread);
    return system;
}

Projection *projection_of_wkt(const char *wkt) {
    return projection_of(system_of_wkt(wkt));
}

bool projection_same_system(const char *wkt, const char *other_wkt) {
    if (strcmp(wkt, other_wkt) == 0)
        return true;
    OGRSpatialReferenceH one = system_of_wkt(wkt), other = system_of_wkt(other_wkt);
    bool is_same = OSRIsSame(one, other);
    OSRRelease(one);
    OSRRelease(other);
    return is_same;
}

// Only a code is taken from the name, which may well be a URL.
Projection *projection_named(const char *name) {
    const char *code = strrchr(name, strchr(name, '/') ? '/' : ':');
    OGRSpatialReferenceH system = new_system();
    if (code && strcmp(code + 1, "CRS84") == 0)
        OSRImportFromEPSG(system, EPSG_WGS84);
    else if (code && strcasestr(name, "EPSG") && isdigit((unsigned char)code[1]))
        OSRImportFromEPSG(system, (int)MIN(strtol(code + 1, NULL, 10), INT32_MAX));
    return projection_of(system);
}

static bool transform(OGRCoordinateTransformationH transformation, double point[2]) {
    int has_moved = false;
    if (transformation)
        OCTTransformEx(transformation, 1, &point[0], &point[1], NULL, &has_moved);
    return has_moved && isfinite(point[0]) && isfinite(point[1]);
}

bool projection_to_degrees(Projection *projection, double point[2]) {
    return transform(projection->to_degrees, point) && fabs(point[0]) <= 540 && fabs(point[1]) <= 90;
}

bool projection_from_degrees(Projection *projection, double point[2]) {
    if (!projection->from_degrees)
        projection->from_degrees = OCTGetInverse(projection->to_degrees);
    return transform(projection->from_degrees, point);
}

double projection_full_turn(const Projection *projection) {
    if (!OSRIsGeographic(projection->own))
        return 0;
    return floor(360 * MATH_DEGREE / OSRGetAngularUnits(projection->own, NULL) + 0.5);
}

double projection_unit(const Projection *projection) {
    return OSRIsProjected(projection->own) ? OSRGetLinearUnits(projection->own, NULL) : 1;
}

void projection_describe(const Projection *projection, char wkt[GEOREFERENCE_MAX_SYSTEM]) {
    char *text = NULL;
    if (!OSRIsSame(projection->own, projection->degrees))
        OSRExportToWktEx(projection->own, &text, (const char *[]){"FORMAT=WKT2_2019", "MULTILINE=NO", NULL});
    snprintf(wkt, GEOREFERENCE_MAX_SYSTEM, "%s", text && strlen(text) < GEOREFERENCE_MAX_SYSTEM ? text : "");
    CPLFree(text);
}
