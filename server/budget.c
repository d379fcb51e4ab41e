#include "server/budget.h"

#include "api/allocate.h"
#include "server/clock.h"

#include <malloc.h>
#include <sys/queue.h>

#define CANCEL_CHECK_SECONDS 0.02
#define TRIM_AFTER_BYTES ((size_t)16 << 20)

typedef struct Waiter {
    TAILQ_ENTRY(Waiter) link;
} Waiter;

struct Budget {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    TAILQ_HEAD(, Waiter) waiters; // served in order, or small requests would starve a large one
    size_t total, taken;
    bool closed;
};

Budget *budget_create(size_t total) {
    Budget *budget = allocate(sizeof *budget);
    pthread_mutex_init(&budget->mutex, NULL);
    pthread_cond_init(&budget->changed, NULL);
    TAILQ_INIT(&budget->waiters);
    budget->total = total;
    return budget;
}

void budget_destroy(Budget *budget) {
    free(budget);
}

static bool take_if_free(Budget *budget, size_t bytes) {
    if (bytes > budget->total - budget->taken)
        return false;
    budget->taken += bytes;
    return true;
}

bool budget_take(Budget *budget, size_t bytes, Context *context) {
    Waiter waiter;
    bool taken = false;
    pthread_mutex_lock(&budget->mutex);
    TAILQ_INSERT_TAIL(&budget->waiters, &waiter, link);
    while (!taken && context_ok(context)) {
        taken = TAILQ_FIRST(&budget->waiters) == &waiter && take_if_free(budget, bytes);
        if (!taken && budget->closed)
            context_fail(context, STATUS_CANCELED, "the server is stopping");
        else if (!taken)
            clock_wait(&budget->changed, &budget->mutex, CANCEL_CHECK_SECONDS);
    }
    TAILQ_REMOVE(&budget->waiters, &waiter, link);
    pthread_cond_broadcast(&budget->changed);
    pthread_mutex_unlock(&budget->mutex);
    return taken;
}

bool budget_try(Budget *budget, size_t bytes) {
    pthread_mutex_lock(&budget->mutex);
    bool taken = TAILQ_EMPTY(&budget->waiters) && take_if_free(budget, bytes);
    pthread_mutex_unlock(&budget->mutex);
    return taken;
}

void budget_give(Budget *budget, size_t bytes) {
    // Freed memory that malloc kept for one thread would be taken afresh by the next holder on another.
    if (bytes >= TRIM_AFTER_BYTES && bytes >= budget->total / 64)
        malloc_trim(0);
    pthread_mutex_lock(&budget->mutex);
    budget->taken -= bytes;
    pthread_cond_broadcast(&budget->changed);
    pthread_mutex_unlock(&budget->mutex);
}

void budget_close(Budget *budget) {
    pthread_mutex_lock(&budget->mutex);
    budget->closed = true;
    pthread_mutex_unlock(&budget->mutex);
}

size_t budget_total(const Budget *budget) {
    return budget->total;
}

size_t budget_taken(Budget *budget) {
    pthread_mutex_lock(&budget->mutex);
    size_t taken = budget->taken;
    pthread_mutex_unlock(&budget->mutex);
    return taken;
}
