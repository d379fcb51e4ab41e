// Stands in for the GPU in the tests' build of the program: the CPU back end under another name, with
// the faults of a real card. PROBE_GPU is "sound", "lost" or "corrupt"; without it there is no GPU.
#include "kernels/context.h"

#include <stdlib.h>
#include <string.h>

#define CARD_BYTES ((size_t)64 << 20)

static void *allocate_on_card(Context *context, size_t bytes) {
    if (bytes <= CARD_BYTES)
        return backend_cpu()->allocate(context, bytes);
    context_fail(context, STATUS_OUT_OF_MEMORY, "the job does not fit the GPU's free memory");
    return NULL;
}

static void finish_and_die(Context *context) {
    context_fail(context, STATUS_DEVICE_LOST, "the GPU failed in a kernel (CUDA error 700)");
}

static void download_wrongly(Context *context, void *to, const void *from, size_t bytes) {
    memcpy(to, from, bytes);
    *(char *)to ^= 1;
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
    backend.allocate = allocate_on_card;
    if (strcmp(kind, "lost") == 0)
        backend.finish = finish_and_die;
    if (strcmp(kind, "corrupt") == 0)
        backend.download = download_wrongly;
    return &backend;
}
