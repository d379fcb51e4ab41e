#include "api/projection.h"

#include "api/text.h"

#include <ctype.h>
#include <geo_normalize.h>
#include <geo_simpletags.h>
#include <geo_tiffp.h>
#include <geotiff.h>
#include <geovalues.h>
#include <math.h>
#include <proj.h>
#include <proj_experimental.h>
#include <xtiffio.h>

struct Projection {
    PJ_CONTEXT *context;
    PJ *operation;
};

static void ignore_proj(void *state, int level, const char *message) {
}

static void ignore_geotiff(GTIF *keys, int level, const char *message, ...) {
}

static Projection *projection_new(void) {
    Projection *projection = allocate(sizeof *projection);
    projection->context = proj_context_create();
    if (!projection->context)
        out_of_memory();
    proj_log_func(projection->context, NULL, ignore_proj);
    proj_context_set_enable_network(projection->context, 0);
    return projection;
}

void projection_close(Projection *projection) {
    if (!projection)
        return;
    proj_destroy(projection->operation);
    proj_context_destroy(projection->context);
    free(projection);
}

// Takes over `system`, which may be NULL. Closes the projection if the system cannot be used.
static Projection *define(Projection *projection, PJ *system) {
    // Not OGC:CRS84, to which PROJ picks other datum shifts than GDAL does.
    PJ *degrees = proj_create(projection->context, "EPSG:4326");
    PJ *operation = system && degrees
                        ? proj_create_crs_to_crs_from_pj(projection->context, system, degrees, NULL, NULL)
                        : NULL;
    projection->operation =
        operation ? proj_normalize_for_visualization(projection->context, operation) : NULL;
    proj_destroy(operation);
    proj_destroy(degrees);
    proj_destroy(system);
    if (projection->operation)
        return projection;
    projection_close(projection);
    return NULL;
}

static PJ *system_with_code(PJ_CONTEXT *context, long code) {
    char name[32];
    snprintf(name, sizeof name, "%ld", code);
    return proj_create_from_database(context, "EPSG", name, PJ_CATEGORY_CRS, false, NULL);
}

// Only a code is taken from the name: PROJ would open the files that a full definition names.
Projection *projection_named(const char *name) {
    const char *code = strrchr(name, strchr(name, '/') ? '/' : ':');
    Projection *projection = projection_new();
    PJ *system = NULL;
    if (code && strcmp(code + 1, "CRS84") == 0)
        system = proj_create(projection->context, "OGC:CRS84");
    else if (code && strcasestr(name, "EPSG") && isdigit((unsigned char)code[1]))
        system = system_with_code(projection->context, strtol(code + 1, NULL, 10));
    return define(projection, system);
}

static bool is_code(short code) {
    return code > 0 && code != KvUserDefined;
}

// GDAL and ArcGIS write what the keys cannot say, such as Mollweide, as WKT among the citations.
// WKT with a PROJ definition inside it could name files, and is not taken.
static PJ *system_in_citation(PJ_CONTEXT *context, const char *citations) {
    static const char heading[] = "ESRI PE String = ";
    const char *start = strstr(citations, heading);
    if (!start)
        return NULL;
    char *wkt = copy_text(start + strlen(heading));
    wkt[strcspn(wkt, "|")] = '\0';
    bool is_plain = strncmp(wkt, "PROJCS[", 7) == 0 && !strchr(wkt, '=') && !strcasestr(wkt, "EXTENSION");
    PJ *system = is_plain ? proj_create_from_wkt(context, wkt, NULL, NULL, NULL) : NULL;
    free(wkt);
    return system;
}

// libgeotiff prints these in full into a small buffer, which a huge one would overrun.
static bool has_sane_numbers(const GTIFDefn *parts) {
    double sum = fabs(parts->SemiMajor) + fabs(parts->SemiMinor) + fabs(parts->UOMLengthInMeters);
    for (int i = 0; i < MAX_GTIF_PROJPARMS; i++)
        sum += fabs(parts->ProjParm[i]);
    return sum < 1e10;
}

// libgeotiff's definition rounds the scale factor and leaves out the datum, which can be worth 200 m.
static PJ *system_of_parameters(PJ_CONTEXT *context, GTIFDefn *parts) {
    char *text = has_sane_numbers(parts) ? GTIFGetProj4Defn(parts) : NULL;
    if (!text)
        return NULL;
    Text definition;
    Sink *sink = text_open(&definition);
    for (int i = 0; i < parts->nParms; i++) // of two values PROJ takes the first
        if (strstr(text, "+k=") && (parts->ProjParmId[i] == ProjScaleAtNatOriginGeoKey ||
                                    parts->ProjParmId[i] == ProjScaleAtCenterGeoKey))
            sink_printf(sink, "+k=%.17g ", parts->ProjParm[i]);
    sink_printf(sink, "%s +type=crs", text);
    GTIFFreeMemory(text);
    bool has_shift = !is_code(parts->GCS) && (parts->TOWGS84Count == 3 || parts->TOWGS84Count == 7);
    for (int i = 0; has_shift && i < parts->TOWGS84Count; i++)
        sink_printf(sink, "%s%.17g", i == 0 ? " +towgs84=" : ",", parts->TOWGS84[i]);
    text = text_close(&definition);
    PJ *system = strstr(text, "+proj=") ? proj_create(context, text) : NULL;
    free(text);

    PJ *base = system && is_code(parts->GCS) ? system_with_code(context, parts->GCS) : NULL;
    if (!base)
        return system;
    PJ *rebased = proj_crs_alter_geodetic_crs(context, system, base);
    proj_destroy(base);
    proj_destroy(system);
    return rebased;
}

// An EPSG code where the file gives one; else what its parameters add up to.
static PJ *system_of_keys(PJ_CONTEXT *context, GTIF *keys) {
    GTIFDefn *parts = GTIFAllocDefn();
    PJ *system = NULL;
    if (parts && GTIFGetDefn(keys, parts) &&
        (parts->Model == ModelTypeProjected || parts->Model == ModelTypeGeographic)) {
        short code = (short)(parts->Model == ModelTypeProjected ? parts->PCS : parts->GCS);
        system = is_code(code) ? system_with_code(context, code) : system_of_parameters(context, parts);
    }
    GTIFFreeDefn(parts);
    return system;
}

Projection *projection_of_image(const Georeference *georeference) {
    if (!georeference_is_on_earth(georeference))
        return NULL;
    Projection *projection = projection_new();
    ST_TIFF *tags = ST_Create();
    ST_SetKey(tags, TIFFTAG_GEOKEYDIRECTORY, (int)georeference->key_count, STT_SHORT,
              (void *)georeference->keys);
    if (georeference->number_count > 0)
        ST_SetKey(tags, TIFFTAG_GEODOUBLEPARAMS, (int)georeference->number_count, STT_DOUBLE,
                  (void *)georeference->numbers);
    if (georeference->text[0])
        ST_SetKey(tags, TIFFTAG_GEOASCIIPARAMS, 0, STT_ASCII, (void *)georeference->text);
    TIFFMethod methods;
    GTIFSetSimpleTagsMethods(&methods);
    GTIF *keys = GTIFNewWithMethodsEx(tags, &methods, ignore_geotiff, NULL);
    PJ *system = NULL;
    if (keys) {
        GTIFAttachPROJContext(keys, projection->context);
        system = system_of_keys(projection->context, keys);
        GTIFFree(keys);
    }
    ST_Destroy(tags);
    return define(projection, system ? system : system_in_citation(projection->context, georeference->text));
}

static bool transform(Projection *projection, PJ_DIRECTION direction, double point[2]) {
    PJ_COORD moved =
        proj_trans(projection->operation, direction, proj_coord(point[0], point[1], 0, HUGE_VAL));
    point[0] = moved.xy.x;
    point[1] = moved.xy.y;
    return isfinite(point[0]) && isfinite(point[1]);
}

bool projection_to_degrees(Projection *projection, double point[2]) {
    return transform(projection, PJ_FWD, point) && fabs(point[0]) <= 360 && fabs(point[1]) <= 90;
}

bool projection_from_degrees(Projection *projection, double point[2]) {
    return transform(projection, PJ_INV, point);
}
