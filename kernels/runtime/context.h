// What every engine call runs in: a back end, an arena, a status, progress and cancel.
//
// The status is sticky. After the first failure allocations return NULL, launches and copies do nothing, and
// downloads give zeros. So a driver need not check every call. It asks context_ok before it touches host
// memory from the arena, and once in each pass of a loop.
#pragma once

#include "kernels/runtime/backend.h"
#include "kernels/runtime/clock.h"

#ifdef __cplusplus
extern "C" {
#else
#include <stdatomic.h>
#endif

typedef enum {
    STATUS_OK,
    STATUS_INVALID,       // the input is at fault, and the message says how
    STATUS_TOO_LARGE,     // a stated limit is passed, and the message names it
    STATUS_OUT_OF_MEMORY, // on the host or the device; the next job may succeed
    STATUS_CANCELED,
    STATUS_TIMED_OUT,
    STATUS_NO_SPACE,    // the disk, or the share of it allowed, is full
    STATUS_DEVICE_LOST, // only a new process can use the GPU again
    STATUS_INTERNAL,
} Status;

// Keeps the first failure only. Returns false, for `return context_fail(...)`.
bool context_fail(Context *context, Status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Fails the context if it has been canceled or its deadline has passed. Returns whether it has not failed.
bool context_ok(Context *context);

// The most CPU threads that the context will ever use, and so how many per-thread buffers are needed.
int context_threads(const Context *context);

// How many of those threads it may use just now.
int context_cores(const Context *context);

// The arena. Memory is not cleared, and lasts until it is freed, released or the context is closed.
// context_alloc's is the back end's, for kernels; context_alloc_host's is for plain C.
void *context_alloc(Context *context, size_t count, size_t size);
void *context_alloc_filled(Context *context, size_t count, size_t size, int byte);
void *context_alloc_host(Context *context, size_t count, size_t size);
void *context_alloc_host_filled(Context *context, size_t count, size_t size, int byte);
void context_free(Context *context, const void *memory); // ignores what is not the arena's

// Moves a block of the arena to one of a new size, keeping its first `keep` items.
void *context_resize(Context *context, void *memory, size_t keep, size_t count, size_t size);

// Frees everything allocated since the mark.
uint64_t context_mark(const Context *context);
void context_release(Context *context, uint64_t mark);

void context_upload(Context *context, void *to, const void *from_host, size_t bytes);
void context_download(Context *context, void *to_host, const void *from, size_t bytes);
void context_copy(Context *context, void *to, const void *from, size_t bytes);
void context_fill(Context *context, void *to, int byte, size_t bytes);

// Lets kernels read host memory: a copy in the arena on a GPU, the memory itself on the CPU.
const void *context_import(Context *context, const void *host, size_t bytes);

// Lets plain C read a block of the back end's memory. On a GPU it moves the first `bytes` to a host block of
// the arena, and frees the original. On the CPU it returns the block itself.
void *context_fetch(Context *context, void *memory, size_t bytes);

// Goes on with another back end. What the arena still holds on a GPU is freed, and host memory stays.
void context_switch_backend(Context *context, const Backend *backend);

// Moves all that the arena holds, which is host memory, to the empty arena of another context.
void context_hand_over(Context *context, Context *keeper);

// Takes a block out of the arena as host memory that the caller frees with free.
void *context_export(Context *context, void *memory, size_t bytes);

#define CONTEXT_NEW(context, Type, count) ((Type *)context_alloc(context, count, sizeof(Type)))
#define CONTEXT_NEW_ZEROED(context, Type, count)                                                             \
    ((Type *)context_alloc_filled(context, count, sizeof(Type), 0))
#define CONTEXT_NEW_HOST(context, Type, count) ((Type *)context_alloc_host(context, count, sizeof(Type)))

// Tells the user how far the job is, from 0 to 1. `stage` is a string that is never freed.
// The time spent in each stage is recorded. After a failure it does nothing, so the last stage reported is
// the one that failed. Returns context_ok.
bool context_progress(Context *context, const char *stage, double fraction);

// Tells the user something about a job that goes on. `code` is a string that is never freed;
// only the first warning of each code is kept.
void context_warn(Context *context, const char *code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// The same for a warning that is given for each of several things, all of which are kept.
void context_warn_each(Context *context, const char *code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Calls `work` for each index below `count` on the context's CPU threads, whatever the back end. `thread` is
// below context_threads. `work` may not use the context. After a cancel or the deadline, the remaining
// indices are skipped.
void context_parallel(Context *context, size_t count, void (*work)(void *state, size_t index, int thread),
                      void *state);

#ifdef __cplusplus
}
#else // C++ has no _Atomic, and needs none of what follows

enum {
    CONTEXT_MAX_STAGES = 16,
    CONTEXT_TEXT_SIZE = 512,
};

typedef struct {
    const char *code;
    char detail[CONTEXT_TEXT_SIZE];
} Warning;

// It starts zeroed, and its owner frees `items`.
typedef struct {
    Warning *items;
    size_t count, room;
} Warnings;

typedef struct {
    const char *name;
    double ms;
} Stage;

struct Context {
    // The owner may set these after context_open.
    const Backend *backend;
    int threads;
    size_t memory_limit; // bytes of host memory that the arena may hold; 0 for no limit
    double deadline_ms;  // by clock_ms; 0 for none
    Warnings *warnings;  // NULL if nobody listens to them
    bool loads_for_gpu;  // whether it decodes the inputs of work that a GPU will do
    // Called on the context's own thread, between two steps of the work. It may run other work to its end
    // in another context, on the same back end.
    void (*on_progress)(void *listener, const char *stage, double fraction);
    // Called on the same thread when an allocation would pass `memory_limit` by `more_bytes`. If it
    // returns true, the arena raises the limit by that much and the work goes on.
    bool (*ask_for_memory)(void *listener, size_t more_bytes);
    void *listener;

    // Any thread may set these two, at any time.
    atomic_bool cancel;
    atomic_int cores; // how many of `threads` the work may use from now on; 0 for all

    // The owner reads these.
    Status status;
    char message[CONTEXT_TEXT_SIZE];
    Stage stages[CONTEXT_MAX_STAGES];
    int stage_count;
    size_t host_bytes, host_peak, device_bytes, device_peak;

    // The rest is the runtime's own.
    const Backend *host;       // where context_alloc_host takes its memory
    struct ArenaBlock *blocks; // the arena, newest first
    uint64_t blocks_made;
    Stage *stage;
    double stage_began_ms;
    double fraction, reported_ms; // of the last report of progress
    struct Profile *profile;
};

// `threads` of 0 means every processor.
void context_open(Context *context, const Backend *backend, int threads);

// Ends the last stage and frees the arena. What the owner reads stays readable.
void context_close(Context *context);

// Whether a cancel or the deadline has come. Any thread may ask.
bool context_interrupted(const Context *context);

#endif
