// Copies to, from and within the back end's memory.
#include "kernels/math/math.h"
#include "kernels/runtime/profile.h"
#include "kernels/runtime/progress.h"

#define BYTES_BETWEEN_REPORTS ((size_t)128 << 20)

typedef void Mover(Context *context, void *to, const void *from, size_t bytes);

static void transfer(Context *context, const char *name, Mover *move, void *to, const void *from,
                     size_t bytes) {
    for (size_t done = 0; done < bytes; done += BYTES_BETWEEN_REPORTS) {
        progress_keep_up(context);
        if (context->status != STATUS_OK)
            return;
        double began = profile_begin(context);
        move(context, (char *)to + done, (const char *)from + done, MIN(bytes - done, BYTES_BETWEEN_REPORTS));
        profile_end(context, name, began);
    }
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
