#include "server/work/writes/open_results.h"

#include "api/io/allocate.h"
#include "kernels/math/math.h"
#include "server/system/clock.h"
#include "server/system/metrics.h"

#define MOST_OPEN 32 // each holds a descriptor
#define IDLE_MS (10 * 60 * 1000.0)

struct SharedAtlas {
    atomic_int holders; // the writes that use it, and its result for as long as that offers it
    Budget *budget;
    Context arena;
    const void *data;
};

struct OpenResult {
    OpenResults *results;
    char job[ID_SIZE];
    atomic_int holders;  // the writes that use it, and the list for as long as it is in that
    StoredResult stored; // unchanging once `is_ready`

    // Guarded by the mutex.
    TAILQ_ENTRY(OpenResult) link;
    double used_ms;
    bool is_ready, is_being_opened, is_being_indexed;
    SharedAtlas *atlas;
};

struct OpenResults {
    const Workshop *workshop;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    TAILQ_HEAD(, OpenResult) list; // least recently used first
};

void shared_atlas_release(SharedAtlas *atlas) {
    if (!atlas || --atlas->holders > 0)
        return;
    size_t bytes = shared_atlas_bytes(atlas);
    context_close(&atlas->arena);
    budget_free_spare(atlas->budget, bytes);
    free(atlas);
}

const void *shared_atlas_data(const SharedAtlas *atlas) {
    return atlas->data;
}

size_t shared_atlas_bytes(const SharedAtlas *atlas) {
    return atlas->arena.host_bytes;
}

void open_result_release(OpenResult *open) {
    if (!open || --open->holders > 0)
        return;
    shared_atlas_release(open->atlas);
    stored_result_close(&open->stored);
    free(open);
}

const StoredResult *open_result_stored(const OpenResult *open) {
    return &open->stored;
}

static void shed_atlases(void *user) {
    OpenResults *results = user;
    pthread_mutex_lock(&results->mutex);
    OpenResult *open;
    TAILQ_FOREACH (open, &results->list, link) {
        shared_atlas_release(open->atlas);
        open->atlas = NULL;
    }
    pthread_mutex_unlock(&results->mutex);
}

OpenResults *open_results_create(const Workshop *workshop) {
    OpenResults *results = allocate(sizeof *results);
    results->workshop = workshop;
    pthread_mutex_init(&results->mutex, NULL);
    pthread_cond_init(&results->changed, NULL);
    TAILQ_INIT(&results->list);
    budget_set_shedder(workshop->budget, shed_atlases, results);
    return results;
}

// With the mutex held. The writes that use it go on, and the last of them closes it.
static void unlist(OpenResult *open) {
    TAILQ_REMOVE(&open->results->list, open, link);
    open_result_release(open);
}

static size_t mapped_bytes(const OpenResult *open) {
    return open->is_ready ? open->stored.mapping.size : 0;
}

// With the mutex held. A result from S3 is a scratch file, so together they are held to the size of the
// budget, unless that would leave none.
static void trim(OpenResults *results, double idle_before_ms) {
    size_t bytes = 0, count = 0, most_bytes = budget_total(results->workshop->budget);
    OpenResult *open;
    TAILQ_FOREACH (open, &results->list, link) {
        bytes += mapped_bytes(open);
        count++;
    }
    for (open = TAILQ_FIRST(&results->list); open && (open->used_ms < idle_before_ms || count > MOST_OPEN ||
                                                      (bytes > most_bytes && count > 1));) {
        OpenResult *newer = TAILQ_NEXT(open, link);
        bytes -= mapped_bytes(open);
        count--;
        unlist(open);
        open = newer;
    }
}

void open_results_destroy(OpenResults *results) {
    trim(results, INFINITY);
    free(results);
}

void open_results_tick(OpenResults *results) {
    pthread_mutex_lock(&results->mutex);
    trim(results, clock_ms() - IDLE_MS);
    pthread_mutex_unlock(&results->mutex);
}

static OpenResult *find(OpenResults *results, const char *job) {
    OpenResult *open;
    TAILQ_FOREACH (open, &results->list, link)
        if (strcmp(open->job, job) == 0)
            break;
    return open;
}

void open_results_forget_job(OpenResults *results, const char *job) {
    pthread_mutex_lock(&results->mutex);
    OpenResult *open = find(results, job);
    if (open)
        unlist(open);
    pthread_mutex_unlock(&results->mutex);
}

// With the mutex held. One whose file has changed is opened anew, and so is verified again.
static OpenResult *hold(OpenResults *results, const char *job) {
    OpenResult *open = find(results, job);
    if (open && open->is_ready && stored_result_has_changed(&open->stored)) {
        unlist(open);
        open = NULL;
    }
    if (open) {
        TAILQ_REMOVE(&results->list, open, link);
    } else {
        open = allocate(sizeof *open);
        *open = (OpenResult){results, .holders = 1};
        snprintf(open->job, sizeof open->job, "%s", job);
    }
    TAILQ_INSERT_TAIL(&results->list, open, link);
    open->used_ms = clock_ms();
    open->holders++;
    return open;
}

// With the mutex held. The write is stalled meanwhile, so that the one that it waits for gets its cores.
static bool wait_while(OpenResults *results, const bool *is_busy, ResultUser user) {
    if (*is_busy) {
        scheduler_set_stalled(results->workshop->scheduler, user.work, true);
        while (*is_busy && context_ok(user.context))
            clock_wait(&results->changed, &results->mutex, CANCEL_CHECK_SECONDS);
        scheduler_set_stalled(results->workshop->scheduler, user.work, false);
    }
    return context_ok(user.context);
}

// With the mutex held, which it lets go of meanwhile.
static bool open_stored(OpenResult *open, Problem *problem) {
    OpenResults *results = open->results;
    open->is_being_opened = true;
    pthread_mutex_unlock(&results->mutex);
    bool is_open = stored_result_open(&open->stored, results->workshop->store, open->job, problem);
    if (is_open)
        metrics_add(METRIC_TILE_SOURCES, 1, "step=\"opened\"");
    pthread_mutex_lock(&results->mutex);
    open->is_ready = is_open;
    open->is_being_opened = false;
    pthread_cond_broadcast(&results->changed);
    trim(results, -INFINITY);
    return is_open;
}

OpenResult *open_results_take(OpenResults *results, const char *job, ResultUser user, Problem *problem) {
    pthread_mutex_lock(&results->mutex);
    OpenResult *open = hold(results, job);
    bool is_ready = false;
    if (wait_while(results, &open->is_being_opened, user))
        is_ready = open->is_ready || open_stored(open, problem);
    else
        problem_from_context(problem, user.context);
    pthread_mutex_unlock(&results->mutex);
    if (is_ready)
        return open;
    open_result_release(open);
    return NULL;
}

static SharedAtlas *take_over(Context *context, Reservation *memory, const void *data) {
    if (!context_ok(context))
        return NULL;
    SharedAtlas *atlas = allocate(sizeof *atlas);
    *atlas = (SharedAtlas){.holders = 1, .budget = memory->budget, .data = data};
    context_hand_over(context, &atlas->arena);
    context->memory_limit = MAX(context->memory_limit - shared_atlas_bytes(atlas), 1);
    reservation_leave_spare(memory, shared_atlas_bytes(atlas));
    metrics_add(METRIC_TILE_SOURCES, 1, "step=\"indexed\"");
    return atlas;
}

SharedAtlas *open_result_take_atlas(OpenResult *open, ResultUser user, Reservation *memory,
                                    const void *(*make)(const WriteCall *call), const WriteCall *call) {
    OpenResults *results = open->results;
    pthread_mutex_lock(&results->mutex);
    bool may_go_on = wait_while(results, &open->is_being_indexed, user);
    if (may_go_on && !open->atlas) {
        open->is_being_indexed = true;
        pthread_mutex_unlock(&results->mutex);
        SharedAtlas *made = take_over(user.context, memory, make(call));
        pthread_mutex_lock(&results->mutex);
        open->atlas = made;
        open->is_being_indexed = false;
        pthread_cond_broadcast(&results->changed);
    }
    SharedAtlas *atlas = may_go_on ? open->atlas : NULL;
    if (atlas)
        atlas->holders++;
    pthread_mutex_unlock(&results->mutex);
    return atlas;
}
