// Opens a GeoPackage. It is an SQLite database, so its views, triggers and virtual tables are programs, which
// could open files or never end. None of them is run.
#include "api/formats/gdal/shapes_source.h"

#include <pthread.h>
#include <sqlite3.h>

#define APPLICATION_ID_AT 68
#define STEPS_BETWEEN_CHECKS 10000
// Reading a plain table takes about a step for each value, and a value takes at least a byte. Only a computed
// column can need more.
#define STEPS_PER_BYTE 20
#define SPARE_STEPS 10000000
#define SPARE_LENGTH (1 << 20)

// GDAL does not show its connection until it has read from it. But SQLite calls a hook for every new one, and
// this tells the hook which of them is ours: the first. PROJ may open its own database after that.
static _Thread_local struct {
    ShapeSource *source;
    size_t size;
    sqlite3 *connection;
} opening;

static int check_progress(void *state) {
    ShapeSource *source = state;
    source->steps_left -= STEPS_BETWEEN_CHECKS;
    if (source->steps_left < 0)
        context_fail(
            source->context, STATUS_INVALID,
            "is a GeoPackage that computes far more than it stores; save a plain copy, as ogr2ogr does");
    return !context_ok(source->context);
}

static int restrict_connection(sqlite3 *connection, char **error, const void *routines) {
    static const char *kept_modules[] = {"rtree", NULL};
    if (!opening.source || opening.connection)
        return SQLITE_OK;
    opening.connection = connection;
    sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_limit(connection, SQLITE_LIMIT_LENGTH, (int)MIN(opening.size + SPARE_LENGTH, INT32_MAX));
    sqlite3_limit(connection, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_progress_handler(connection, STEPS_BETWEEN_CHECKS, check_progress, opening.source);
    return sqlite3_drop_modules(connection, kept_modules);
}

static void install_hook(void) {
    sqlite3_auto_extension((void (*)(void))restrict_connection);
}

static bool is_labelled(const ShapeQuery *query) {
    return query->size > APPLICATION_ID_AT + 2 && memcmp(query->bytes + APPLICATION_ID_AT, "GP", 2) == 0;
}

// Reading would fail anyway, but with a message that names no cause. Only a plain table has pages of its own.
static bool check_layer(ShapeSource *source, sqlite3 *connection) {
    sqlite3_stmt *query = NULL;
    sqlite3_prepare_v2(connection,
                       "SELECT 1 FROM sqlite_master WHERE name = ? COLLATE NOCASE AND rootpage > 0", -1,
                       &query, NULL);
    sqlite3_bind_text(query, 1, OGR_L_GetName(source->layer), -1, SQLITE_STATIC);
    bool is_plain = sqlite3_step(query) == SQLITE_ROW;
    sqlite3_finalize(query);
    if (is_plain)
        return true;
    return context_fail(source->context, STATUS_INVALID,
                        "is a GeoPackage whose layer is a view or a virtual table, which is not run; save it "
                        "as a plain table, as ogr2ogr does");
}

bool geopackage_open(ShapeSource *source, const ShapeQuery *query) {
    static const char *const options[] = {"IMMUTABLE=YES", "LIST_ALL_TABLES=NO",
                                          "PRELUDE_STATEMENTS=PRAGMA temp_store = MEMORY", NULL};
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_hook);
    const char *path = source_lend(source, gdal_new_path("gpkg"), query->bytes, query->size);
    source->most_steps = source->steps_left = STEPS_PER_BYTE * (int64_t)query->size + SPARE_STEPS;
    opening.source = source;
    opening.size = query->size;
    opening.connection = NULL;
    source->dataset = gdal_open(path, "GPKG", GDAL_OF_VECTOR, options);
    opening.source = NULL;
    if (!source->dataset && !is_labelled(query))
        return context_fail(source->context, STATUS_INVALID,
                            "is an SQLite database but no GeoPackage; convert it to one, as ogr2ogr does");
    if (!source->dataset && !gdal_has_failed())
        return context_fail(
            source->context, STATUS_INVALID,
            "is a GeoPackage with no layer of shapes; a raster in it must be converted to GeoTIFF");
    return source->dataset
               ? source_choose_layer(source, query->layer) && check_layer(source, opening.connection)
               : source_fail(source);
}
