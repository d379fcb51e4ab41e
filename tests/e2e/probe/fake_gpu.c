// Stands in for the GPU in the tests' build of the program: the CPU back end under another name, with
// the faults of a real card. PROBE_GPU is "sound", "lost", "corrupt" or "smudging"; without it there is no
// GPU.
#include "kernels/runtime/context.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CARD_BYTES ((size_t)64 << 20)

// The real back end keeps its state without locks, so only one thread may ever use it.
static bool is_owning_thread(void) {
    static _Atomic pid_t owner;
    pid_t first = 0;
    return atomic_compare_exchange_strong(&owner, &first, gettid()) || first == gettid();
}

static void *allocate_on_card(Context *context, size_t bytes) {
    if (!is_owning_thread())
        abort();
    if (bytes <= CARD_BYTES)
        return backend_cpu()->allocate(context, bytes);
    context_fail(context, STATUS_OUT_OF_MEMORY, "the job does not fit the GPU's free memory");
    return NULL;
}

// PROBE_GPU_FREE_MIB is what other programs have left of the card.
static size_t free_on_card(void) {
    const char *mebibytes = getenv("PROBE_GPU_FREE_MIB");
    return mebibytes ? strtoull(mebibytes, NULL, 10) << 20 : CARD_BYTES;
}

static void finish_and_die(Context *context) {
    context_fail(context, STATUS_DEVICE_LOST, "the GPU failed in a kernel (CUDA error 700)");
}

static void download_wrongly(Context *context, void *to, const void *from, size_t bytes) {
    memcpy(to, from, bytes);
    *(char *)to ^= 1;
}

// Spoils only pictures, whose pixels the probe makes with a fill.
static void fill_wrongly(Context *context, void *to, int byte, size_t bytes) {
    memset(to, byte ^ 1, bytes);
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): the name that the linker's --wrap asks for
const Backend *__wrap_backend_gpu(const char **why) {
    static Backend backend;
    const char *kind = getenv("PROBE_GPU");
    *why = "PROBE_GPU is not set";
    if (!kind)
        return NULL;
    backend = *backend_cpu();
    backend.is_gpu = true;
    backend.description = "Test card";
    backend.memory_total = CARD_BYTES;
    backend.memory_free = free_on_card;
    backend.allocate = allocate_on_card;
    if (strcmp(kind, "lost") == 0)
        backend.finish = finish_and_die;
    if (strcmp(kind, "corrupt") == 0)
        backend.download = download_wrongly;
    if (strcmp(kind, "smudging") == 0)
        backend.fill = fill_wrongly;
    return &backend;
}
