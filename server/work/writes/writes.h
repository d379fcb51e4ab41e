// The formats that are being written, or waiting for the scheduler. Requests for the same bytes share one
// write, whose file then goes to the cache. No function here waits for the database or for a blob.
#pragma once

#include "api/request/view.h"
#include "server/work/workshop.h"

typedef struct Writes Writes;
typedef struct Write Write;

// `on_done` is told the name of each write that ends.
Writes *writes_create(const Workshop *workshop, void (*on_done)(void *user, const char *name), void *user);
void writes_destroy(Writes *writes); // takes NULL

// Call it now and then, so that results whose tiles nobody asks for are closed.
void writes_tick(Writes *writes);

// What is to be written.
typedef struct {
    char name[CACHE_NAME_SIZE]; // of its entry in the cache
    Job job;
    View view;
    bool is_gzipped;
    int64_t result_bytes; // the size of the stored result; 0 for a tile, which reads little of it
} WriteOrder;

static inline CacheShelf write_order_shelf(const WriteOrder *order) {
    return order->view.tile ? CACHE_TILES : CACHE_FORMATS;
}

// Joins the write of that name, or starts it. A new write takes over the order's job and view, and leaves
// them empty. NULL comes with a 429.
Write *writes_request(Writes *writes, WriteOrder *order, Problem *problem);

// False while the write goes on. Then `file` is a descriptor for the caller, or -1 with a problem.
bool write_result(Write *write, int *file, Problem *problem);
void write_release(Write *write); // takes NULL

// Stops the job's writes, closes its result and evicts its formats. With NULL, stops every write.
void writes_forget_job(Writes *writes, const char *job);
