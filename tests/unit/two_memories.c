#include "tests/unit/two_memories.h"

#include <assert.h>
#include <string.h>
#include <sys/mman.h>

#define MAX_BLOCKS 1024
#define UNSET_BYTE 0xa5 // fills new memory, since a card's is not cleared

typedef enum {
    ON_HOST = 1,
    ON_CARD = 2,
} Side;

static struct {
    void *memory;
    size_t bytes;
    Side side;
} blocks[MAX_BLOCKS];
static size_t block_count;
static unsigned open_sides = ON_HOST;

static void guard(size_t block) {
    int access = blocks[block].side & open_sides ? PROT_READ | PROT_WRITE : PROT_NONE;
    mprotect(blocks[block].memory, blocks[block].bytes, access);
}

// Returns the sides that were open before.
static unsigned open_only(unsigned sides) {
    unsigned before = open_sides;
    open_sides = sides;
    for (size_t block = 0; block < block_count; block++)
        if (blocks[block].side & (before ^ sides))
            guard(block);
    return before;
}

static void *allocate_on(Side side, size_t bytes) {
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert(memory != MAP_FAILED && block_count < MAX_BLOCKS);
    memset(memory, UNSET_BYTE, bytes);
    blocks[block_count].memory = memory;
    blocks[block_count].bytes = bytes;
    blocks[block_count].side = side;
    guard(block_count++);
    return memory;
}

static void *allocate_on_host(Context *context, size_t bytes) {
    return allocate_on(ON_HOST, bytes);
}

static void *allocate_on_card(Context *context, size_t bytes) {
    return allocate_on(ON_CARD, bytes);
}

static void release(void *memory, size_t bytes) {
    size_t block = 0;
    while (blocks[block].memory != memory)
        block++;
    blocks[block] = blocks[--block_count];
    munmap(memory, bytes);
}

static void transfer(Context *context, void *to, const void *from, size_t bytes) {
    unsigned before = open_only(ON_HOST | ON_CARD);
    memcpy(to, from, bytes);
    open_only(before);
}

static void fill(Context *context, void *to, int byte, size_t bytes) {
    unsigned before = open_only(ON_CARD);
    memset(to, byte, bytes);
    open_only(before);
}

// A launch's arguments travel with it, so they may lie in host memory.
static void launch(Context *context, const Kernel *kernel, uint32_t count, const void *args) {
    _Alignas(max_align_t) char copy[kernel->args_size];
    memcpy(copy, args, kernel->args_size);
    unsigned before = open_only(ON_CARD);
    backend_cpu()->launch(context, kernel, count, copy);
    open_only(before);
}

// The CPU's primitives take scratch memory of both kinds.
static uint32_t scan(Context *context, uint32_t *values, size_t count) {
    unsigned before = open_only(ON_HOST | ON_CARD);
    uint32_t sum = backend_cpu()->scan(context, values, count);
    open_only(before);
    return sum;
}

static uint32_t compact(Context *context, const uint8_t *keep, size_t count, uint32_t *indices) {
    unsigned before = open_only(ON_HOST | ON_CARD);
    uint32_t kept = backend_cpu()->compact(context, keep, count, indices);
    open_only(before);
    return kept;
}

static void sort(Context *context, uint64_t *keys, uint32_t *values, size_t count, int key_bits) {
    unsigned before = open_only(ON_HOST | ON_CARD);
    backend_cpu()->sort(context, keys, values, count, key_bits);
    open_only(before);
}

static uint64_t reduce(Context *context, const uint64_t *values, size_t count, Reduction reduction) {
    unsigned before = open_only(ON_HOST | ON_CARD);
    uint64_t value = backend_cpu()->reduce(context, values, count, reduction);
    open_only(before);
    return value;
}

const Backend *two_memories_open(Context *context, int threads) {
    static Backend host, card;
    host = *backend_cpu();
    host.allocate = allocate_on_host;
    host.release = release;
    card = host;
    card.is_gpu = true;
    card.description = "stand-in card";
    card.allocate = allocate_on_card;
    card.upload = card.download = card.copy = transfer;
    card.fill = fill;
    card.launch = launch;
    card.scan = scan;
    card.compact = compact;
    card.sort = sort;
    card.reduce = reduce;
    context_open(context, &host, threads);
    context->host = &host;
    return &card;
}

Result two_memories_copy_result(Context *context, const Result *result) {
    Result copy = *result;
    for (Array *array = copy.arrays; array < copy.arrays + copy.count; array++) {
        void *data = context_alloc_host(context, array_bytes(array), 1);
        if (array_bytes(array) > 0)
            memcpy(data, array->data, array_bytes(array));
        array->data = data;
        array->owned = false;
    }
    return copy;
}
