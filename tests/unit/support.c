#include "tests/unit/support.h"

#include "api/allocate.h"
#include "api/json.h"
#include "api/view.h"

#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

#define KEPT_PATHS 16

static TestJob *try_request(int threads, const char *format, va_list arguments) {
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

    run_open(&job->run, &job->request, backend_cpu(), threads, 0);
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
    TestJob *job = try_request(threads, format, arguments);
    va_end(arguments);
    return job;
}

TestJob *test_run(int threads, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    TestJob *job = try_request(threads, format, arguments);
    va_end(arguments);
    if (!job->result)
        fail_msg("the job %s: %s", job->refused ? "was refused" : "failed", job->problem.detail);
    return job;
}

void test_job_free(TestJob *job) {
    if (!job->refused)
        run_close(&job->run);
    request_free(&job->request);
    json_decref(job->summary);
    problem_clear(&job->problem);
    free(job);
}

static bool context_warned(const Context *context, const char *code) {
    for (int i = 0; i < context->warning_count; i++)
        if (strcmp(context->warnings[i].code, code) == 0)
            return true;
    return false;
}

bool test_warned(const TestJob *job, const char *code) {
    return context_warned(&job->run.loading, code) || context_warned(&job->run.computing, code);
}

SinkMemory test_try_write(TestJob *job, const char *format, const char *query) {
    assert_non_null(job->result);
    json_t *options = json_object();
    query_parse(options, query ? query : "");
    const Format *found = type_find_format(job->request.type, format, &job->problem);
    View view = {0};
    SinkMemory memory = {0};
    if (found && view_read(&view, found, options, &job->problem)) {
        Context context;
        context_open(&context, backend_cpu(), job->run.computing.threads);
        Sink sink;
        sink_open(&sink, &context, sink_to_memory, &memory);
        if (!view_write(&view, job->result, &job->run.label, job->request.params, &sink)) {
            problem_from_context(&job->problem, &context);
            free(memory.bytes);
            memory = (SinkMemory){0};
        }
        context_close(&context);
    }
    view_free(&view);
    json_decref(options);
    return memory;
}

SinkMemory test_write(TestJob *job, const char *format, const char *query) {
    SinkMemory memory = test_try_write(job, format, query);
    if (!memory.bytes)
        fail_msg("%s was not written: %s", format, job->problem.detail);
    return memory;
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
