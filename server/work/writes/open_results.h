// The results that tiles are being written from. Each is fetched, verified and indexed once, by the first
// write that needs it, while the others wait.
//
// A result's pages are a file's, which the kernel can drop, so they take nothing from the budget. Its atlas
// is the budget's spare memory. No write waits for memory while it holds an atlas, so none can block another.
#pragma once

#include "server/work/workshop.h"
#include "server/work/writes/stored_result.h"

typedef struct OpenResults OpenResults;
typedef struct OpenResult OpenResult;
typedef struct SharedAtlas SharedAtlas;

OpenResults *open_results_create(const Workshop *workshop);
void open_results_destroy(OpenResults *results);

// Closes those that have long been idle.
void open_results_tick(OpenResults *results);
void open_results_forget_job(OpenResults *results, const char *job);

// A write, as far as waiting for another concerns it.
typedef struct {
    Work *work; // in its slot
    Context *context;
} ResultUser;

// NULL comes with a problem.
OpenResult *open_results_take(OpenResults *results, const char *job, ResultUser user, Problem *problem);
void open_result_release(OpenResult *open); // takes NULL

const StoredResult *open_result_stored(const OpenResult *open);

// If there is no atlas yet, `make` leaves one in the user's empty arena, which is then taken over, with its
// share of the reservation. NULL means that the context has failed.
SharedAtlas *open_result_take_atlas(OpenResult *open, ResultUser user, Reservation *memory,
                                    const void *(*make)(const WriteCall *call), const WriteCall *call);
void shared_atlas_release(SharedAtlas *atlas); // takes NULL

const void *shared_atlas_data(const SharedAtlas *atlas);
size_t shared_atlas_bytes(const SharedAtlas *atlas);
