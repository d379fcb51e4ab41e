#include "server/work/gpu_worker.h"

#include "api/io/allocate.h"
#include "kernels/math/math.h"
#include "kernels/runtime/progress.h"
#include "server/system/clock.h"
#include "server/work/allowance.h"

#include <math.h>
#include <sys/queue.h>

#define GUEST_ALLOWANCE_MS 250
// A guest must be this many times shorter than its host, or it gains little by going first.
#define HOST_TO_GUEST_RATIO 2

typedef struct Ticket {
    TAILQ_ENTRY(Ticket) link;
    GpuCall call;
    bool is_done;
    pthread_cond_t done;

    // Only the GPU's thread touches these, while the call runs.
    double began_ms;
    Allowance allowance; // for its guests
} Ticket;

struct GpuWorker {
    pthread_t thread;
    Ticket *running; // the innermost call; only the thread touches it

    pthread_mutex_t mutex; // guards the rest
    pthread_cond_t added;
    TAILQ_HEAD(, Ticket) waiting;
    int long_calls;  // waiting or running
    double short_ms; // the estimated time of the others
    bool is_stopping;
};

// Takes the ticket from the queue and runs it. The mutex is held before and after, but not meanwhile.
static void serve(GpuWorker *worker, Ticket *ticket) {
    TAILQ_REMOVE(&worker->waiting, ticket, link);
    pthread_mutex_unlock(&worker->mutex);
    Ticket *host = worker->running;
    worker->running = ticket;
    ticket->began_ms = clock_ms();
    ticket->allowance = allowance_start(GUEST_ALLOWANCE_MS);
    ticket->call.run(ticket->call.user);
    worker->running = host;
    pthread_mutex_lock(&worker->mutex);
    ticket->is_done = true;
    pthread_cond_signal(&ticket->done);
}

static void *serve_in_order(void *argument) {
    GpuWorker *worker = argument;
    pthread_setname_np(pthread_self(), "gpu");
    pthread_mutex_lock(&worker->mutex);
    while (!worker->is_stopping) {
        if (TAILQ_EMPTY(&worker->waiting))
            pthread_cond_wait(&worker->added, &worker->mutex);
        else
            serve(worker, TAILQ_FIRST(&worker->waiting));
    }
    pthread_mutex_unlock(&worker->mutex);
    return NULL;
}

GpuWorker *gpu_worker_start(void) {
    GpuWorker *worker = allocate(sizeof *worker);
    pthread_mutex_init(&worker->mutex, NULL);
    pthread_cond_init(&worker->added, NULL);
    TAILQ_INIT(&worker->waiting);
    if (pthread_create(&worker->thread, NULL, serve_in_order, worker) == 0)
        return worker;
    free(worker);
    return NULL;
}

void gpu_worker_stop(GpuWorker *worker) {
    if (!worker)
        return;
    pthread_mutex_lock(&worker->mutex);
    worker->is_stopping = true;
    pthread_cond_signal(&worker->added);
    pthread_mutex_unlock(&worker->mutex);
    pthread_join(worker->thread, NULL);
    free(worker);
}

// With the mutex held. `sign` is 1 for a call that comes, and -1 for one that has ended.
static void count_call(GpuWorker *worker, const GpuCall *call, int sign) {
    if (call->is_long)
        worker->long_calls += sign;
    else
        worker->short_ms += sign * call->ms;
}

// With the mutex held. Guests share the time with their host, and come in at its next report of progress.
static double expected_wait_ms(const GpuWorker *worker, const GpuCall *call) {
    if (worker->long_calls == 0)
        return worker->short_ms;
    return call->is_long ? INFINITY : 2 * worker->short_ms + PROGRESS_INTERVAL_MS;
}

bool gpu_worker_run_within(GpuWorker *worker, const GpuCall *call, double most_wait_ms) {
    Ticket ticket = {.call = *call, .done = PTHREAD_COND_INITIALIZER};
    pthread_mutex_lock(&worker->mutex);
    if (expected_wait_ms(worker, call) <= most_wait_ms) {
        count_call(worker, call, 1);
        TAILQ_INSERT_TAIL(&worker->waiting, &ticket, link);
        pthread_cond_signal(&worker->added);
        while (!ticket.is_done)
            pthread_cond_wait(&ticket.done, &worker->mutex);
        count_call(worker, call, -1);
    }
    pthread_mutex_unlock(&worker->mutex);
    pthread_cond_destroy(&ticket.done);
    return ticket.is_done;
}

void gpu_worker_run(GpuWorker *worker, const GpuCall *call) {
    gpu_worker_run_within(worker, call, INFINITY);
}

// A host that has outrun its estimate is judged by the time that it has taken.
static Ticket *next_guest(GpuWorker *worker, const Ticket *host) {
    double host_ms = MAX(host->call.ms, clock_ms() - host->began_ms);
    Ticket *guest;
    TAILQ_FOREACH (guest, &worker->waiting, link)
        if (!guest->call.is_long && (host->call.is_long || HOST_TO_GUEST_RATIO * guest->call.ms < host_ms))
            break;
    return guest;
}

double gpu_worker_make_way(GpuWorker *worker) {
    Ticket *host = worker->running;
    double began_ms = clock_ms(), until_ms = allowance_stop(&host->allowance);
    pthread_mutex_lock(&worker->mutex);
    for (Ticket *guest; clock_ms() < until_ms && (guest = next_guest(worker, host));)
        serve(worker, guest);
    pthread_mutex_unlock(&worker->mutex);
    allowance_resume(&host->allowance, until_ms);
    return clock_ms() - began_ms;
}
