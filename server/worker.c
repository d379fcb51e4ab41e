#include "server/worker.h"

#include "api/allocate.h"
#include "server/clock.h"
#include "server/log.h"
#include "server/task.h"

#define IDLE_CHECK_SECONDS 1
// Saving is mostly waiting for the disk, which syncs several files in the time of one.
#define SAVERS 8

struct Worker {
    Service *service;
    char id[ID_SIZE];
    pthread_t thread, keeper;
    bool started, has_keeper;
    Pool *loader, *savers;

    atomic_bool stopping, done;

    pthread_mutex_t mutex; // guards the rest
    pthread_cond_t woken, finished;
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
    pthread_cond_init(&worker->finished, NULL);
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

// Stops the job in hand if the store shows that it was canceled, or given to another worker.
static void drop_unless_ours(Worker *worker) {
    char id[ID_SIZE] = "";
    pthread_mutex_lock(&worker->mutex);
    int64_t attempt = worker->current ? worker->current->job.attempt : 0;
    if (worker->current)
        memcpy(id, worker->current->job.id, ID_SIZE);
    pthread_mutex_unlock(&worker->mutex);
    if (!id[0])
        return;
    Job job;
    StoreStatus status = store_get_job(worker->service->store, id, &job);
    bool is_lost = status == STORE_NOT_FOUND ||
                   (status == STORE_OK && (job.status != JOB_RUNNING || job.attempt != attempt));
    job_clear(&job);
    pthread_mutex_lock(&worker->mutex);
    Task *current = worker->current;
    if (is_lost && current && strcmp(current->job.id, id) == 0 && current->job.attempt == attempt)
        task_cancel(current);
    pthread_mutex_unlock(&worker->mutex);
}

static void compute(Worker *worker, Task *task, bool is_loaded) {
    if (is_loaded || task_load(task, MEMORY_ESTIMATE)) {
        // On the CPU, loading the next job would only take cores from this one. In a cluster another worker
        // would mostly get it.
        allow_looking_ahead(worker, task->run.computing.backend->is_gpu && task->job.crashes == 0 &&
                                        !worker->service->is_in_cluster);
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
    drop_unless_ours(worker); // a cancel since the claim found no task to stop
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

static int64_t lease_of(const Worker *worker) {
    return (int64_t)(worker->service->settings->lease * MICROSECONDS);
}

static StoreStatus release_jobs(Worker *worker) {
    int64_t released = 0;
    StoreStatus status = store_release_jobs(worker->service->store, worker->id, &released);
    if (status == STORE_OK && released > 0)
        log_event("info", "requeued", json_pack("{sI}", "jobs", (json_int_t)released));
    return status;
}

// A claim whose answer was lost may have gone through, and its lease would be renewed for ever. So after
// any failure the worker lets go of all that it holds, once it has saved what it knows of.
static StoreStatus claim(Worker *worker, StoreStatus last, Job *job) {
    const Service *service = worker->service;
    if (store_has_failed(last)) {
        pool_wait(worker->savers, 0);
        if (release_jobs(worker) != STORE_OK)
            return STORE_UNAVAILABLE;
    }
    // On a lone server nobody else will come for a GPU job, so it is taken, and fails.
    bool takes_gpu_jobs = service->hardware.gpu || !service->is_in_cluster;
    return store_claim_job(service->store, worker->id, lease_of(worker), takes_gpu_jobs, job);
}

static void *work(void *argument) {
    Worker *worker = argument;
    pthread_setname_np(pthread_self(), "worker");
    for (StoreStatus status = STORE_OK; await_work(worker, status != STORE_OK);) {
        Job job;
        status = claim(worker, status, &job);
        if (status == STORE_OK)
            work_on(worker, &job);
        else
            take_ahead(worker, "");
    }
    take_ahead(worker, "");
    pool_wait(worker->savers, 0);
    pthread_mutex_lock(&worker->mutex);
    worker->done = true;
    pthread_cond_signal(&worker->finished);
    pthread_mutex_unlock(&worker->mutex);
    return NULL;
}

// Leases have a thread of their own, which nothing but the store can hold up.
static void *keep_leases(void *argument) {
    Worker *worker = argument;
    pthread_setname_np(pthread_self(), "leases");
    double renewed_at = clock_steady();
    while (!worker->done) {
        double now = clock_steady();
        if (now >= renewed_at + worker->service->settings->lease / 3 &&
            store_renew_leases(worker->service->store, worker->id, lease_of(worker)) == STORE_OK)
            renewed_at = now;
        drop_unless_ours(worker); // in case the news of a cancel was lost
        pthread_mutex_lock(&worker->mutex);
        if (!worker->done)
            clock_wait(&worker->finished, &worker->mutex, IDLE_CHECK_SECONDS / 2.0);
        pthread_mutex_unlock(&worker->mutex);
    }
    return NULL;
}

bool worker_start(Worker *worker) {
    worker->started = pthread_create(&worker->thread, NULL, work, worker) == 0;
    if (worker->started && worker->service->is_in_cluster)
        return worker->has_keeper = pthread_create(&worker->keeper, NULL, keep_leases, worker) == 0;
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
    if (worker->has_keeper)
        pthread_join(worker->keeper, NULL);
    if (worker->started && !worker->service->device_lost)
        release_jobs(worker);
}
