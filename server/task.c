#include "server/task.h"

#include "api/allocate.h"
#include "kernels/math.h"
#include "server/clock.h"

#include <math.h>

#define PROGRESS_INTERVAL_MS 50
#define RETRY_SECONDS 0.2

Task *task_create(Service *service, Job *job) {
    Task *task = allocate(sizeof *task);
    task->service = service;
    task->job = *job;
    *job = (Job){0};
    pthread_mutex_init(&task->mutex, NULL);
    return task;
}

static void release(Task *task) {
    pthread_mutex_lock(&task->mutex);
    bool had_run = task->has_run;
    task->has_run = false;
    pthread_mutex_unlock(&task->mutex);
    if (had_run)
        run_close(&task->run);
    request_free(&task->request);
    problem_clear(&task->problem);
    budget_give(task->service->budget, task->reserved);
    task->reserved = 0;
}

void task_free(Task *task) {
    if (!task)
        return;
    release(task);
    job_clear(&task->job);
    free(task);
}

void task_cancel(Task *task) {
    pthread_mutex_lock(&task->mutex);
    task->waiting.cancel = true;
    if (task->has_run)
        run_cancel(&task->run);
    pthread_mutex_unlock(&task->mutex);
}

Status task_status(const Task *task) {
    const Context *failure = task->has_run ? run_failure(&task->run) : NULL;
    if (failure && failure->status == STATUS_DEVICE_LOST)
        return STATUS_DEVICE_LOST;
    if (task->waiting.cancel || task->waiting.status != STATUS_OK)
        return STATUS_CANCELED;
    return failure ? failure->status : task->problem.status ? STATUS_INVALID : STATUS_OK;
}

static void announce_progress(void *listener, const char *stage, double fraction) {
    Task *task = listener;
    bool is_new_stage = strcmp(stage, task->progress.stage) != 0;
    if (is_new_stage)
        snprintf(task->progress.stage, sizeof task->progress.stage, "%s", stage);
    task->progress.fraction = MAX(task->progress.fraction, fraction);
    double now = clock_ms();
    if (!is_new_stage && now < task->announced_ms + PROGRESS_INTERVAL_MS)
        return;
    task->announced_ms = now;
    Change change = {.kind = CHANGE_PROGRESS, .progress = task->progress};
    memcpy(change.job, task->job.id, sizeof change.job);
    task->service->changes->announce(task->service->changes, &change);
}

static bool restore_request(Task *task, MemoryPolicy policy) {
    for (;;) {
        HeldSource source = held_source(task->service, task->job.id);
        if (request_restore(&task->request, task->job.type, task->job.params, &source.base, &task->problem))
            return true;
        if (!source.unavailable || policy == MEMORY_IF_FREE || !context_ok(&task->waiting))
            return false;
        release(task);
        clock_sleep(RETRY_SECONDS);
    }
}

static bool reserve(Task *task, size_t estimate, MemoryPolicy policy) {
    Budget *budget = task->service->budget;
    size_t bytes = policy == MEMORY_ALL ? budget_total(budget) : estimate;
    if (!budget_try(budget, bytes)) {
        if (policy == MEMORY_IF_FREE)
            return false;
        announce_progress(task, "waiting for memory", 0);
        if (!budget_take(budget, bytes, &task->waiting))
            return false;
    }
    task->reserved = bytes;
    return true;
}

static double deadline_after(const Task *task, double spent_ms) {
    return clock_ms() + 1000 * task->service->settings->job_timeout - spent_ms;
}

bool task_load(Task *task, MemoryPolicy policy) {
    const Hardware *hardware = &task->service->hardware;
    release(task);
    if (!restore_request(task, policy))
        return false;
    task->request.device = device_named(task->job.device);
    Placement placement;
    if (!request_place(&task->request, hardware, &placement, &task->problem))
        return false;
    snprintf(task->progress.device, sizeof task->progress.device, "%s",
             backend_device_name(placement.backend));
    if (!reserve(task, placement.memory, policy))
        return false;

    pthread_mutex_lock(&task->mutex);
    run_open(&task->run, &task->request, placement.backend, hardware->threads, task->reserved);
    task->has_run = true;
    if (task->waiting.cancel)
        run_cancel(&task->run);
    pthread_mutex_unlock(&task->mutex);
    task->run.loading.deadline_ms = deadline_after(task, 0);
    if (task->job.status == JOB_RUNNING)
        announce_progress(task, "loading", 0);
    return run_load(&task->run);
}

bool task_compute(Task *task) {
    Context *context = &task->run.computing;
    context->deadline_ms = deadline_after(task, task->run.load_ms);
    context->on_progress = announce_progress;
    context->listener = task;
    return run_compute(&task->run);
}

static bool write_blob(Task *task, const char *key) {
    Spool *spool = spool_open(task->service->storage, task->job.owner, &task->problem);
    if (!spool)
        return false;
    Context context = {0};
    Sink sink;
    sink_open(&sink, &context, spool_drain, spool);
    safetensors_write(&sink, &task->run.result, &task->run.label);
    if (!sink_flush(&sink))
        task->problem = spool->problem;
    bool kept = sink_ok(&sink) && spool_keep(spool, key, &task->problem);
    spool_close(spool);
    return kept;
}

// True once the result is a blob or has failed for good, as the task's `problem` then says.
static bool store_result(Task *task, char key[BLOB_KEY_SIZE], const atomic_bool *give_up) {
    run_digest(&task->run);
    // The key is new at each try, so that no attempt can overwrite another's result.
    for (int try = 0; !*give_up; try++) {
        snprintf(key, BLOB_KEY_SIZE, "%s-%d-%d", task->job.id, (int)task->job.attempt, try % 1000000);
        problem_clear(&task->problem);
        if (write_blob(task, key) || task->problem.status != 503)
            return true;
        clock_sleep(RETRY_SECONDS);
    }
    return false;
}

void task_save(Task *task, const atomic_bool *give_up) {
    Job *job = &task->job;
    const Run *run = task->has_run ? &task->run : NULL;
    if (run && run_failure(run))
        problem_from_context(&task->problem, run_failure(run));
    char key[BLOB_KEY_SIZE];
    double began = clock_ms();
    if (!task->problem.status && !store_result(task, key, give_up))
        return;

    const Problem *problem = task->problem.status ? &task->problem : NULL;
    double store_ms = problem ? NAN : clock_ms() - began;
    job->status = problem ? JOB_FAILED : JOB_SUCCEEDED;
    job->outcome = outcome_text(&(Outcome){
        .fraction = problem ? task->progress.fraction : 1,
        .stage = task->progress.stage[0] ? task->progress.stage : NULL,
        .device = task->progress.device[0] ? task->progress.device : NULL,
        .queue_ms = (double)(job->started_at - job->created_at) / 1000,
        .store_ms = store_ms,
        .run = run,
        .problem = problem,
    });
    StoreStatus status;
    while (store_has_failed(status = store_finish_job(task->service->store, job, problem ? NULL : key)) &&
           !*give_up)
        clock_sleep(RETRY_SECONDS);
    if (status == STORE_OK)
        service_job_ended(task->service, job, run, store_ms, problem);
    else if (!problem)
        store_abandon_blob(task->service->store, key);
}
