#include "server/worker.h"

#include "api/allocate.h"
#include "server/clock.h"
#include "server/log.h"
#include "server/task.h"

#define LEASE_SECONDS 30
#define IDLE_CHECK_SECONDS 1
// Saving is mostly waiting for the disk, which syncs several files in the time of one.
#define SAVERS 8

struct Worker {
    Service *service;
    char id[ID_SIZE];
    pthread_t thread;
    bool started;
    Pool *loader, *savers;
    double renewed_at;
    atomic_bool stopping, done;

    pthread_mutex_t mutex; // guards the rest
    pthread_cond_t woken;
    bool has_news, draining;
    Task *current;
    Task *ahead; // the likely next job, loaded or loading; unclaimed, so still queued for all to see
    bool ahead_is_loaded, may_look_ahead, looking_ahead;
};

typedef struct {
    Worker *worker;
    Task *task;
} Saving;

Worker *worker_create(Service *service) {
    Worker *worker = allocate(sizeof *worker);
    worker->service = service;
    id_make(worker->id);
    pthread_mutex_init(&worker->mutex, NULL);
    pthread_cond_init(&worker->woken, NULL);
    worker->loader = pool_create("loader", 1);
    worker->savers = pool_create("saver", SAVERS);
    return worker;
}

void worker_destroy(Worker *worker) {
    if (!worker)
        return;
    pool_destroy(worker->loader);
    pool_destroy(worker->savers);
    free(worker);
}

static void look_ahead(void *argument) {
    Worker *worker = argument;
    Job job;
    bool found = store_peek_job(worker->service->store, &job) == STORE_OK && job.crashes == 0;
    pthread_mutex_lock(&worker->mutex);
    Task *task = found && worker->may_look_ahead ? task_create(worker->service, &job) : NULL;
    worker->ahead = task;
    pthread_mutex_unlock(&worker->mutex);
    job_clear(&job);

    bool loaded = task && task_load(task, MEMORY_IF_FREE);
    pthread_mutex_lock(&worker->mutex);
    worker->ahead_is_loaded = loaded;
    worker->looking_ahead = false;
    pthread_mutex_unlock(&worker->mutex);
}

// With the mutex held.
static void consider_looking_ahead(Worker *worker) {
    if (!worker->may_look_ahead || worker->looking_ahead || worker->ahead || worker->draining)
        return;
    worker->looking_ahead = true;
    pool_add(worker->loader, look_ahead, worker);
}

static void allow_looking_ahead(Worker *worker, bool allowed) {
    pthread_mutex_lock(&worker->mutex);
    worker->may_look_ahead = allowed;
    consider_looking_ahead(worker);
    pthread_mutex_unlock(&worker->mutex);
}

// The task loaded ahead, if it is for `job` and all went well. Any other is thrown away.
static Task *take_ahead(Worker *worker, const char *job) {
    pthread_mutex_lock(&worker->mutex);
    if (worker->ahead && strcmp(worker->ahead->job.id, job) != 0)
        task_cancel(worker->ahead);
    pthread_mutex_unlock(&worker->mutex);
    pool_wait(worker->loader, 0);

    pthread_mutex_lock(&worker->mutex);
    Task *task = worker->ahead;
    bool usable = task && worker->ahead_is_loaded && task_status(task) == STATUS_OK;
    worker->ahead = NULL;
    pthread_mutex_unlock(&worker->mutex);
    if (usable)
        return task;
    task_free(task);
    return NULL;
}

static void set_current(Worker *worker, Task *task) {
    pthread_mutex_lock(&worker->mutex);
    worker->current = task;
    if (task && worker->stopping)
        task_cancel(task);
    pthread_mutex_unlock(&worker->mutex);
}

// A cancel between the claim and set_current found no task to stop, but has left its mark in the store.
static void cancel_unless_ours(Worker *worker, Task *task) {
    Job job;
    StoreStatus status = store_get_job(worker->service->store, task->job.id, &job);
    if (status == STORE_NOT_FOUND || (status == STORE_OK && job.status != JOB_RUNNING))
        task_cancel(task);
    job_clear(&job);
}

static void compute(Worker *worker, Task *task, bool is_loaded) {
    if (is_loaded || task_load(task, MEMORY_ESTIMATE)) {
        // On the CPU, loading the next job would only take cores from this one.
        allow_looking_ahead(worker, task->run.computing.backend->is_gpu && task->job.crashes == 0);
        task_compute(task);
        allow_looking_ahead(worker, false);
    }
    if (task_status(task) == STATUS_OUT_OF_MEMORY && task->reserved < budget_total(worker->service->budget)) {
        take_ahead(worker, "");
        if (task_load(task, MEMORY_ALL))
            task_compute(task);
    }
}

static void save(void *argument) {
    Saving *saving = argument;
    task_save(saving->task, &saving->worker->stopping);
    task_free(saving->task);
    free(saving);
}

// The job is left running in the store, so that the next start counts this exit against it.
static void lose_device(Worker *worker, const Task *task) {
    log_event("error", "device_lost",
              json_pack("{ss ss}", "job", task->job.id, "detail", run_failure(&task->run)->message));
    worker->service->device_lost = true;
    worker_drain(worker);
}

static void work_on(Worker *worker, Job *job) {
    changes_announce(worker->service->changes, CHANGE_STARTED, job->id);
    Task *task = take_ahead(worker, job->id);
    bool is_loaded = task != NULL;
    if (is_loaded) {
        job_clear(&task->job);
        task->job = *job;
    } else {
        task = task_create(worker->service, job);
    }
    // A job that has seen a crash runs alone, so that if it is the cause it takes no other with it.
    bool alone = task->job.crashes > 0;
    set_current(worker, task);
    cancel_unless_ours(worker, task);
    compute(worker, task, is_loaded);
    set_current(worker, NULL);

    Status status = task_status(task);
    if (status == STATUS_DEVICE_LOST)
        lose_device(worker, task);
    if (status == STATUS_DEVICE_LOST || status == STATUS_CANCELED) {
        task_free(task);
        return;
    }
    Saving *saving = allocate(sizeof *saving);
    *saving = (Saving){worker, task};
    pool_add(worker->savers, save, saving);
    pool_wait(worker->savers, alone ? 0 : SAVERS - 1);
}

// False once the worker is draining.
static bool await_work(Worker *worker, bool idle) {
    pthread_mutex_lock(&worker->mutex);
    if (idle && !worker->has_news && !worker->draining)
        clock_wait(&worker->woken, &worker->mutex, IDLE_CHECK_SECONDS);
    worker->has_news = false;
    bool goes_on = !worker->draining;
    pthread_mutex_unlock(&worker->mutex);
    return goes_on;
}

static void *work(void *argument) {
    Worker *worker = argument;
    pthread_setname_np(pthread_self(), "worker");
    for (bool idle = false; await_work(worker, idle);) {
        Job job;
        idle = store_claim_job(worker->service->store, worker->id, (int64_t)LEASE_SECONDS * MICROSECONDS,
                               &job) != STORE_OK;
        if (idle)
            take_ahead(worker, "");
        else
            work_on(worker, &job);
    }
    take_ahead(worker, "");
    pool_wait(worker->savers, 0);
    worker->done = true;
    return NULL;
}

bool worker_start(Worker *worker) {
    worker->started = pthread_create(&worker->thread, NULL, work, worker) == 0;
    return worker->started;
}

void worker_wake(Worker *worker) {
    pthread_mutex_lock(&worker->mutex);
    worker->has_news = true;
    consider_looking_ahead(worker);
    pthread_cond_signal(&worker->woken);
    pthread_mutex_unlock(&worker->mutex);
}

// With the mutex held. A NULL `job` matches any.
static void cancel_matching(Worker *worker, const char *job) {
    Task *tasks[] = {worker->current, worker->ahead};
    for (int i = 0; i < 2; i++)
        if (tasks[i] && (!job || strcmp(tasks[i]->job.id, job) == 0))
            task_cancel(tasks[i]);
}

void worker_drop(Worker *worker, const char *job) {
    pthread_mutex_lock(&worker->mutex);
    cancel_matching(worker, job);
    pthread_mutex_unlock(&worker->mutex);
}

void worker_renew_leases(Worker *worker) {
    double now = clock_steady();
    if (now > worker->renewed_at + LEASE_SECONDS / 3.0 &&
        store_renew_leases(worker->service->store, worker->id, (int64_t)LEASE_SECONDS * MICROSECONDS) ==
            STORE_OK)
        worker->renewed_at = now;
}

void worker_drain(Worker *worker) {
    pthread_mutex_lock(&worker->mutex);
    worker->draining = true;
    pthread_cond_signal(&worker->woken);
    pthread_mutex_unlock(&worker->mutex);
}

bool worker_is_done(Worker *worker) {
    return worker->done;
}

void worker_stop(Worker *worker) {
    worker_drain(worker);
    pthread_mutex_lock(&worker->mutex);
    worker->stopping = true;
    cancel_matching(worker, NULL);
    pthread_mutex_unlock(&worker->mutex);
    if (worker->started)
        pthread_join(worker->thread, NULL);
    int64_t released = 0;
    if (!worker->service->device_lost &&
        store_release_jobs(worker->service->store, worker->id, &released) == STORE_OK && released > 0)
        log_event("info", "requeued", json_pack("{sI}", "jobs", (json_int_t)released));
}
