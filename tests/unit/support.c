#include "tests/unit/support.h"

#include "api/io/allocate.h"
#include "api/io/json.h"
#include "api/request/body.h"
#include "api/request/draft.h"
#include "api/request/query.h"
#include "kernels/math/math.h"
#include "tests/unit/two_memories.h"

#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

#define KEPT_PATHS 16

static TestJob *try_request(const Backend *backend, int threads, const char *format, va_list arguments) {
    char *text;
    assert_true(vasprintf(&text, format, arguments) >= 0);
    TestJob *job = allocate(sizeof *job);
    json_t *body = json_parse(text, strlen(text), &job->problem);
    PathSource source = path_source(".");
    job->refused = !body || !request_read(&job->request, body, &source.base, &job->problem);
    json_decref(body);
    free(text);
    if (job->refused)
        return job;

    run_open(&job->run, &job->request, backend, threads, 0);
    if (!run_all(&job->run)) {
        problem_from_context(&job->problem, run_failure(&job->run));
        return job;
    }
    job->result = &job->run.result;
    job->digest = job->run.label.digest;
    job->summary = job->request.type->summary(job->result);
    return job;
}

TestJob *test_try(int threads, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    TestJob *job = try_request(backend_cpu(), threads, format, arguments);
    va_end(arguments);
    return job;
}

TestJob *test_run(int threads, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    TestJob *job = try_request(backend_cpu(), threads, format, arguments);
    va_end(arguments);
    if (!job->result)
        fail_msg("the job %s: %s", job->refused ? "was refused" : "failed", job->problem.detail);
    return job;
}

void test_digest_is(const char *digest, const char *format, ...) {
    const char *why;
    const struct {
        const Backend *backend;
        int threads;
    } places[] = {{backend_cpu(), 1}, {backend_cpu(), 2}, {backend_cpu(), 5}, {backend_gpu(&why), 2}};
    for (size_t i = 0; i < COUNT_OF(places) && places[i].backend; i++) {
        va_list arguments;
        va_start(arguments, format);
        TestJob *job = try_request(places[i].backend, places[i].threads, format, arguments);
        va_end(arguments);
        if (!job->digest || strcmp(job->digest, digest) != 0)
            fail_msg("on the %s with %d threads the job gave %s, not %s", places[i].backend->description,
                     places[i].threads, job->digest ? job->digest : job->problem.detail, digest);
        test_job_free(job);
    }
}

void test_job_free(TestJob *job) {
    if (!job->refused)
        run_close(&job->run);
    request_free(&job->request);
    json_decref(job->summary);
    problem_clear(&job->problem);
    free(job);
}

bool test_warned(const TestJob *job, const char *code) {
    for (size_t i = 0; i < job->run.warnings.count; i++)
        if (strcmp(job->run.warnings.items[i].code, code) == 0)
            return true;
    return false;
}

static SinkMemory write_in(Context *context, const Backend *gpu, TestJob *job, const Result *result,
                           const char *format, const char *query) {
    json_t *options = json_object();
    query_parse(options, query ? query : "");
    const Format *found = type_find_format(job->request.type, format, &job->problem);
    View view = {0};
    SinkMemory memory = {0};
    if (found && view_read(&view, found, options, &job->problem)) {
        Sink sink;
        sink_open(&sink, context, sink_to_memory, &memory);
        if (!view_write(&view, result, &job->run.label, job->request.params, gpu, &sink)) {
            problem_from_context(&job->problem, context);
            free(memory.bytes);
            memory = (SinkMemory){0};
        }
    }
    context_close(context);
    view_free(&view);
    json_decref(options);
    return memory;
}

SinkMemory test_try_write(TestJob *job, const char *format, const char *query) {
    assert_non_null(job->result);
    Context context;
    context_open(&context, backend_cpu(), job->run.computing.threads);
    return write_in(&context, NULL, job, job->result, format, query);
}

SinkMemory test_write(TestJob *job, const char *format, const char *query) {
    SinkMemory memory = test_try_write(job, format, query);
    if (!memory.bytes)
        fail_msg("%s was not written: %s", format, job->problem.detail);
    return memory;
}

static void assert_same_bytes(SinkMemory got, const SinkMemory *wanted, const TestJob *job, const char *view,
                              const char *place) {
    if (!got.bytes || got.size != wanted->size || memcmp(got.bytes, wanted->bytes, got.size) != 0)
        fail_msg("%s on the %s: %s", view, place, got.bytes ? "the bytes differ" : job->problem.detail);
    free(got.bytes);
}

void test_format_is_same_everywhere(TestJob *job, const char *format, const char *query) {
    char view[256];
    snprintf(view, sizeof view, "%s?%s", format, query ? query : "");
    SinkMemory wanted = test_write(job, format, query);
    Context context;
    const Backend *card = two_memories_open(&context, job->run.computing.threads + 2);
    Result guarded = two_memories_copy_result(&context, job->result);
    assert_same_bytes(write_in(&context, card, job, &guarded, format, query), &wanted, job, view,
                      card->description);
    const char *why;
    const Backend *gpu = backend_gpu(&why);
    if (gpu) {
        context_open(&context, backend_cpu(), 0);
        assert_same_bytes(write_in(&context, gpu, job, job->result, format, query), &wanted, job, view,
                          gpu->description);
    }
    free(wanted.bytes);
}

static View read_view(TestJob *job, const char *format, const char *query) {
    json_t *options = json_object();
    query_parse(options, query);
    View view;
    assert_true(
        view_read(&view, type_find_format(job->request.type, format, &job->problem), options, &job->problem));
    json_decref(options);
    return view;
}

static void discard(Context *context, void *target, const void *bytes, size_t size) {
}

void test_format_memory_suffices(TestJob *job, const char *format, const char *query) {
    View view = read_view(job, format, query);
    Context context;
    context_open(&context, backend_cpu(), 4);
    context.memory_limit = view_memory(&view, job->result);
    Sink sink;
    sink_open(&sink, &context, discard, NULL);
    if (!view_write(&view, job->result, &job->run.label, job->request.params, NULL, &sink))
        fail_msg("%s?%s: %s", format, query, context.message);
    context_close(&context);
    view_free(&view);
}

Scene test_scene(Context *context, TestJob *job, const char *format, const char *query) {
    View view = read_view(job, format, query);
    Draft draft = draft_open(context, &view, job->result, &job->run.label, job->request.params);
    draft_make(&draft, backend_cpu());
    if (!context_ok(context))
        fail_msg("%s?%s: %s", format, query, context->message);
    view_free(&view);
    return draft.scene;
}

const char *test_file(const void *bytes, size_t size) {
    static struct {
        int file;
        char path[32];
    } slots[KEPT_PATHS];
    static size_t made;
    size_t slot = made++ % KEPT_PATHS;
    if (made > KEPT_PATHS)
        close(slots[slot].file);
    slots[slot].file = memfd_create("test", MFD_CLOEXEC);
    assert_int_equal(write(slots[slot].file, bytes, size), size);
    snprintf(slots[slot].path, sizeof slots[slot].path, "/proc/self/fd/%d", slots[slot].file);
    return slots[slot].path;
}

const char *test_shared(const char *name) {
    static char paths[KEPT_PATHS][PATH_MAX];
    static size_t made;
    char *path = paths[made++ % KEPT_PATHS];
    const char *folder = getenv("SPRAWL_SHARED");
    snprintf(path, PATH_MAX, "%s/%s", folder ? folder : "../shared", name);
    if (access(path, R_OK) != 0)
        skip();
    return path;
}
