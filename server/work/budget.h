// The memory that jobs, writes and large request bodies share. Each reserves its estimate before it starts,
// so that the process stays under --max-memory and is never killed for it.
//
// Work waits for room in order of arrival, but short work is favoured in two ways. A part of the budget is
// kept for it, which long work takes only if it could not run otherwise. And if an earlier waiter must wait
// for long work to end, short work goes ahead of it, because that does not delay it. Whatever has held its
// memory for some time counts as long.
//
// Work may leave behind spare memory, which is of use to later work but is given up as soon as it is in the
// way.
#pragma once

#include "kernels/runtime/context.h"

#include <sys/queue.h>

typedef struct Budget Budget;

Budget *budget_create(size_t total);
void budget_destroy(Budget *budget);

// Makes every wait, now and later, give up.
void budget_close(Budget *budget);

// `shed` is to free the spare memory, at once or when it is no longer in use. It is called on any thread.
void budget_set_shedder(Budget *budget, void (*shed)(void *user), void *user);
void budget_free_spare(Budget *budget, size_t bytes);

size_t budget_total(const Budget *budget);
size_t budget_taken(Budget *budget);
// The most that can be reserved without touching the part that is kept for short work.
size_t budget_ordinary_limit(const Budget *budget);

// The caller fills in the first two fields, and zeroes the rest.
typedef struct Reservation {
    Budget *budget;
    bool is_long;
    size_t bytes;   // held now
    size_t refused; // the size that it last tried to grow to, if that failed
    double taken_ms;
    LIST_ENTRY(Reservation) link; // while it holds memory and counts as short
} Reservation;

// Blocks until `bytes`, which are at most the total, are free. Gives up if `context` is canceled or out of
// time.
bool reservation_take(Reservation *reservation, size_t bytes, Context *context);
bool reservation_try(Reservation *reservation, size_t bytes);
void reservation_give_back(Reservation *reservation);

// Makes a part of the reservation spare memory, until budget_free_spare.
void reservation_leave_spare(Reservation *reservation, size_t bytes);

// For work that has outgrown its estimate. It never waits, since two that waited could block each other.
bool reservation_grow(Reservation *reservation, size_t more_bytes);

// What to wait for before starting again, if the work has failed because it could not grow. It is 0 if that
// was not the cause, or if the work could never fit.
size_t reservation_for_retry(const Reservation *reservation);
