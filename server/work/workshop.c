#include "server/work/workshop.h"

bool workshop_await_memory(const Workshop *workshop, Work *work, Reservation *memory, size_t bytes,
                           Context *waiting) {
    scheduler_set_stalled(workshop->scheduler, work, true);
    bool is_reserved = reservation_take(memory, bytes, waiting);
    scheduler_set_stalled(workshop->scheduler, work, false);
    return is_reserved;
}

void workshop_make_way(const Workshop *workshop, Work *work, Context *context) {
    if (context->backend->is_gpu)
        context->deadline_ms += gpu_worker_make_way(workshop->gpu_worker);
    else
        context->deadline_ms += scheduler_make_way(workshop->scheduler, work, context);
}
