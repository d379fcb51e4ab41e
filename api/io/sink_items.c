#include "api/io/sink_items.h"

#include "kernels/math/math.h"

#define MAX_BLOCKS 32
#define BLOCK_BYTES (SINK_ITEMS_MEMORY / MAX_BLOCKS)
#define BLOCKS_FOR_A_THREAD 4

// The blocks that are filled at the same time.
typedef struct {
    ItemWriter *write;
    const void *state;
    size_t first, count; // items: the first of these blocks, and those of the whole list
    size_t block_items;
    char *bytes;
    size_t sizes[MAX_BLOCKS];
} ItemBlocks;

static void fill_block(void *state, size_t block, int thread) {
    ItemBlocks *blocks = state;
    char *start = blocks->bytes + block * BLOCK_BYTES, *out = start;
    size_t first = blocks->first + block * blocks->block_items;
    for (size_t i = first, end = MIN(first + blocks->block_items, blocks->count); i < end; i++)
        out = blocks->write(blocks->state, i, out);
    blocks->sizes[block] = (size_t)(out - start);
}

void sink_items(Sink *sink, size_t count, size_t most_bytes, ItemWriter *write, const void *state) {
    Context *context = sink->context;
    ItemBlocks blocks = {write, state, .count = count, .block_items = BLOCK_BYTES / most_bytes};
    size_t left = (count + blocks.block_items - 1) / blocks.block_items;
    size_t at_once = MIN(left, MIN(BLOCKS_FOR_A_THREAD * (size_t)context_threads(context), MAX_BLOCKS));
    blocks.bytes = context_alloc_host(context, at_once, BLOCK_BYTES);
    for (; left > 0 && context_ok(context); left -= at_once, blocks.first += at_once * blocks.block_items) {
        at_once = MIN(at_once, left);
        context_parallel(context, at_once, fill_block, &blocks);
        for (size_t block = 0; block < at_once && context_ok(context); block++)
            sink_write(sink, blocks.bytes + block * BLOCK_BYTES, blocks.sizes[block]);
    }
    context_free(context, blocks.bytes);
}
