#include "server/work/jobs/worker.h"

#include "api/io/allocate.h"
#include "server/system/clock.h"
#include "server/system/log.h"
#include "server/system/pool.h"
#include "server/work/jobs/hand.h"
#include "server/work/jobs/offers.h"

#define IDLE_CHECK_SECONDS 1
#define CLAIM_CHECK_SECONDS 0.5
#define LOST_RACE_SECONDS 0.002
// No more jobs are claimed while this many are being saved, so a worker whose store is slow or failing leaves
// the queue to others.
#define MAX_SAVING 32

struct Worker {
    const Workshop *workshop;
    char id[ID_SIZE];
    double lease;
    bool is_in_cluster;
    Hand hand;
    atomic_int saving;

    Pool *intake, *keeper; // one thread each
    Pool *runners;
    atomic_bool is_draining, is_done, has_lost_device;

    pthread_mutex_t mutex; // guards `has_news`
    pthread_cond_t woken, finished;
    bool has_news;
};

Worker *worker_create(const Workshop *workshop, double lease, bool is_in_cluster) {
    Worker *worker = allocate(sizeof *worker);
    worker->workshop = workshop;
    worker->lease = lease;
    worker->is_in_cluster = is_in_cluster;
    id_make(worker->id);
    hand_open(&worker->hand);
    pthread_mutex_init(&worker->mutex, NULL);
    pthread_cond_init(&worker->woken, NULL);
    pthread_cond_init(&worker->finished, NULL);
    return worker;
}

void worker_destroy(Worker *worker) {
    free(worker);
}

static Records *records_of(const Worker *worker) {
    return worker->workshop->store->records;
}

static int64_t lease_of(const Worker *worker) {
    return (int64_t)(worker->lease * MICROSECONDS);
}

// With NULL, releases all of the worker's jobs.
static StoreStatus release(Worker *worker, const char *job) {
    int64_t released = 0;
    StoreStatus status = records_release_jobs(records_of(worker), worker->id, job, &released);
    if (status == STORE_OK && released > 0)
        log_event("info", "requeued", json_pack("{sI}", "jobs", (json_int_t)released));
    return status;
}

// The job is left running in the records, so that the next start counts this exit against it.
static void lose_device(Worker *worker, const Task *task) {
    log_event("error", "device_lost",
              json_pack("{ss ss}", "job", task->job.id, "detail", run_failure(&task->run)->message));
    worker_lose_device(worker);
}

// A cancel that came between the claim and hand_add found no task to stop.
static void cancel_if_ended(Worker *worker, Task *task) {
    Job job;
    StoreStatus status = records_get_job(records_of(worker), task->job.id, &job);
    if (status == STORE_NOT_FOUND || (status == STORE_OK && job.status != JOB_RUNNING))
        task_cancel(task);
    job_clear(&job);
}

static void end_task(Worker *worker, Task *task) {
    Status status = task_status(task);
    if (status == STATUS_DEVICE_LOST) {
        lose_device(worker, task);
        return;
    }
    if (status != STATUS_CANCELED && task_save(task))
        return;
    // A canceled job has ended already, or is released with the rest when the worker stops. But after the GPU
    // has failed there is no such release. And any other job whose end was not recorded must run again.
    if (!task->waiting.cancel || worker->has_lost_device)
        release(worker, task->job.id);
}

static void run_task(void *argument) {
    Task *task = argument;
    Worker *worker = task->worker;
    cancel_if_ended(worker, task);
    task_compute(task);
    worker->saving++;
    scheduler_remove(worker->workshop->scheduler, &task->work);
    end_task(worker, task);
    worker->saving--;
    hand_remove(&worker->hand, task);
    task_free(task);
    worker_wake(worker);
}

// Claims a job for the task, whose work has been given a slot.
static StoreStatus claim(Worker *worker, Task *task, const QueueGroup *group, const Demand *demand) {
    StoreStatus status =
        records_claim_job(records_of(worker), group, worker->id, lease_of(worker), &task->job);
    if (status != STORE_OK) {
        scheduler_remove(worker->workshop->scheduler, &task->work);
        task_free(task);
        clock_sleep(LOST_RACE_SECONDS); // the worker that was quicker may not have committed yet
        return status;
    }
    task->worker = worker;
    task->demand = *demand;
    changes_announce(worker->workshop->store->changes, CHANGE_STARTED, task->job.id);
    hand_add(&worker->hand, task);
    pool_add(worker->runners, run_task, task);
    return STORE_OK;
}

static StoreStatus take_from(Worker *worker, const Queue *queue, bool is_idle) {
    Scheduler *scheduler = worker->workshop->scheduler;
    // On a lone server nobody else will come for a GPU job, so it is taken, and fails.
    OfferTerms terms = {worker->workshop->hardware, worker->is_in_cluster, is_idle,
                        scheduler_gpu_backlog_ms(scheduler)};
    Offers offers = offers_make(queue, &terms);
    Task *task = task_create(worker->workshop);
    int chosen = scheduler_admit(scheduler, &task->work, offers.demands, offers.count);
    StoreStatus status = STORE_NOT_FOUND;
    if (chosen >= 0)
        status = claim(worker, task, offers.groups[chosen], &offers.demands[chosen]);
    else
        task_free(task);
    offers_free(&offers);
    return status;
}

// Starts the job whose turn it is. Returns STORE_NOT_FOUND if none can start now.
static StoreStatus take_job(Worker *worker) {
    HandState hand = hand_state(&worker->hand);
    if (worker->saving >= MAX_SAVING || hand.has_job_that_runs_alone)
        return STORE_NOT_FOUND;
    Queue queue;
    StoreStatus status = records_read_queue(records_of(worker), &queue);
    if (status == STORE_OK)
        status = take_from(worker, &queue, hand.count == 0);
    free(queue.groups);
    return status;
}

// A claim whose answer was lost may have gone through, and its lease would then be renewed for ever.
static StoreStatus release_strays(Worker *worker) {
    NameBatch strays;
    StoreStatus status = hand_find_strays(&worker->hand, records_of(worker), worker->id, &strays);
    for (int i = 0; i < strays.count && status == STORE_OK; i++)
        status = release(worker, strays.names[i]);
    return status;
}

static void await_news(Worker *worker) {
    pthread_mutex_lock(&worker->mutex);
    if (!worker->has_news)
        clock_wait(&worker->woken, &worker->mutex, IDLE_CHECK_SECONDS);
    worker->has_news = false;
    pthread_mutex_unlock(&worker->mutex);
}

static void run_intake(void *argument) {
    Worker *worker = argument;
    StoreStatus status = STORE_OK;
    while (!worker->is_draining) {
        if (store_has_failed(status))
            status = release_strays(worker);
        if (!store_has_failed(status))
            status = take_job(worker);
        if (store_has_failed(status))
            clock_sleep(CLAIM_CHECK_SECONDS);
        else if (status == STORE_NOT_FOUND)
            await_news(worker);
    }
    pool_wait(worker->runners, 0);
    pthread_mutex_lock(&worker->mutex);
    worker->is_done = true;
    pthread_cond_signal(&worker->finished);
    pthread_mutex_unlock(&worker->mutex);
}

// Leases have a thread of their own, which nothing but the database can hold up.
static void keep_leases(void *argument) {
    Worker *worker = argument;
    double renewed_at = clock_steady();
    while (!worker->is_done) {
        double now = clock_steady();
        if (now >= renewed_at + worker->lease / 3 &&
            records_renew_leases(records_of(worker), worker->id, lease_of(worker)) == STORE_OK)
            renewed_at = now;
        hand_drop_lost_jobs(&worker->hand, records_of(worker), worker->id);
        pthread_mutex_lock(&worker->mutex);
        if (!worker->is_done)
            clock_wait(&worker->finished, &worker->mutex, CLAIM_CHECK_SECONDS);
        pthread_mutex_unlock(&worker->mutex);
    }
}

void worker_start(Worker *worker) {
    const Scheduler *scheduler = worker->workshop->scheduler;
    int most_jobs = scheduler_capacity(scheduler, LANE_CPU) + scheduler_capacity(scheduler, LANE_GPU);
    worker->runners = pool_create("runner", most_jobs + MAX_SAVING);
    worker->intake = pool_create("intake", 1);
    pool_add(worker->intake, run_intake, worker);
    if (worker->is_in_cluster) {
        worker->keeper = pool_create("leases", 1);
        pool_add(worker->keeper, keep_leases, worker);
    }
}

void worker_wake(Worker *worker) {
    pthread_mutex_lock(&worker->mutex);
    worker->has_news = true;
    pthread_cond_signal(&worker->woken);
    pthread_mutex_unlock(&worker->mutex);
}

void worker_drop(Worker *worker, const char *job) {
    hand_cancel(&worker->hand, job);
}

void worker_lose_device(Worker *worker) {
    worker->has_lost_device = true;
    worker_drain(worker);
}

bool worker_has_lost_device(const Worker *worker) {
    return worker->has_lost_device;
}

void worker_drain(Worker *worker) {
    worker->is_draining = true;
    worker_wake(worker);
}

bool worker_is_done(const Worker *worker) {
    return !worker->intake || worker->is_done;
}

void worker_stop(Worker *worker) {
    if (!worker->intake)
        return;
    worker_drain(worker);
    hand_cancel_all(&worker->hand);
    pool_destroy(worker->intake);
    pool_destroy(worker->keeper);
    pool_destroy(worker->runners);
    worker->intake = NULL;
    if (!worker->has_lost_device)
        release(worker, NULL);
}
