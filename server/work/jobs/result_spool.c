// Hashing a large result and writing it each keep one core busy, so they are done side by side. The file's
// header names the digest, so it is written with a blank one first, and again at the end.
#include "server/work/jobs/result_spool.h"

#include "api/io/text.h"

#define LEAST_BYTES_FOR_TWO_THREADS ((size_t)1 << 20)

enum {
    STEP_WRITE,
    STEP_DIGEST,
    STEP_COUNT,
};

typedef struct {
    Spool *spool;
    Run *run;
    ResultLabel blank_label;
    bool is_written;
} Storing;

static void take_step(void *state, size_t step, int thread) {
    Storing *storing = state;
    if (step == STEP_DIGEST) {
        run_digest(storing->run);
        return;
    }
    Context context = {0};
    Sink sink;
    sink_open(&sink, &context, spool_drain, storing->spool);
    safetensors_write(&sink, &storing->run->result, &storing->blank_label);
    storing->is_written = sink_flush(&sink);
}

static bool is_large(const Result *result) {
    size_t bytes = 0;
    for (int i = 0; i < result->count; i++)
        bytes += array_bytes(&result->arrays[i]);
    return bytes >= LEAST_BYTES_FOR_TWO_THREADS;
}

static bool rewrite_header(Spool *spool, const Run *run, Problem *problem) {
    Text text;
    Sink *sink = text_open(&text);
    safetensors_write_header(sink, &run->result, &run->label);
    size_t size = sink_size(sink);
    char *header = text_close(&text);
    bool is_written = spool_rewrite_start(spool, header, size, problem);
    free(header);
    return is_written;
}

bool result_spool_write(Spool *spool, Run *run, int threads, Problem *problem) {
    Storing storing = {spool, run, run->label};
    memset(storing.blank_label.digest, '0', DIGEST_SIZE - 1);
    Context context;
    context_open(&context, backend_cpu(), is_large(&run->result) ? threads : 1);
    context_parallel(&context, STEP_COUNT, take_step, &storing);
    context_close(&context);
    if (!storing.is_written)
        *problem = spool->problem;
    return storing.is_written && rewrite_header(spool, run, problem);
}
