// Allocates small things whose size is bounded, and aborts if it cannot. Anything whose size a user chooses
// must come from a context's arena instead, where running out only fails the job.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A process that cannot get a few bytes cannot report that to a user either.
static inline _Noreturn void out_of_memory(void) {
    fputs("sprawl: out of memory\n", stderr);
    abort();
}

// Zeroed, and never NULL.
static inline void *allocate(size_t size) {
    void *memory = calloc(1, size ? size : 1);
    if (!memory)
        out_of_memory();
    return memory;
}

// Never NULL. The new part is not zeroed.
static inline void *reallocate(void *memory, size_t size) {
    void *moved = realloc(memory, size ? size : 1);
    if (!moved)
        out_of_memory();
    return moved;
}

// NULL stays NULL.
static inline char *copy_text(const char *text) {
    if (!text)
        return NULL;
    size_t size = strlen(text) + 1;
    return memcpy(allocate(size), text, size);
}
