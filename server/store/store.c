#include "server/store/store.h"

#include "server/store/data_folder.h"
#include "server/system/clock.h"
#include "server/system/log.h"

#include <string.h>

#define S3_SCHEME "s3://"
#define NO_STORAGE_LIMIT ((int64_t)1 << 60)

static bool starts_with(const char *text, const char *start) {
    return text && strncmp(text, start, strlen(start)) == 0;
}

bool store_check_settings(const Settings *settings) {
    const char *fault = NULL;
    if (settings->database && !starts_with(settings->database, "postgres://") &&
        !starts_with(settings->database, "postgresql://"))
        fault = "--database must be a URL that begins with postgres://";
    else if (settings->blobs && strstr(settings->blobs, "://") && !starts_with(settings->blobs, S3_SCHEME))
        fault = "--blobs must be s3://BUCKET/PREFIX or a folder";
    else if (strcmp(settings->role, "all") != 0 && (!settings->database || !settings->blobs))
        fault = "--role api and --role worker need the --database and the --blobs that they share";
    if (fault)
        fprintf(stderr, "sprawl: %s\n", fault);
    return !fault;
}

static const char *data_path(const Settings *settings, const char *name, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s/%s", settings->data, name);
    return path;
}

static bool cannot_use(const char *folder) {
    log_message("error", "start", "cannot use %s: %m", folder);
    return false;
}

static bool open_records(Store *store, const StoreSetup *setup) {
    const Settings *settings = setup->settings;
    Database *database = settings->database ? postgres_open(settings->database) : sqlite_open(settings->data);
    store->records = database ? records_open(database, (int64_t)(settings->retention * MICROSECONDS)) : NULL;
    if (!store->records)
        return false;
    char id[STORE_ID_SIZE];
    records_public_id(store->records, id);
    store->changes = settings->database
                         ? changes_by_postgres(settings->database, id, setup->listener, setup->user)
                         : changes_in_process(setup->listener, setup->user);
    return true;
}

static bool open_blobs(Store *store, const Settings *settings) {
    if (starts_with(settings->blobs, S3_SCHEME)) {
        store->blobs = blobs_in_s3(settings->blobs + strlen(S3_SCHEME), store->scratch_folder);
        return store->blobs != NULL;
    }
    if (settings->database && !settings->blobs)
        log_message("warn", "start", "without --blobs, no other server can read this one's results");
    char path[PATH_MAX];
    const char *folder = settings->blobs ? settings->blobs : data_path(settings, "blobs", path);
    store->blobs = blobs_in_folder(folder);
    return store->blobs || cannot_use(folder);
}

static bool open_local_folders(Store *store, const Settings *settings) {
    char path[PATH_MAX];
    store->cache = cache_create(data_path(settings, "cache", path));
    if (!store->cache)
        return cannot_use(path);
    data_path(settings, "scratch", store->scratch_folder);
    return folder_reset(store->scratch_folder) || cannot_use(store->scratch_folder);
}

bool store_open(Store *store, const StoreSetup *setup) {
    const Settings *settings = setup->settings;
    pthread_mutex_init(&store->sweep_mutex, NULL);
    pthread_mutex_init(&store->blob_health.mutex, NULL);
    if (!open_records(store, setup) || !open_local_folders(store, settings) || !open_blobs(store, settings))
        return false;
    bool is_boundless = settings->max_storage == 0 && starts_with(settings->blobs, S3_SCHEME);
    store->quota = quota_create(&(QuotaSetup){
        .records = store->records,
        .cache = store->cache,
        .scratch_folder = store->scratch_folder,
        .limit = is_boundless ? NO_STORAGE_LIMIT : settings->max_storage,
        .disk = settings->blobs ? settings->blobs : settings->data,
        .is_shared = setup->is_shared,
    });
    return true;
}

void store_close(Store *store) {
    quota_destroy(store->quota);
    cache_destroy(store->cache);
    if (store->changes)
        store->changes->close(store->changes);
    if (store->blobs)
        store->blobs->close(store->blobs);
    records_close(store->records);
}
