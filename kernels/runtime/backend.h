// A back end: where kernels run and their memory lives. Drivers reach it through context.h and
// primitives.h. It is a plain table, so a test can copy one and replace an entry to inject a fault.
#pragma once

#include "kernels/runtime/kernel.h"

typedef enum {
    REDUCE_SUM,
    REDUCE_MIN,
    REDUCE_MAX,
} Reduction;

// Entries report failure with context_fail. Those that take a context are not called once it has failed.
typedef struct Backend {
    bool is_gpu;
    const char *description; // "CPU", or the card's name
    size_t memory_total;     // bytes on the card; 0 for the CPU

    void *(*allocate)(Context *context, size_t bytes);
    void (*release)(void *memory, size_t bytes);
    void (*upload)(Context *context, void *to, const void *from, size_t bytes);
    void (*download)(Context *context, void *to, const void *from, size_t bytes);
    void (*copy)(Context *context, void *to, const void *from, size_t bytes);
    void (*fill)(Context *context, void *to, int byte, size_t bytes);
    void (*launch)(Context *context, const struct Kernel *kernel, uint32_t count, const void *args);
    void (*finish)(Context *context); // waits for all the work begun

    uint32_t (*scan)(Context *context, uint32_t *values, size_t count);
    uint32_t (*compact)(Context *context, const uint8_t *keep, size_t count, uint32_t *indices);
    void (*sort)(Context *context, uint64_t *keys, uint32_t *values, size_t count, int key_bits);
    uint64_t (*reduce)(Context *context, const uint64_t *values, size_t count, Reduction reduction);

    // Any thread may call these two. They give 0 for the CPU.
    size_t (*memory_held)(void); // bytes taken from the card, in use or kept for the next job
    size_t (*memory_free)(void); // bytes that a new job could get, with those kept for it
} Backend;

// Any number of threads may use it at once, each with its own context.
const Backend *backend_cpu(void);

// Opens the first GPU, for the life of the process and for one thread at a time.
// Without a usable one it returns NULL and sets `why` to a sentence that is never freed.
const Backend *backend_gpu(const char **why);

// The processors that this process may use, with the CPU quotas of its control groups taken into account.
int backend_cpu_count(void);
