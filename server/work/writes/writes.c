#include "server/work/writes/writes.h"

#include "api/io/allocate.h"
#include "server/system/clock.h"
#include "server/system/pool.h"
#include "server/work/writes/writing.h"

#include <fcntl.h>
#include <unistd.h>

// Unfinished writes of one owner. Tiles are counted apart, and have room for many viewers' screens at once.
#define MAX_FORMATS_PER_OWNER 256
#define MAX_TILES_PER_OWNER 2048

struct Write {
    TAILQ_ENTRY(Write) link; // until it is done
    Writes *writes;
    Writing writing;

    // Guarded by the mutex until `is_done`.
    int requests;
    bool is_done;
    int file;
    Problem problem;
};

struct Writes {
    const Workshop *workshop;
    void (*on_done)(void *user, const char *name);
    void *user;
    Pool *pool;
    OpenResults *open_results;
    pthread_mutex_t mutex;
    TAILQ_HEAD(, Write) unfinished;
    int count;
};

Writes *writes_create(const Workshop *workshop, void (*on_done)(void *user, const char *name), void *user) {
    Writes *writes = allocate(sizeof *writes);
    *writes = (Writes){workshop, on_done, user};
    writes->pool = pool_create("writer", scheduler_capacity(workshop->scheduler, LANE_WRITES) + 1);
    writes->open_results = open_results_create(workshop);
    pthread_mutex_init(&writes->mutex, NULL);
    TAILQ_INIT(&writes->unfinished);
    return writes;
}

void writes_destroy(Writes *writes) {
    if (!writes)
        return;
    pool_destroy(writes->pool);
    open_results_destroy(writes->open_results);
    free(writes);
}

void writes_tick(Writes *writes) {
    open_results_tick(writes->open_results);
}

static bool is_canceled(const Write *write) {
    return write->writing.context.cancel;
}

static void free_write(Write *write) {
    if (write->file >= 0)
        close(write->file);
    job_clear(&write->writing.order.job);
    view_free(&write->writing.order.view);
    problem_clear(&write->problem);
    free(write);
}

static void add_to_cache(Store *store, const WriteOrder *order, Spool *spool, const Checksum *checksum) {
    cache_add(store->cache, write_order_shelf(order), order->name, order->job.id, spool->path, checksum);
    spool_give_up_room(spool);
    quota_trim_cache(store->quota);
}

static void finish(Write *write, Spool *spool, const Problem *problem) {
    Writes *writes = write->writes;
    char name[CACHE_NAME_SIZE];
    memcpy(name, write->writing.order.name, sizeof name);
    Checksum checksum;
    bool is_cacheable = spool && checksum_of_file(spool->file, &checksum);
    scheduler_remove(writes->workshop->scheduler, &write->writing.work);
    context_close(&write->writing.context);

    pthread_mutex_lock(&writes->mutex);
    // Under the mutex, so that a job being deleted cannot leave a format behind.
    if (is_cacheable && !is_canceled(write))
        add_to_cache(writes->workshop->store, &write->writing.order, spool, &checksum);
    write->file = spool ? fcntl(spool->file, F_DUPFD_CLOEXEC, 0) : -1;
    write->problem = *problem;
    write->is_done = true;
    TAILQ_REMOVE(&writes->unfinished, write, link);
    writes->count--;
    bool is_unwanted = write->requests == 0;
    pthread_mutex_unlock(&writes->mutex);

    spool_close(spool);
    if (is_unwanted)
        free_write(write);
    writes->on_done(writes->user, name);
}

// Under the mutex, so that a cancel either comes first or finds the write waiting.
static bool queue_again(Write *write) {
    pthread_mutex_lock(&write->writes->mutex);
    bool is_queued = !is_canceled(write);
    if (is_queued)
        scheduler_add(write->writes->workshop->scheduler, &write->writing.work, &write->writing.demand);
    pthread_mutex_unlock(&write->writes->mutex);
    return is_queued;
}

static void run_write(void *argument) {
    Write *write = argument;
    Spool *spool = NULL;
    Problem problem = {0};
    if (!is_canceled(write) && writing_run(&write->writing, &spool, &problem) == WRITING_DEFERRED &&
        queue_again(write))
        return;
    if (!spool && (is_canceled(write) || write->writing.context.status == STATUS_CANCELED))
        problem_set(&problem, 503, "interrupted", "the job was deleted, or the server is stopping");
    finish(write, spool, &problem);
}

static void start_write(void *user) {
    Write *write = user;
    pool_add(write->writes->pool, run_write, write);
}

// With the mutex held. A write that is still waiting for a slot needs none in order to end.
static void cancel(Write *write) {
    write->writing.context.cancel = true;
    if (scheduler_withdraw(write->writes->workshop->scheduler, &write->writing.work))
        start_write(write);
}

// A write whose clients have left goes on, in case they come back, unless others may need its slot.
static void shed_unwanted(Writes *writes) {
    if (writes->count <= scheduler_long_slots(writes->workshop->scheduler, LANE_WRITES))
        return;
    Write *write;
    TAILQ_FOREACH (write, &writes->unfinished, link)
        if (write->requests == 0)
            cancel(write);
}

static Write *add_write(Writes *writes, WriteOrder *order) {
    Write *write = allocate(sizeof *write);
    *write = (Write){
        .writes = writes,
        .writing = {writes->workshop,
                    writes->open_results,
                    *order,
                    {LANE_WRITES, .since = clock_now()},
                    .work = {start_write, write}},
        .file = -1,
    };
    memcpy(write->writing.demand.owner, order->job.owner, OWNER_SIZE);
    writing_size_up(&write->writing.demand, (size_t)order->result_bytes, 0);
    order->job = (Job){0};
    order->view = (View){0};
    context_open(&write->writing.context, backend_cpu(), writes->workshop->hardware->threads);
    TAILQ_INSERT_TAIL(&writes->unfinished, write, link);
    writes->count++;
    scheduler_add(writes->workshop->scheduler, &write->writing.work, &write->writing.demand);
    return write;
}

Write *writes_request(Writes *writes, WriteOrder *order, Problem *problem) {
    pthread_mutex_lock(&writes->mutex);
    bool is_tile = order->view.tile != NULL;
    int owned = 0;
    Write *write;
    TAILQ_FOREACH (write, &writes->unfinished, link) {
        if (strcmp(write->writing.order.name, order->name) == 0 && !is_canceled(write))
            break;
        owned += strcmp(write->writing.demand.owner, order->job.owner) == 0 &&
                 (write->writing.order.view.tile != NULL) == is_tile;
    }
    if (!write && owned < (is_tile ? MAX_TILES_PER_OWNER : MAX_FORMATS_PER_OWNER))
        write = add_write(writes, order);
    if (write)
        write->requests++;
    else
        problem_set(problem, 429, "too_many_formats", "%d %s are waiting to be written, which is the limit",
                    owned, is_tile ? "tiles" : "formats");
    shed_unwanted(writes);
    pthread_mutex_unlock(&writes->mutex);
    return write;
}

bool write_result(Write *write, int *file, Problem *problem) {
    pthread_mutex_lock(&write->writes->mutex);
    bool is_done = write->is_done;
    pthread_mutex_unlock(&write->writes->mutex);
    if (!is_done)
        return false;
    *file = write->file >= 0 ? fcntl(write->file, F_DUPFD_CLOEXEC, 0) : -1;
    if (write->problem.status)
        problem_set(problem, write->problem.status, write->problem.code, "%s", write->problem.detail);
    else if (*file < 0)
        problem_set(problem, 503, "busy", "the server has too many files open; try again shortly");
    return true;
}

void write_release(Write *write) {
    if (!write)
        return;
    Writes *writes = write->writes;
    pthread_mutex_lock(&writes->mutex);
    bool is_last = --write->requests == 0 && write->is_done;
    shed_unwanted(writes);
    pthread_mutex_unlock(&writes->mutex);
    if (is_last)
        free_write(write);
}

void writes_forget_job(Writes *writes, const char *job) {
    pthread_mutex_lock(&writes->mutex);
    Write *write;
    TAILQ_FOREACH (write, &writes->unfinished, link)
        if (!job || strcmp(write->writing.order.job.id, job) == 0)
            cancel(write);
    pthread_mutex_unlock(&writes->mutex);
    if (!job)
        return;
    open_results_forget_job(writes->open_results, job);
    cache_forget_job(writes->workshop->store->cache, job);
}
