#include "server/work/jobs/task.h"

#include "api/io/allocate.h"
#include "kernels/math/math.h"
#include "server/store/holdings.h"
#include "server/system/clock.h"
#include "server/system/log.h"
#include "server/work/jobs/offers.h"

#define ANNOUNCE_INTERVAL_MS 50
#define FIRST_PAUSE_SECONDS 0.25
#define LONGEST_PAUSE_SECONDS 4

Task *task_create(const Workshop *workshop) {
    Task *task = allocate(sizeof *task);
    task->workshop = workshop;
    task->memory.budget = workshop->budget;
    pthread_mutex_init(&task->mutex, NULL);
    pthread_cond_init(&task->canceled, NULL);
    return task;
}

// Undoes a try at computing, but keeps the request.
static void close_run(Task *task) {
    pthread_mutex_lock(&task->mutex);
    bool had_run = task->has_run;
    task->has_run = false;
    pthread_mutex_unlock(&task->mutex);
    if (had_run)
        run_close(&task->run);
    reservation_give_back(&task->memory);
}

void task_free(Task *task) {
    close_run(task);
    request_free(&task->request);
    problem_clear(&task->problem);
    job_clear(&task->job);
    free(task);
}

void task_cancel(Task *task) {
    pthread_mutex_lock(&task->mutex);
    task->waiting.cancel = true;
    if (task->has_run)
        run_cancel(&task->run);
    pthread_cond_signal(&task->canceled);
    pthread_mutex_unlock(&task->mutex);
}

Status task_status(const Task *task) {
    const Context *failure = task->has_run ? run_failure(&task->run) : NULL;
    if (failure && failure->status == STATUS_DEVICE_LOST)
        return STATUS_DEVICE_LOST;
    if (task->waiting.cancel || task->waiting.status != STATUS_OK)
        return STATUS_CANCELED;
    if (failure)
        return failure->status;
    return task->problem.status ? STATUS_INVALID : STATUS_OK;
}

Backoff backoff_start(double seconds_in_all) {
    return (Backoff){FIRST_PAUSE_SECONDS, clock_steady() + seconds_in_all};
}

bool task_back_off(Task *task, Backoff *backoff) {
    double now = clock_steady(), until = MIN(now + backoff->seconds, backoff->give_up_at);
    backoff->seconds = MIN(2 * backoff->seconds, LONGEST_PAUSE_SECONDS);
    pthread_mutex_lock(&task->mutex);
    while (!task->waiting.cancel && clock_steady() < until)
        clock_wait(&task->canceled, &task->mutex, until - clock_steady());
    pthread_mutex_unlock(&task->mutex);
    return !task->waiting.cancel && now < backoff->give_up_at;
}

static void announce_progress(Task *task, const char *stage, double fraction) {
    bool is_new_stage = strcmp(stage, task->progress.stage) != 0;
    if (is_new_stage)
        snprintf(task->progress.stage, sizeof task->progress.stage, "%s", stage);
    task->progress.fraction = MAX(task->progress.fraction, fraction);
    double now = clock_ms();
    if (!is_new_stage && now < task->announced_ms + ANNOUNCE_INTERVAL_MS)
        return;
    task->announced_ms = now;
    Change change = {.kind = CHANGE_PROGRESS, .progress = task->progress};
    memcpy(change.job, task->job.id, sizeof change.job);
    Changes *changes = task->workshop->store->changes;
    changes->announce(changes, &change);
}

static void on_progress(void *listener, const char *stage, double fraction) {
    Task *task = listener;
    announce_progress(task, stage, fraction);
    workshop_make_way(task->workshop, &task->work, &task->run.computing);
}

static bool ask_for_memory(void *listener, size_t more_bytes) {
    Task *task = listener;
    return reservation_grow(&task->memory, more_bytes);
}

static bool try_opening_inputs(Task *task) {
    request_free(&task->request);
    problem_clear(&task->problem);
    HeldSource source = held_source(task->workshop->store, task->job.id);
    return request_restore(&task->request, task->job.type, task->job.params, &source.base, &task->problem) ||
           held_source_blame(&source, &task->problem);
}

static bool open_inputs(Task *task) {
    Scheduler *scheduler = task->workshop->scheduler;
    Backoff backoff = backoff_start(task->workshop->timeout);
    while (!try_opening_inputs(task)) {
        if (task->problem.status != 503)
            return false;
        scheduler_set_stalled(scheduler, &task->work, true);
        if (!task_back_off(task, &backoff)) {
            Problem cause = task->problem;
            return problem_set(&task->problem, 500, "storage_failed",
                               "the job's inputs could not be read within --job-timeout: %.800s",
                               cause.detail);
        }
        scheduler_set_stalled(scheduler, &task->work, false);
    }
    task->request.device = device_named(task->job.device);
    return true;
}

static bool place_on_cpu(const Task *task, Placement *placement) {
    Hardware cpu_alone = *task->workshop->hardware;
    cpu_alone.gpu = NULL;
    Problem refusal = {0};
    bool fits = request_place(&task->request, &cpu_alone, placement, &refusal);
    problem_clear(&refusal);
    return fits;
}

// A job stays in the lane that took it, unless it does not fit there.
static bool place(Task *task, Placement *placement) {
    return (task->demand.lane == LANE_CPU && place_on_cpu(task, placement)) ||
           request_place(&task->request, task->workshop->hardware, placement, &task->problem);
}

static bool enter_lane(Task *task, const Placement *placement) {
    Lane lane = placement->backend->is_gpu ? LANE_GPU : LANE_CPU;
    bool is_moving = lane != task->demand.lane;
    JobCost cost = job_cost(&placement->estimate);
    task->demand = job_demand(&task->job, &cost, lane);
    snprintf(task->progress.device, sizeof task->progress.device, "%s",
             backend_device_name(placement->backend));
    return !is_moving ||
           scheduler_await(task->workshop->scheduler, &task->work, &task->demand, &task->waiting);
}

static bool reserve_memory(Task *task, size_t bytes) {
    task->memory.is_long = task->demand.is_long;
    if (reservation_try(&task->memory, bytes))
        return true;
    announce_progress(task, "waiting for memory", 0);
    return workshop_await_memory(task->workshop, &task->work, &task->memory, bytes, &task->waiting);
}

static void open_run(Task *task, const Backend *backend) {
    Run *run = &task->run;
    pthread_mutex_lock(&task->mutex);
    run_open(run, &task->request, backend, task->workshop->hardware->threads, task->memory.bytes);
    task->has_run = true;
    if (task->waiting.cancel)
        run_cancel(run);
    pthread_mutex_unlock(&task->mutex);
    run->loading.listener = run->computing.listener = task;
    run->loading.ask_for_memory = run->computing.ask_for_memory = ask_for_memory;
    run->computing.on_progress = on_progress;
}

static bool load(Task *task) {
    Context *context = &task->run.loading;
    context->deadline_ms = clock_ms() + 1000 * task->workshop->timeout;
    announce_progress(task, "loading", 0);
    scheduler_share_cores(task->workshop->scheduler, &task->work, context);
    return run_load(&task->run);
}

static void compute(void *user) {
    Task *task = user;
    Context *context = &task->run.computing;
    context->deadline_ms = clock_ms() + 1000 * task->workshop->timeout - task->run.load_ms;
    scheduler_share_cores(task->workshop->scheduler, &task->work, context);
    run_compute(&task->run);
}

static void try_computing(Task *task, const Placement *placement) {
    close_run(task);
    if (!enter_lane(task, placement) || !reserve_memory(task, placement->memory))
        return;
    open_run(task, placement->backend);
    bool is_loaded = load(task);
    if (is_loaded && placement->backend->is_gpu)
        gpu_worker_run(task->workshop->gpu_worker,
                       &(GpuCall){compute, task, task->demand.is_long, task->demand.ms});
    else if (is_loaded)
        compute(task);
    scheduler_share_cores(task->workshop->scheduler, &task->work, NULL);
}

// After running out of memory, changes `placement` to one that may do better. False if there is none.
static bool plan_retry(Task *task, Placement *placement) {
    if (task->memory.refused > 0) {
        placement->memory = reservation_for_retry(&task->memory);
        return placement->memory > 0;
    }
    const Hardware *hardware = task->workshop->hardware;
    if (hardware->always_gpu || !request_fall_back(&task->request, hardware, placement))
        return false;
    log_event("warn", "gpu_full", json_pack("{ss}", "job", task->job.id));
    return true;
}

void task_compute(Task *task) {
    Placement placement;
    if (!open_inputs(task) || !place(task, &placement))
        return;
    do
        try_computing(task, &placement);
    while (task_status(task) == STATUS_OUT_OF_MEMORY && plan_retry(task, &placement));
}
