// The context's memory: a list of blocks that is counted, limited and freed as a whole.
// Each block is its own allocation, so AddressSanitizer and compute-sanitizer see its bounds.
#include "kernels/runtime/context.h"

#include "kernels/math/math.h"
#include "kernels/runtime/profile.h"

#include <assert.h>
#include <stdlib.h>

typedef struct ArenaBlock {
    struct ArenaBlock *next;
    const Backend *owner;
    void *memory;
    size_t bytes;
    uint64_t serial;
} ArenaBlock;

static size_t *counter_of(Context *context, const Backend *owner) {
    return owner->is_gpu ? &context->device_bytes : &context->host_bytes;
}

// An empty block takes a byte, so that it has an address of its own.
static size_t taken_bytes(size_t bytes) {
    return MAX(bytes, 1);
}

static bool fits_limit(Context *context, const Backend *owner, size_t bytes) {
    size_t limit = context->memory_limit;
    size_t needed = context->host_bytes + bytes;
    if (owner->is_gpu || limit == 0 || needed <= limit)
        return true;
    if (context->ask_for_memory && context->ask_for_memory(context->listener, needed - limit)) {
        context->memory_limit = needed;
        return true;
    }
    // The owner may have refused because the work was canceled, or timed out, while it waited for room.
    if (!context_ok(context))
        return false;
    return context_fail(context, STATUS_OUT_OF_MEMORY,
                        "the work needs more than the %zu MiB of memory that it may use (--max-memory)",
                        limit >> 20);
}

static void *add_block(Context *context, const Backend *owner, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        context_fail(context, STATUS_OUT_OF_MEMORY, "the work needs more memory than can be addressed");
    if (context->status != STATUS_OK || !fits_limit(context, owner, bytes))
        return NULL;
    double began = profile_begin(context);
    void *memory = owner->allocate(context, taken_bytes(bytes));
    profile_end(context, "(allocate)", began);
    if (!memory)
        return NULL;
    ArenaBlock *block = malloc(sizeof *block);
    if (!block) {
        owner->release(memory, taken_bytes(bytes));
        context_fail(context, STATUS_OUT_OF_MEMORY, "the host is out of memory");
        return NULL;
    }
    *block = (ArenaBlock){context->blocks, owner, memory, bytes, context->blocks_made++};
    context->blocks = block;
    *counter_of(context, owner) += bytes;
    context->host_peak = MAX(context->host_peak, context->host_bytes);
    context->device_peak = MAX(context->device_peak, context->device_bytes);
    return memory;
}

// The link that points at the memory's block, or the list's empty last link.
static ArenaBlock **find_link(Context *context, const void *memory) {
    ArenaBlock **link = &context->blocks;
    while (*link && (*link)->memory != memory)
        link = &(*link)->next;
    return link;
}

static void *unlink_block(ArenaBlock **link) {
    ArenaBlock *block = *link;
    assert(block);
    void *memory = block->memory;
    *link = block->next;
    free(block);
    return memory;
}

static void free_block(Context *context, ArenaBlock **link) {
    const Backend *owner = (*link)->owner;
    size_t bytes = (*link)->bytes;
    *counter_of(context, owner) -= bytes;
    owner->release(unlink_block(link), taken_bytes(bytes));
}

void *context_alloc(Context *context, size_t count, size_t size) {
    return add_block(context, context->backend, count, size);
}

void *context_alloc_filled(Context *context, size_t count, size_t size, int byte) {
    void *memory = context_alloc(context, count, size);
    context_fill(context, memory, byte, count * size);
    return context->status == STATUS_OK ? memory : NULL;
}

void *context_alloc_host(Context *context, size_t count, size_t size) {
    return add_block(context, context->host, count, size);
}

void *context_alloc_host_filled(Context *context, size_t count, size_t size, int byte) {
    void *memory = context_alloc_host(context, count, size);
    if (memory)
        context->host->fill(context, memory, byte, count * size);
    return memory;
}

void context_free(Context *context, const void *memory) {
    ArenaBlock **link = find_link(context, memory);
    if (*link)
        free_block(context, link);
}

void *context_resize(Context *context, void *memory, size_t keep, size_t count, size_t size) {
    const ArenaBlock *block = *find_link(context, memory);
    const Backend *owner = block ? block->owner : context->backend;
    void *larger = add_block(context, owner, count, size);
    if (larger && keep > 0)
        owner->copy(context, larger, memory, keep * size);
    context_free(context, memory);
    return context->status == STATUS_OK ? larger : NULL;
}

uint64_t context_mark(const Context *context) {
    return context->blocks_made;
}

void context_release(Context *context, uint64_t mark) {
    while (context->blocks && context->blocks->serial >= mark)
        free_block(context, &context->blocks);
}

const void *context_import(Context *context, const void *host, size_t bytes) {
    if (!context->backend->is_gpu || !host)
        return host;
    void *memory = context_alloc(context, bytes, 1);
    context_upload(context, memory, host, bytes);
    return memory;
}

void *context_fetch(Context *context, void *memory, size_t bytes) {
    const ArenaBlock *block = *find_link(context, memory);
    if (!block || !block->owner->is_gpu)
        return memory;
    assert(bytes <= block->bytes);
    void *host = context_alloc_host(context, bytes, 1);
    context_download(context, host, memory, bytes);
    context_free(context, memory);
    return host;
}

void context_switch_backend(Context *context, const Backend *backend) {
    for (ArenaBlock **link = &context->blocks; *link;) {
        if ((*link)->owner->is_gpu)
            free_block(context, link);
        else
            link = &(*link)->next;
    }
    context->backend = backend;
}

void context_hand_over(Context *context, Context *keeper) {
    assert(context->device_bytes == 0 && !keeper->blocks);
    keeper->blocks = context->blocks;
    keeper->blocks_made = context->blocks_made;
    keeper->host_bytes = context->host_bytes;
    context->blocks = NULL;
    context->host_bytes = 0;
}

// An exported block still counts toward the context's host bytes, since the job still holds it.
void *context_export(Context *context, void *memory, size_t bytes) {
    memory = context_fetch(context, memory, bytes);
    return context->status == STATUS_OK ? unlink_block(find_link(context, memory)) : NULL;
}
