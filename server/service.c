#include "server/service.h"

#include "api/json.h"
#include "server/clock.h"
#include "server/http.h"
#include "server/log.h"
#include "server/metrics.h"
#include "server/worker.h"
#include "server/writers.h"

#include <errno.h>
#include <math.h>

static Change *find_progress(Service *service, const char *job) {
    for (int i = 0; i < PROGRESS_SLOTS; i++)
        if (strcmp(service->progress[i].job, job) == 0)
            return &service->progress[i];
    return NULL;
}

static void note_progress(Service *service, const Change *change) {
    pthread_mutex_lock(&service->progress_mutex);
    Change *slot = find_progress(service, change->job);
    if (!slot) {
        slot = &service->progress[service->next_progress_slot];
        service->next_progress_slot = (service->next_progress_slot + 1) % PROGRESS_SLOTS;
    }
    *slot = *change;
    pthread_mutex_unlock(&service->progress_mutex);
}

bool service_progress(Service *service, const Job *job, Progress *progress) {
    if (job->status != JOB_RUNNING)
        return false;
    pthread_mutex_lock(&service->progress_mutex);
    const Change *slot = find_progress(service, job->id);
    if (slot)
        *progress = slot->progress;
    pthread_mutex_unlock(&service->progress_mutex);
    return slot != NULL;
}

void service_on_change(void *user, const Change *change) {
    Service *service = user;
    bool is_final = change->kind == CHANGE_ENDED || change->kind == CHANGE_DELETED;
    if (change->kind == CHANGE_PROGRESS)
        note_progress(service, change);
    else
        service->queue_moves++;
    if (change->kind == CHANGE_QUEUED)
        worker_wake(service->worker);
    if (is_final)
        worker_drop(service->worker, change->job);
    if (change->kind == CHANGE_DELETED)
        writers_forget_job(service->writers, change->job);
    http_notify(service->http, change->job, is_final);
}

void service_job_ended(Service *service, const Job *job, const Run *run, double store_ms,
                       const Problem *problem) {
    const char *status = job_status_names[job->status];
    json_t *fields =
        json_pack("{ss ss ss ss? ss? sI}", "job", job->id, "type", job->type, "status", status, "label",
                  job->label, "device", run ? backend_device_name(run->computing.backend) : NULL, "attempt",
                  (json_int_t)job->attempt);
    const struct {
        const char *stage, *key;
        double ms;
    } times[] = {
        {"queue", "queue_ms", job->started_at ? (double)(job->started_at - job->created_at) / 1000 : NAN},
        {"load", "load_ms", run ? run->load_ms : NAN},
        {"compute", "compute_ms", run ? run->compute_ms : NAN},
        {"store", "store_ms", store_ms},
    };
    for (size_t i = 0; i < sizeof times / sizeof times[0]; i++) {
        if (isnan(times[i].ms))
            continue;
        json_object_set_new(fields, times[i].key, json_real(round(times[i].ms * 1000) / 1000));
        metrics_add(METRIC_JOB_SECONDS, times[i].ms / 1000, "type=\"%s\",stage=\"%s\"", job->type,
                    times[i].stage);
    }
    if (problem) {
        json_object_set_new(fields, "code", json_string(problem->code));
        json_object_set_new(fields, "detail", json_lossy_string(problem->detail));
    }
    metrics_add(METRIC_JOBS, 1, "type=\"%s\",status=\"%s\"", job->type, status);
    log_event(problem ? "warn" : "info", "job", fields);
    changes_announce(service->changes, CHANGE_ENDED, job->id);
}

void service_clean(Service *service) {
    NameBatch expired;
    while (store_expire_jobs(service->store, &expired) == STORE_OK && expired.count > 0)
        for (int i = 0; i < expired.count; i++)
            changes_announce(service->changes, CHANGE_DELETED, expired.names[i]);
    while (store_expire_files(service->store, &expired) == STORE_OK && expired.count > 0)
        continue;
    storage_sweep(service->storage, clock_now());
}

int service_open_blob(Service *service, const char *key, Problem *problem) {
    int file = service->blobs->open(service->blobs, key);
    if (file < 0 && errno == ENOENT)
        problem_set(problem, 404, "not_found", "the stored data has been removed");
    else if (file < 0)
        problem_set(problem, 503, "store_unavailable", "the stored data cannot be opened: %m");
    return file;
}

int service_open_held(Service *service, const char *holder, const char *name, Problem *problem) {
    char key[BLOB_KEY_SIZE];
    StoreStatus status = store_held_blob(service->store, holder, name, key);
    if (status == STORE_OK)
        return service_open_blob(service, key, problem);
    if (status == STORE_NOT_FOUND)
        problem_set(problem, 404, "not_found", "the stored data has been removed");
    else
        store_problem(problem, status);
    return -1;
}

static int open_held(InputSource *base, ReferenceKind kind, const char *name, char why[INPUT_WHY_SIZE]) {
    HeldSource *source = (HeldSource *)base;
    Problem problem = {0};
    int file = service_open_held(source->service, source->job, name, &problem);
    if (file < 0) {
        snprintf(why, INPUT_WHY_SIZE, "cannot be read: %.300s", problem.detail);
        source->unavailable |= problem.status != 404;
    }
    return file;
}

HeldSource held_source(Service *service, const char *job) {
    return (HeldSource){.base = {open_held}, .service = service, .job = job};
}
