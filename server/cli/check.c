// `sprawl check`: an operator's test that a node's GPU gives the same answers as its CPU.
#include "server/cli/check.h"

#include "api/io/allocate.h"
#include "api/request/draft.h"
#include "api/request/query.h"
#include "api/request/run.h"
#include "server/cli/commands.h"
#include "server/system/hasher.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#define TILES_FOLDER "tiles/"

// Options that lead to other kernels than the defaults do. Each is tried on every example, with the formats
// that take it.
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

// Opens the result of the trial before, whatever it is asked for.
typedef struct {
    InputSource base;
    int file; // -1 if there is none
} PreviousTrial;

typedef struct {
    const Hardware *hardware;
    FILE *report;
    PreviousTrial previous;
    Score jobs, formats;
} Check;

static void note_failure(Answer *answer, const Context *context) {
    answer->status = context->status;
    memcpy(answer->message, context->message, sizeof answer->message);
}

// Ends the line that names what was tried.
static bool compare(FILE *report, const Answer *gpu, const Answer *cpu, Score *score) {
    score->tried++;
    if (gpu->status != STATUS_OK || cpu->status != STATUS_OK) {
        bool is_gpu = gpu->status != STATUS_OK;
        fprintf(report, "FAILED on the %s: %s\n", is_gpu ? "gpu" : "cpu", (is_gpu ? gpu : cpu)->message);
        return false;
    }
    bool agrees = strcmp(gpu->hash, cpu->hash) == 0;
    fprintf(report, "gpu %9.1f ms  cpu %9.1f ms  ", gpu->ms, cpu->ms);
    if (agrees)
        fprintf(report, "ok %s\n", gpu->hash);
    else
        fprintf(report, "DIFFERENT: gpu %s, cpu %s\n", gpu->hash, cpu->hash);
    score->agreed += agrees;
    return agrees;
}

// The same for what could not be tried.
static void refuse(FILE *report, const Problem *problem, Score *score) {
    score->tried++;
    fprintf(report, "FAILED: %s\n", problem->detail);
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

static void begin_view_line(const Check *check, const char *name, const char *query) {
    fprintf(check->report, "%-13s   %-4s %-29s ", "", name, query);
    fflush(check->report);
}

static void compare_view(Check *check, const Run *run, const View *view, const Answer *cpu) {
    Answer gpu = write_on(check->hardware->gpu, run, view);
    compare(check->report, &gpu, cpu, &check->formats);
}

// A query that makes no sense for the format or the result, such as the mesh of a line, is passed over.
static void check_query(Check *check, const Run *run, const Format *format, const char *query) {
    json_t *options = json_object();
    query_parse(options, query);
    View view;
    Problem refusal = {0};
    if (view_read(&view, format, options, &refusal)) {
        Answer cpu = write_on(NULL, run, &view);
        if (cpu.status != STATUS_INVALID) {
            begin_view_line(check, format->name, query);
            compare_view(check, run, &view, &cpu);
        }
    }
    view_free(&view);
    problem_clear(&refusal);
    json_decref(options);
}

// A text format is printed from the same scene as a binary one, and takes far longer.
static void check_example_views(Check *check, const Run *run) {
    for (const Format *format = run->request->type->formats; format->name; format++)
        for (const char *const *query = queries; *query && format->cpu_ms && !format->is_text; query++)
            check_query(check, run, format, *query);
}

// `name` is a format's, or a tile's path. Call view_free even if this fails.
static bool read_named_view(View *view, const JobType *type, const char *name, const json_t *options,
                            Problem *problem) {
    *view = (View){0};
    if (strncmp(name, TILES_FOLDER, strlen(TILES_FOLDER)) != 0) {
        const Format *format = type_find_format(type, name, problem);
        return format && view_read(view, format, options, problem);
    }
    bool is_read = view_read_tile(view, type, name + strlen(TILES_FOLDER), options, problem);
    view->links = (TileLinks){copy_text(TILES_FOLDER), copy_text("")};
    return is_read;
}

static void check_trial_view(Check *check, const Run *run, const char *address) {
    char *name = copy_text(address), *query = name;
    strsep(&query, "?");
    begin_view_line(check, name, query ? query : "");
    json_t *options = json_object();
    query_parse(options, query ? query : "");
    View view;
    Problem problem = {0};
    if (read_named_view(&view, run->request->type, name, options, &problem)) {
        Answer cpu = write_on(NULL, run, &view);
        compare_view(check, run, &view, &cpu);
    } else {
        refuse(check->report, &problem, &check->formats);
    }
    view_free(&view);
    problem_clear(&problem);
    json_decref(options);
    free(name);
}

static int open_previous(InputSource *source, ReferenceKind kind, const char *name,
                         char why[INPUT_WHY_SIZE]) {
    int file = fcntl(((PreviousTrial *)source)->file, F_DUPFD_CLOEXEC, 0);
    if (file < 0)
        snprintf(why, INPUT_WHY_SIZE, "names the trial before, which has left no result");
    return file;
}

static void forget_previous(PreviousTrial *previous) {
    if (previous->file >= 0)
        close(previous->file);
    previous->file = -1;
}

// Stores the result in a new file in memory. The request may still have the last one mapped.
static void keep_as_previous(PreviousTrial *previous, const Run *run) {
    Context context;
    context_open(&context, backend_cpu(), 1);
    previous->file = memfd_create("trial", MFD_CLOEXEC);
    Sink sink;
    sink_open(&sink, &context, sink_to_descriptor, &previous->file);
    safetensors_write(&sink, &run->result, &run->label);
    if (!sink_flush(&sink))
        forget_previous(previous);
    context_close(&context);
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

// `trial` is NULL for an example.
static void check_request(Check *check, const Request *request, const Trial *trial) {
    Run run;
    Answer gpu = compute_on(check->hardware->gpu, request, check->hardware->threads, &run);
    run_close(&run);
    Answer cpu = compute_on(backend_cpu(), request, check->hardware->threads, &run);
    bool agrees = compare(check->report, &gpu, &cpu, &check->jobs);
    if (trial && cpu.status == STATUS_OK)
        keep_as_previous(&check->previous, &run);
    if (agrees && !trial)
        check_example_views(check, &run);
    for (size_t i = 0; agrees && trial && i < TRIAL_MAX_VIEWS && trial->views[i]; i++)
        check_trial_view(check, &run, trial->views[i]);
    run_close(&run);
}

static void check_job(Check *check, const JobType *type, const char *title, const char *params,
                      const Trial *trial) {
    fprintf(check->report, "%-13s %-36s ", type->name, title);
    fflush(check->report);
    Request request;
    Problem problem = {0};
    bool is_read = request_restore(&request, type->name, params, &check->previous.base, &problem);
    forget_previous(&check->previous);
    if (is_read)
        check_request(check, &request, trial);
    else
        refuse(check->report, &problem, &check->jobs);
    request_free(&request);
    problem_clear(&problem);
}

bool check_gpu(const Hardware *hardware, bool is_quick, FILE *report) {
    Check check = {hardware, report, {{open_previous}, -1}};
    fprintf(report, "%s against %d CPU threads\n", hardware->gpu->description, hardware->threads);
    for (const JobType *const *type = job_types; *type; type++) {
        for (const Trial *trial = (*type)->trials; trial->title; trial++)
            check_job(&check, *type, trial->title, trial->params, trial);
        for (const Example *example = (*type)->examples; example->title && !is_quick; example++)
            check_job(&check, *type, example->title, example->params, NULL);
    }
    forget_previous(&check.previous);
    fprintf(report, "%d of %d jobs gave the same digest on both\n", check.jobs.agreed, check.jobs.tried);
    fprintf(report, "%d of %d pictures and meshes had the same bytes\n", check.formats.agreed,
            check.formats.tried);
    return check.jobs.agreed == check.jobs.tried && check.formats.agreed == check.formats.tried;
}

int command_check(const Settings *settings) {
    Hardware hardware;
    bool agrees =
        hardware_open(&hardware, DEVICE_GPU, settings) && check_gpu(&hardware, settings->quick, stdout);
    return agrees ? 0 : EXIT_FAILED;
}
