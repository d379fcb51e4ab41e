#include "api/projection.h"

#include "api/allocate.h"

#include <ctype.h>
#include <geo_normalize.h>
#include <geo_simpletags.h>
#include <geo_tiffp.h>
#include <geotiff.h>
#include <geovalues.h>
#include <math.h>
#include <proj.h>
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

// Closes the projection if the definition cannot be used.
static Projection *define(Projection *projection, const char *definition) {
    PJ *operation =
        definition[0] ? proj_create_crs_to_crs(projection->context, definition, "OGC:CRS84", NULL) : NULL;
    projection->operation =
        operation ? proj_normalize_for_visualization(projection->context, operation) : NULL;
    proj_destroy(operation);
    if (projection->operation)
        return projection;
    projection_close(projection);
    return NULL;
}

// Only a code is taken from the name: PROJ would open the files that a full definition names.
Projection *projection_named(const char *name) {
    const char *code = strrchr(name, strchr(name, '/') ? '/' : ':');
    char definition[32] = "";
    if (code && strcmp(code + 1, "CRS84") == 0)
        snprintf(definition, sizeof definition, "OGC:CRS84");
    else if (code && strcasestr(name, "EPSG") && isdigit((unsigned char)code[1]))
        snprintf(definition, sizeof definition, "EPSG:%ld", strtol(code + 1, NULL, 10));
    return define(projection_new(), definition);
}

// An EPSG code where the file gives one, since that keeps the datum; else what its parameters add up to.
static void describe_keys(GTIF *keys, char *definition, size_t room) {
    GTIFDefn *parts = GTIFAllocDefn();
    if (parts && GTIFGetDefn(keys, parts)) {
        bool is_projected = parts->Model == ModelTypeProjected;
        unsigned code = (unsigned short)(is_projected ? parts->PCS : parts->GCS);
        char *text = NULL;
        if (!is_projected && parts->Model != ModelTypeGeographic)
            definition[0] = '\0';
        else if (code > 0 && code != KvUserDefined)
            snprintf(definition, room, "EPSG:%u", code);
        else if ((text = GTIFGetProj4Defn(parts)) && strstr(text, "+proj="))
            snprintf(definition, room, "%s +type=crs", text);
        if (text)
            GTIFFreeMemory(text);
    }
    GTIFFreeDefn(parts);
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
    char definition[1024] = "";
    if (keys) {
        GTIFAttachPROJContext(keys, projection->context);
        describe_keys(keys, definition, sizeof definition);
        GTIFFree(keys);
    }
    ST_Destroy(tags);
    return define(projection, definition);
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
