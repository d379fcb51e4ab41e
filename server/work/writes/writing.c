#include "server/work/writes/writing.h"

#include "api/io/gzip.h"
#include "api/request/draft.h"
#include "kernels/math/math.h"
#include "server/store/holdings.h"
#include "server/system/metrics.h"
#include "server/work/writes/gpu_draft.h"

// For buffers, and for what libraries take outside the arena.
#define WRITE_OVERHEAD ((size_t)4 << 20)
// A light write is at most like a city's default map. The default picture of every type is short, and one
// core draws it in under a second.
#define LIGHT_WRITE_BYTES ((size_t)128 << 20)
#define SHORT_WRITE_BYTES ((size_t)384 << 20)
// A format's estimate is an upper bound, and mostly far above what a short write uses. So one starts with
// this much at most, and asks for more as it goes.
#define SHORT_WRITE_FIRST_BYTES ((size_t)16 << 20)
// Text takes far longer to print than its arrays take to read.
#define WEIGHT_OF_A_RESULT 8
#define STAGE "writing"

// What a format is written from.
typedef struct {
    const StoredResult *stored; // one of the next two
    StoredResult own;
    OpenResult *shared; // for a tile
    Request request;
} WriteSource;

void writing_size_up(Demand *demand, size_t result_bytes, size_t work_bytes) {
    size_t bytes = WEIGHT_OF_A_RESULT * result_bytes + work_bytes;
    demand->is_long = bytes > SHORT_WRITE_BYTES;
    demand->is_light = bytes <= LIGHT_WRITE_BYTES;
}

// Returns false if the write has turned out to be too large for the slot that it has.
static bool fits_its_slot(Writing *writing, size_t result_bytes, size_t work_bytes) {
    Demand before = writing->demand, *demand = &writing->demand;
    writing_size_up(demand, result_bytes, work_bytes);
    return (demand->is_long == before.is_long && demand->is_light == before.is_light) ||
           scheduler_keep_as(writing->workshop->scheduler, &writing->work, demand);
}

static ResultUser as_user(Writing *writing) {
    return (ResultUser){&writing->work, &writing->context};
}

static bool open_result(Writing *writing, WriteSource *source, Problem *problem) {
    const char *job = writing->order.job.id;
    if (!writing->order.view.tile) {
        source->stored = &source->own;
        return stored_result_open(&source->own, writing->workshop->store, job, problem);
    }
    source->shared = open_results_take(writing->open_results, job, as_user(writing), problem);
    source->stored = source->shared ? open_result_stored(source->shared) : NULL;
    return source->shared != NULL;
}

static bool reads_inputs(const Job *job, const View *view) {
    const Format *format = view->format;
    return job_type_find(job->type)->writers_read_inputs ||
           (format->reads_inputs && format->reads_inputs(view->options));
}

static bool open_source(Writing *writing, WriteSource *source, Problem *problem) {
    if (!open_result(writing, source, problem))
        return false;
    const Job *job = &writing->order.job;
    HeldSource held = held_source(writing->workshop->store, job->id);
    InputSource *inputs = reads_inputs(job, &writing->order.view) ? &held.base : NULL;
    return request_restore(&source->request, job->type, job->params, inputs, problem) ||
           held_source_blame(&held, problem);
}

// Each report of progress is a chance to make way, and a writer of text has no other.
static void drain_to_spool(Context *context, void *spool, const void *bytes, size_t size) {
    spool_drain(context, spool, bytes, size);
    context_progress(context, STAGE, 0);
}

// A write that the budget has refused memory would fare no better on the CPU, and starts again with more.
static void make_draft(Writing *writing, Draft *draft) {
    bool was_on_gpu = gpu_draft_make(writing->workshop, &writing->order.job, draft);
    if (!was_on_gpu || (writing->memory.refused == 0 && draft_forgive_gpu(draft)))
        draft_make(draft, backend_cpu());
}

// NULL if the format reads none, or is no tile and so makes its own.
static SharedAtlas *take_atlas(Writing *writing, const WriteSource *source) {
    const Format *format = writing->order.view.format;
    if (!source->shared || !format->make_atlas)
        return NULL;
    WriteCall call = {&writing->context, &source->stored->result, source->request.params};
    return open_result_take_atlas(source->shared, as_user(writing), &writing->memory, format->make_atlas,
                                  &call);
}

static void fill_spool(Writing *writing, const WriteSource *source, Spool *spool) {
    Gzip *gzip = writing->order.is_gzipped ? gzip_open(drain_to_spool, spool) : NULL;
    Sink sink;
    sink_open(&sink, &writing->context, gzip ? gzip_drain : drain_to_spool, gzip ? (void *)gzip : spool);
    context_progress(&writing->context, STAGE, 0);
    SharedAtlas *atlas = take_atlas(writing, source);
    Draft draft = draft_open_with_atlas(&writing->context, &writing->order.view, &source->stored->result,
                                        &source->stored->label, source->request.params,
                                        atlas ? shared_atlas_data(atlas) : NULL);
    make_draft(writing, &draft);
    draft_write(&draft, &sink);
    if (gzip)
        gzip_close(gzip, &writing->context);
    context_release(&writing->context, 0);
    // Another try may have to make the atlas again.
    if (atlas && writing->memory.refused > 0)
        writing->memory.refused += shared_atlas_bytes(atlas);
    shared_atlas_release(atlas);
}

static bool reserve_memory(Writing *writing, size_t bytes) {
    return reservation_try(&writing->memory, bytes) ||
           workshop_await_memory(writing->workshop, &writing->work, &writing->memory, bytes,
                                 &writing->context);
}

static bool ask_for_memory(void *listener, size_t more_bytes) {
    Writing *writing = listener;
    return reservation_grow(&writing->memory, more_bytes);
}

static void on_progress(void *listener, const char *stage, double fraction) {
    Writing *writing = listener;
    workshop_make_way(writing->workshop, &writing->work, &writing->context);
}

static size_t mapped_bytes(const WriteSource *source) {
    return source->own.mapping.size + request_input_bytes(&source->request);
}

static Spool *try_writing(Writing *writing, const WriteSource *source, size_t reserved, Problem *problem) {
    Context *context = &writing->context;
    Spool *spool = NULL;
    if (reserve_memory(writing, reserved)) {
        size_t mapped = mapped_bytes(source); // these pages are in the reservation, but not in the arena
        context->memory_limit = reserved > mapped ? reserved - mapped : 1;
        spool = spool_open(writing->workshop->store->quota, NULL, problem);
        if (spool)
            fill_spool(writing, source, spool);
    }
    reservation_give_back(&writing->memory);
    if (context->status == STATUS_OK)
        return spool;
    if (spool && spool->problem.status)
        *problem = spool->problem;
    else
        problem_from_context(problem, context);
    spool_close(spool);
    return NULL;
}

static Spool *write_source(Writing *writing, const WriteSource *source, size_t work_bytes, Problem *problem) {
    Context *context = &writing->context;
    context->ask_for_memory = ask_for_memory;
    context->on_progress = on_progress;
    context->listener = writing;
    scheduler_share_cores(writing->workshop->scheduler, &writing->work, context);
    writing->memory = (Reservation){writing->workshop->budget, writing->demand.is_long};
    size_t first_bytes = writing->demand.is_long ? work_bytes : MIN(work_bytes, SHORT_WRITE_FIRST_BYTES);
    size_t estimate = mapped_bytes(source) + WRITE_OVERHEAD + first_bytes;
    size_t bytes = MIN(estimate, budget_ordinary_limit(writing->workshop->budget));
    for (;;) {
        Spool *spool = try_writing(writing, source, bytes, problem);
        bytes = reservation_for_retry(&writing->memory);
        if (context->status != STATUS_OUT_OF_MEMORY || bytes == 0)
            return spool;
        context->status = STATUS_OK;
        problem_clear(problem);
    }
}

WritingEnd writing_run(Writing *writing, Spool **spool, Problem *problem) {
    const Workshop *workshop = writing->workshop;
    const WriteOrder *order = &writing->order;
    double began = clock_ms();
    writing->context.deadline_ms = began + 1000 * workshop->timeout;
    WritingEnd end = WRITING_DONE;
    WriteSource source = {0};
    *spool = NULL;
    if (open_source(writing, &source, problem)) {
        size_t work_bytes = view_memory(&order->view, &source.stored->result);
        if (fits_its_slot(writing, mapped_bytes(&source), work_bytes))
            *spool = write_source(writing, &source, work_bytes, problem);
        else
            end = WRITING_DEFERRED;
    }
    request_free(&source.request);
    stored_result_close(&source.own);
    open_result_release(source.shared);
    if (*spool)
        metrics_add(METRIC_FORMAT_SECONDS, (clock_ms() - began) / 1000, "type=\"%s\",format=\"%s%s\"",
                    order->job.type, order->view.tile ? "tiles/" : "", order->view.format->name);
    return end;
}
