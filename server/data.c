#include "server/data.h"

#include "server/clock.h"
#include "server/job_document.h"
#include "server/log.h"
#include "server/machine.h"

#include <limits.h>
#include <math.h>

#define S3_SCHEME "s3://"
#define NO_STORAGE_LIMIT ((int64_t)1 << 60)
// If no look at the store has succeeded for this long, it may have been out.
#define OUTAGE_SECONDS 2.5

static bool starts_with(const char *text, const char *start) {
    return text && strncmp(text, start, strlen(start)) == 0;
}

bool data_check_settings(const Settings *settings) {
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

static bool open_store(Service *service) {
    const Settings *settings = service->settings;
    Database *database = settings->database ? postgres_open(settings->database) : sqlite_open(settings->data);
    service->store = database ? store_open(database, (int64_t)(settings->retention * MICROSECONDS)) : NULL;
    if (!service->store)
        return false;
    access_set_secret(service->access, store_secret(service->store));
    char store_id[STORE_ID_SIZE];
    store_public_id(service->store, store_id);
    service->changes = settings->database
                           ? changes_by_postgres(settings->database, store_id, service_on_change, service)
                           : changes_in_process(service_on_change, service);
    return true;
}

static bool open_blobs(Service *service) {
    const Settings *settings = service->settings;
    char path[PATH_MAX];
    if (starts_with(settings->blobs, S3_SCHEME)) {
        service->blobs =
            blobs_in_s3(settings->blobs + strlen(S3_SCHEME), data_path(settings, "scratch", path));
        return service->blobs != NULL;
    }
    if (settings->database && !settings->blobs)
        log_message("warn", "start", "without --blobs, no other server can read this one's results");
    const char *folder = settings->blobs ? settings->blobs : data_path(settings, "blobs", path);
    service->blobs = blobs_in_folder(folder);
    if (!service->blobs)
        log_message("error", "start", "cannot use %s: %m", folder);
    return service->blobs != NULL;
}

// By default 80% of the disk that is free or already ours.
static int64_t storage_limit_of(const Service *service) {
    const Settings *settings = service->settings;
    if (settings->max_storage > 0)
        return settings->max_storage;
    if (starts_with(settings->blobs, S3_SCHEME))
        return NO_STORAGE_LIMIT;
    int64_t used, owned;
    store_usage(service->store, "", &used, &owned);
    return (machine_free_disk(settings->blobs ? settings->blobs : settings->data) + used) / 5 * 4;
}

bool data_open(Service *service) {
    if (!open_store(service) || !open_blobs(service))
        return false;
    char path[PATH_MAX];
    service->cache = cache_create(data_path(service->settings, "cache", path));
    if (service->cache)
        service->storage = storage_create(&(StorageSetup){
            service->store, service->blobs, service->cache, data_path(service->settings, "scratch", path),
            storage_limit_of(service), access_key_count(service->access) > 1});
    if (!service->storage)
        log_message("error", "start", "cannot use %s: %m", path);
    return service->storage != NULL;
}

bool data_recover_jobs(Service *service, int64_t time, bool crashed) {
    Problem problem = {0};
    problem_set(&problem, 500, "crashed",
                "the server ended abruptly %d times while running this job, so it will not be tried again",
                MAX_CRASHES);
    char *outcome = crashed ? job_plain_outcome(&(Job){0}, NULL, &problem) : NULL;
    NameBatch requeued, failed;
    StoreStatus status = store_recover_jobs(service->store, time, outcome, &requeued, &failed);
    if (status == STORE_DISK_FULL)
        status = store_recover_jobs(service->store, time, outcome, &requeued, &failed);
    free(outcome);
    if (status != STORE_OK)
        return false;
    if (requeued.count > 0)
        log_event("warn", "requeued", json_pack("{si}", "jobs", requeued.count));
    for (int i = 0; i < requeued.count; i++)
        changes_announce(service->changes, CHANGE_QUEUED, requeued.names[i]);
    for (int i = 0; i < failed.count; i++) {
        Job job;
        if (store_get_job(service->store, failed.names[i], &job) == STORE_OK)
            service_job_ended(service, &job, NULL, NAN, &problem);
        job_clear(&job);
    }
    return true;
}

// No worker could renew while the store was out, so after an outage each is given a whole lease to do so.
void data_watch_leases(Service *service) {
    int64_t lapsed;
    if (store_count_lapsed_jobs(service->store, clock_now(), &lapsed) != STORE_OK) {
        service->store_seen_at = 0;
        return;
    }
    double now = clock_steady();
    if (now > service->store_seen_at + OUTAGE_SECONDS)
        service->store_up_since = now;
    service->store_seen_at = now;
    if (lapsed > 0 && now > service->store_up_since + service->settings->lease)
        data_recover_jobs(service, clock_now(), true);
}
