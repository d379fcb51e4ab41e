// `sprawl check`: an operator's test that a node's GPU gives the same answers as its CPU.
#include "server/cli/commands.h"

#include "api/request/draft.h"
#include "api/request/query.h"
#include "api/request/run.h"
#include "server/system/hasher.h"

// Options that lead to other kernels than the defaults do. Each is tried with the formats that take it.
static const char *const queries[] = {"", "azimuth=30", "zoom=6", "max_triangles=10000", NULL};

typedef struct {
    char hash[HASH_SIZE]; // of a result or a file
    double ms;
    Status status;
    char message[CONTEXT_TEXT_SIZE];
} Answer;

typedef struct {
    int tried, agreed;
} Score;

typedef struct {
    Hardware hardware;
    Score jobs, formats;
} Check;

static void note_failure(Answer *answer, const Context *context) {
    answer->status = context->status;
    memcpy(answer->message, context->message, sizeof answer->message);
}

// Ends the line that names what was tried.
static bool compare(const Answer *gpu, const Answer *cpu, Score *score) {
    score->tried++;
    if (gpu->status != STATUS_OK || cpu->status != STATUS_OK) {
        bool is_gpu = gpu->status != STATUS_OK;
        printf("FAILED on the %s: %s\n", is_gpu ? "gpu" : "cpu", (is_gpu ? gpu : cpu)->message);
        return false;
    }
    bool agrees = strcmp(gpu->hash, cpu->hash) == 0;
    printf("gpu %9.1f ms  cpu %9.1f ms  ", gpu->ms, cpu->ms);
    if (agrees)
        printf("ok %s\n", gpu->hash);
    else
        printf("DIFFERENT: gpu %s, cpu %s\n", gpu->hash, cpu->hash);
    score->agreed += agrees;
    return agrees;
}

static void drain_to_hasher(Context *context, void *hasher, const void *bytes, size_t size) {
    hasher_add(hasher, bytes, size);
}

// `gpu` is NULL for the CPU.
static Answer write_on(const Backend *gpu, const Run *run, const View *view) {
    Context context;
    context_open(&context, backend_cpu(), run->computing.threads);
    Hasher *hasher = hasher_create();
    Sink sink;
    sink_open(&sink, &context, drain_to_hasher, hasher);
    double began = clock_ms();
    view_write(view, &run->result, &run->label, run->request->params, gpu, &sink);
    Answer answer = {.ms = clock_ms() - began};
    hasher_finish(hasher, answer.hash);
    note_failure(&answer, &context);
    context_close(&context);
    return answer;
}

static void check_view(Check *check, const Run *run, const View *view, const char *query) {
    Answer cpu = write_on(NULL, run, view);
    if (cpu.status == STATUS_INVALID)
        return; // such as the mesh of a hull in the plane
    Answer gpu = write_on(check->hardware.gpu, run, view);
    printf("%-13s   %-4s %-29s ", "", view->format->name, query);
    compare(&gpu, &cpu, &check->formats);
}

static void check_format(Check *check, const Run *run, const Format *format) {
    for (const char *const *query = queries; *query; query++) {
        json_t *options = json_object();
        query_parse(options, *query);
        View view;
        Problem refusal = {0};
        if (view_read(&view, format, options, &refusal))
            check_view(check, run, &view, *query);
        view_free(&view);
        problem_clear(&refusal);
        json_decref(options);
    }
}

// The caller closes `run`.
static Answer compute_on(const Backend *backend, const Request *request, int threads, Run *run) {
    Answer answer = {0};
    run_open(run, request, backend, threads, 0);
    if (!run_all(run))
        note_failure(&answer, run_failure(run));
    snprintf(answer.hash, sizeof answer.hash, "%s", run->label.digest);
    answer.ms = run->compute_ms;
    return answer;
}

// A text format is printed from the same scene as a binary one, and takes far longer.
static void check_request(Check *check, const Request *request) {
    Run run;
    Answer gpu = compute_on(check->hardware.gpu, request, check->hardware.threads, &run);
    run_close(&run);
    Answer cpu = compute_on(backend_cpu(), request, check->hardware.threads, &run);
    bool agrees = compare(&gpu, &cpu, &check->jobs);
    for (const Format *format = request->type->formats; agrees && format->name; format++)
        if (format->cpu_ms && !format->is_text)
            check_format(check, &run, format);
    run_close(&run);
}

static void check_example(Check *check, const JobType *type, const Example *example) {
    printf("%-13s %-36s ", type->name, example->title);
    fflush(stdout);
    Request request;
    Problem problem = {0};
    if (request_restore(&request, type->name, example->params, NULL, &problem)) {
        check_request(check, &request);
    } else {
        printf("FAILED: %s\n", problem.detail);
        check->jobs.tried++;
    }
    request_free(&request);
    problem_clear(&problem);
}

int command_check(const Settings *settings) {
    Check check = {0};
    if (!hardware_open(&check.hardware, DEVICE_GPU, settings))
        return EXIT_FAILED;
    printf("%s against %d CPU threads\n", check.hardware.gpu->description, check.hardware.threads);
    for (const JobType *const *type = job_types; *type; type++)
        for (const Example *example = (*type)->examples; example->title; example++)
            check_example(&check, *type, example);
    printf("%d of %d jobs gave the same digest on both\n", check.jobs.agreed, check.jobs.tried);
    printf("%d of %d pictures and meshes had the same bytes\n", check.formats.agreed, check.formats.tried);
    return check.jobs.agreed == check.jobs.tried && check.formats.agreed == check.formats.tried ? 0
                                                                                                : EXIT_FAILED;
}
