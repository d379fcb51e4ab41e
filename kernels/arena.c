// The context's memory: a list of blocks that is counted, limited and freed as a whole.
// Each block is its own allocation, so AddressSanitizer and compute-sanitizer see its bounds.
#include "kernels/context.h"

#include "kernels/math.h"
#include "kernels/profile.h"

#include <assert.h>
#include <stdlib.h>

typedef struct Block {
    struct Block *next;
    const Backend *owner;
    void *memory;
    size_t bytes;
    uint64_t serial;
} Block;

static size_t *counter_of(Context *context, const Backend *owner) {
    return owner->is_gpu ? &context->device_bytes : &context->host_bytes;
}

static bool fits_limit(Context *context, const Backend *owner, size_t bytes) {
    size_t limit = context->memory_limit;
    if (owner->is_gpu || limit == 0 || (bytes <= limit && context->host_bytes <= limit - bytes))
        return true;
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
    void *memory = owner->allocate(context, MAX(bytes, 1));
    profile_end(context, "(allocate)", began);
    if (!memory)
        return NULL;
    Block *block = malloc(sizeof *block);
    if (!block) {
        owner->release(memory);
        context_fail(context, STATUS_OUT_OF_MEMORY, "the host is out of memory");
        return NULL;
    }
    *block = (Block){context->blocks, owner, memory, bytes, context->blocks_made++};
    context->blocks = block;
    *counter_of(context, owner) += bytes;
    context->host_peak = MAX(context->host_peak, context->host_bytes);
    context->device_peak = MAX(context->device_peak, context->device_bytes);
    return memory;
}

// The link that points at the memory's block, or the list's empty last link.
static Block **find_link(Context *context, const void *memory) {
    Block **link = &context->blocks;
    while (*link && (*link)->memory != memory)
        link = &(*link)->next;
    return link;
}

static void *unlink_block(Block **link) {
    Block *block = *link;
    assert(block);
    void *memory = block->memory;
    *link = block->next;
    free(block);
    return memory;
}

static void free_block(Context *context, Block **link) {
    const Backend *owner = (*link)->owner;
    *counter_of(context, owner) -= (*link)->bytes;
    owner->release(unlink_block(link));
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
    return add_block(context, backend_cpu(), count, size);
}

void context_free(Context *context, const void *memory) {
    Block **link = find_link(context, memory);
    if (*link)
        free_block(context, link);
}

void *context_resize(Context *context, void *memory, size_t keep, size_t count, size_t size) {
    const Block *block = *find_link(context, memory);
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

static void transfer(Context *context, const char *name,
                     void (*move)(Context *, void *, const void *, size_t), void *to, const void *from,
                     size_t bytes) {
    if (bytes == 0 || context->status != STATUS_OK)
        return;
    double began = profile_begin(context);
    move(context, to, from, bytes);
    profile_end(context, name, began);
}

void context_upload(Context *context, void *to, const void *from_host, size_t bytes) {
    transfer(context, "(upload)", context->backend->upload, to, from_host, bytes);
}

void context_download(Context *context, void *to_host, const void *from, size_t bytes) {
    transfer(context, "(download)", context->backend->download, to_host, from, bytes);
    if (context->status != STATUS_OK && to_host)
        memset(to_host, 0, bytes);
}

void context_copy(Context *context, void *to, const void *from, size_t bytes) {
    transfer(context, "(copy)", context->backend->copy, to, from, bytes);
}

void context_fill(Context *context, void *to, int byte, size_t bytes) {
    if (bytes == 0 || context->status != STATUS_OK)
        return;
    double began = profile_begin(context);
    context->backend->fill(context, to, byte, bytes);
    profile_end(context, "(fill)", began);
}

const void *context_import(Context *context, const void *host, size_t bytes) {
    if (!context->backend->is_gpu || !host)
        return host;
    void *memory = context_alloc(context, bytes, 1);
    context_upload(context, memory, host, bytes);
    return memory;
}

// What is exported stays in the count of host bytes: the job still holds it.
void *context_export(Context *context, void *memory, size_t bytes) {
    if (context->status != STATUS_OK)
        return NULL;
    const Block *block = *find_link(context, memory);
    assert(block && bytes <= block->bytes);
    if (block->owner->is_gpu) {
        void *host = context_alloc_host(context, bytes, 1);
        transfer(context, "(download)", context->backend->download, host, memory, bytes);
        context_free(context, memory);
        memory = host;
    }
    return context->status == STATUS_OK ? unlink_block(find_link(context, memory)) : NULL;
}
