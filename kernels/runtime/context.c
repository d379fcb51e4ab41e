// Opens and closes a context. Each of its services has a file of its own beside this one.
#include "kernels/runtime/context.h"

#include "kernels/runtime/profile.h"
#include "kernels/runtime/progress.h"

void context_open(Context *context, const Backend *backend, int threads) {
    *context = (Context){
        .backend = backend,
        .host = backend_cpu(),
        .threads = threads > 0 ? threads : backend_cpu_count(),
        .profile = profile_open(),
    };
}

void context_close(Context *context) {
    progress_end_stage(context);
    context_release(context, 0);
    profile_close(context->profile);
    context->profile = NULL;
}
