#include "server/work/budget.h"

#include "api/io/allocate.h"
#include "kernels/math/math.h"
#include "server/system/clock.h"
#include "server/work/demand.h"

#include <malloc.h>
#include <sys/queue.h>

#define TRIM_AFTER_BYTES ((size_t)16 << 20)
// A quarter of the budget is kept for short work, up to this much.
#define MAX_KEPT_BYTES ((size_t)1 << 30)

typedef struct Waiter {
    TAILQ_ENTRY(Waiter) link;
    const Reservation *reservation;
    size_t bytes; // on top of what the reservation holds
} Waiter;

struct Budget {
    size_t total, ordinary_limit;
    void (*shed)(void *user);
    void *user;
    pthread_mutex_t mutex; // guards the rest
    pthread_cond_t changed;
    TAILQ_HEAD(, Waiter) waiters; // oldest first
    LIST_HEAD(, Reservation) short_holders;
    size_t taken, taken_by_long, spare; // the last two are parts of the first
    bool is_closed;
};

Budget *budget_create(size_t total) {
    Budget *budget = allocate(sizeof *budget);
    pthread_mutex_init(&budget->mutex, NULL);
    pthread_cond_init(&budget->changed, NULL);
    TAILQ_INIT(&budget->waiters);
    budget->total = total;
    budget->ordinary_limit = total - MIN(total / 4, MAX_KEPT_BYTES);
    return budget;
}

void budget_destroy(Budget *budget) {
    free(budget);
}

void budget_close(Budget *budget) {
    pthread_mutex_lock(&budget->mutex);
    budget->is_closed = true;
    pthread_mutex_unlock(&budget->mutex);
}

void budget_set_shedder(Budget *budget, void (*shed)(void *user), void *user) {
    budget->shed = shed;
    budget->user = user;
}

void budget_free_spare(Budget *budget, size_t bytes) {
    pthread_mutex_lock(&budget->mutex);
    budget->taken -= bytes;
    budget->spare -= bytes;
    pthread_cond_broadcast(&budget->changed);
    pthread_mutex_unlock(&budget->mutex);
}

size_t budget_total(const Budget *budget) {
    return budget->total;
}

size_t budget_ordinary_limit(const Budget *budget) {
    return budget->ordinary_limit;
}

size_t budget_taken(Budget *budget) {
    pthread_mutex_lock(&budget->mutex);
    size_t taken = budget->taken;
    pthread_mutex_unlock(&budget->mutex);
    return taken;
}

// Whether the waiter would have to wait even if all the short work ended.
static bool waits_for_long_work(const Budget *budget, const Waiter *waiter) {
    const Reservation *reservation = waiter->reservation;
    size_t own = reservation->is_long ? reservation->bytes : 0;
    bool must_leave_kept_part = reservation->is_long && budget->taken_by_long > own;
    return budget->taken_by_long + waiter->bytes >
           (must_leave_kept_part ? budget->ordinary_limit : budget->total);
}

static bool fits(const Budget *budget, const Waiter *waiter) {
    return waiter->bytes <= budget->total - budget->taken && !waits_for_long_work(budget, waiter);
}

// It lets go of the mutex meanwhile.
static void shed_spare_for(Budget *budget, const Waiter *waiter) {
    size_t room = budget->total - budget->taken;
    if (waiter->bytes <= room || waiter->bytes > room + budget->spare || waits_for_long_work(budget, waiter))
        return;
    pthread_mutex_unlock(&budget->mutex);
    budget->shed(budget->user);
    pthread_mutex_lock(&budget->mutex);
}

// `waiter` need not be in the queue, and then comes after all that are.
static bool has_its_turn(const Budget *budget, const Waiter *waiter) {
    for (const Waiter *earlier = TAILQ_FIRST(&budget->waiters); earlier && earlier != waiter;
         earlier = TAILQ_NEXT(earlier, link))
        if (waiter->reservation->is_long || !waits_for_long_work(budget, earlier))
            return false;
    return true;
}

static void mark_overruns(Budget *budget) {
    double now = clock_ms();
    for (Reservation *holder = LIST_FIRST(&budget->short_holders), *next; holder; holder = next) {
        next = LIST_NEXT(holder, link);
        if (now > holder->taken_ms + OVERRUN_MS) {
            LIST_REMOVE(holder, link);
            holder->is_long = true;
            budget->taken_by_long += holder->bytes;
        }
    }
}

static void grant(Reservation *reservation, size_t bytes) {
    Budget *budget = reservation->budget;
    if (reservation->bytes == 0 && bytes > 0 && !reservation->is_long) {
        reservation->taken_ms = clock_ms();
        LIST_INSERT_HEAD(&budget->short_holders, reservation, link);
    }
    budget->taken += bytes;
    budget->taken_by_long += reservation->is_long ? bytes : 0;
    reservation->bytes += bytes;
    reservation->refused = 0;
}

static bool grant_in_turn(Reservation *reservation, const Waiter *waiter) {
    mark_overruns(reservation->budget);
    if (has_its_turn(reservation->budget, waiter))
        shed_spare_for(reservation->budget, waiter);
    bool is_granted = fits(reservation->budget, waiter) && has_its_turn(reservation->budget, waiter);
    if (is_granted)
        grant(reservation, waiter->bytes);
    return is_granted;
}

bool reservation_take(Reservation *reservation, size_t bytes, Context *context) {
    Budget *budget = reservation->budget;
    Waiter waiter = {.reservation = reservation, .bytes = bytes};
    pthread_mutex_lock(&budget->mutex);
    TAILQ_INSERT_TAIL(&budget->waiters, &waiter, link);
    while (context_ok(context) && !grant_in_turn(reservation, &waiter)) {
        if (budget->is_closed)
            context_fail(context, STATUS_CANCELED, "the server is stopping");
        else
            clock_wait(&budget->changed, &budget->mutex, CANCEL_CHECK_SECONDS);
    }
    TAILQ_REMOVE(&budget->waiters, &waiter, link);
    pthread_cond_broadcast(&budget->changed);
    pthread_mutex_unlock(&budget->mutex);
    return context->status == STATUS_OK;
}

bool reservation_try(Reservation *reservation, size_t bytes) {
    pthread_mutex_lock(&reservation->budget->mutex);
    bool is_granted = grant_in_turn(reservation, &(Waiter){.reservation = reservation, .bytes = bytes});
    pthread_mutex_unlock(&reservation->budget->mutex);
    return is_granted;
}

void reservation_leave_spare(Reservation *reservation, size_t bytes) {
    Budget *budget = reservation->budget;
    pthread_mutex_lock(&budget->mutex);
    reservation->bytes -= bytes;
    if (reservation->bytes == 0 && !reservation->is_long)
        LIST_REMOVE(reservation, link);
    budget->taken_by_long -= reservation->is_long ? bytes : 0;
    budget->spare += bytes;
    pthread_mutex_unlock(&budget->mutex);
}

// It goes ahead of every waiter, because the memory that it holds comes free only once it has ended.
bool reservation_grow(Reservation *reservation, size_t more_bytes) {
    Waiter waiter = {.reservation = reservation, .bytes = more_bytes};
    pthread_mutex_lock(&reservation->budget->mutex);
    shed_spare_for(reservation->budget, &waiter);
    bool is_granted = fits(reservation->budget, &waiter);
    if (is_granted)
        grant(reservation, more_bytes);
    else
        reservation->refused = reservation->bytes + more_bytes;
    pthread_mutex_unlock(&reservation->budget->mutex);
    return is_granted;
}

void reservation_give_back(Reservation *reservation) {
    Budget *budget = reservation->budget;
    size_t bytes = reservation->bytes;
    // Memory that malloc kept for this thread would be taken afresh by the next holder on another.
    if (bytes >= TRIM_AFTER_BYTES && bytes >= budget->total / 64)
        malloc_trim(0);
    pthread_mutex_lock(&budget->mutex);
    if (bytes > 0 && !reservation->is_long)
        LIST_REMOVE(reservation, link);
    budget->taken -= bytes;
    budget->taken_by_long -= reservation->is_long ? bytes : 0;
    reservation->bytes = 0;
    pthread_cond_broadcast(&budget->changed);
    pthread_mutex_unlock(&budget->mutex);
}

// Half as much again as was refused, so that work which keeps growing starts again only a few times.
size_t reservation_for_retry(const Reservation *reservation) {
    const Budget *budget = reservation->budget;
    size_t needed = reservation->refused;
    if (needed > budget->total)
        return 0;
    return MIN(needed + needed / 2,
               needed <= budget->ordinary_limit ? budget->ordinary_limit : budget->total);
}
