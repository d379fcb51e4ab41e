// The CPU back end: host memory and the threads of crew.h.
#include "kernels/math/math.h"
#include "kernels/runtime/context.h"
#include "kernels/runtime/cpu_primitives.h"
#include "kernels/runtime/crew.h"

#include <stdlib.h>
#include <sys/mman.h>

#define HUGE_PAGE ((size_t)2 << 20)
#define COPY_PIECE ((size_t)2 << 20)
#define LEAST_TEAM_GRAINS 3 // with less work, one thread is faster than a team that meets after every step

static void *cpu_allocate(Context *context, size_t bytes) {
    // Huge pages make the first touch of a large block several times cheaper.
    bool large = bytes >= 2 * HUGE_PAGE;
    void *memory = NULL;
    if (posix_memalign(&memory, large ? HUGE_PAGE : CACHE_LINE, bytes) != 0) {
        context_fail(context, STATUS_OUT_OF_MEMORY, "the host has no %zu MiB of memory left", bytes >> 20);
        return NULL;
    }
    if (large)
        madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

static void cpu_release(void *memory, size_t bytes) {
    free(memory);
}

// A copy, or without `from` a fill.
typedef struct {
    char *to;
    const char *from;
    int byte;
    size_t bytes;
} Copy;

static void copy_piece(void *state, size_t piece, int thread) {
    const Copy *copy = state;
    size_t offset = piece * COPY_PIECE, bytes = MIN(COPY_PIECE, copy->bytes - offset);
    if (copy->from)
        memcpy(copy->to + offset, copy->from + offset, bytes);
    else
        memset(copy->to + offset, copy->byte, bytes);
}

static void copy_in_pieces(Context *context, Copy copy) {
    context_parallel(context, (copy.bytes + COPY_PIECE - 1) / COPY_PIECE, copy_piece, &copy);
}

static void cpu_copy(Context *context, void *to, const void *from, size_t bytes) {
    copy_in_pieces(context, (Copy){.to = to, .from = from, .bytes = bytes});
}

static void cpu_fill(Context *context, void *to, int byte, size_t bytes) {
    copy_in_pieces(context, (Copy){.to = to, .byte = byte, .bytes = bytes});
}

typedef struct {
    const Kernel *kernel;
    const void *args;
    size_t count;
} Launch;

static void run_grain(void *state, size_t grain, int thread) {
    const Launch *launch = state;
    size_t begin = grain * launch->kernel->grain, end = MIN(begin + launch->kernel->grain, launch->count);
    launch->kernel->run_range(launch->args, (uint32_t)begin, (uint32_t)end);
}

static void run_team_member(void *state, Team team) {
    const Launch *launch = state;
    launch->kernel->run_team(launch->args, team);
}

static void cpu_launch(Context *context, const Kernel *kernel, uint32_t count, const void *args) {
    Launch launch = {kernel, args, count};
    size_t grains = ((size_t)count + kernel->grain - 1) / kernel->grain;
    if (kernel->run_range)
        context_parallel(context, grains, run_grain, &launch);
    else if (grains < LEAST_TEAM_GRAINS)
        kernel->run_team(args, (Team){.rank = 0, .size = 1});
    else
        crew_run_team((uint32_t)context_cores(context), run_team_member, &launch);
}

static void cpu_finish(Context *context) {
}

static size_t no_card_memory(void) {
    return 0;
}

const Backend *backend_cpu(void) {
    static const Backend backend = {
        .description = "CPU",
        .allocate = cpu_allocate,
        .release = cpu_release,
        .upload = cpu_copy,
        .download = cpu_copy,
        .copy = cpu_copy,
        .fill = cpu_fill,
        .launch = cpu_launch,
        .finish = cpu_finish,
        .scan = cpu_scan,
        .compact = cpu_compact,
        .sort = cpu_sort,
        .reduce = cpu_reduce,
        .memory_held = no_card_memory,
        .memory_free = no_card_memory,
    };
    return &backend;
}
