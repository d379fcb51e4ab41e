// `sprawl run`: a job from a file to files, by the server's path but with no server.
#include "server/cli/commands.h"

#include "api/io/json.h"
#include "api/io/text.h"
#include "api/request/body.h"
#include "api/request/draft.h"
#include "api/request/query.h"
#include "api/request/run.h"
#include "server/routes/job_document.h"
#include "server/system/clock.h"

#include <ctype.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const Settings *settings;
    Request request;
    View *views; // one for each output
    Hardware hardware;
    Placement placement;
    Problem problem;
    double progress_shown_ms;
    const char *stage;
    double fraction;
} Call;

static void print_problem(const Problem *problem) {
    size_t index;
    json_t *error;
    json_array_foreach (problem->errors, index, error)
        fprintf(stderr, "sprawl: %s\n", json_string_value(json_object_get(error, "detail")));
    if (!problem->errors)
        fprintf(stderr, "sprawl: %s\n", problem->detail);
}

static json_t *read_json(const char *path, Problem *problem) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    char *text = allocate(JSON_MAX_BODY + 1); // pages cost nothing until they are filled
    size_t size = file ? fread(text, 1, JSON_MAX_BODY + 1, file) : 0;
    json_t *body = NULL;
    if (!file || ferror(file))
        problem_set(problem, 400, "unreadable", "cannot read %s: %m", path);
    else if (size > JSON_MAX_BODY)
        problem_set(problem, 413, "too_large",
                    "a request may be 32 MiB at most; give bulk data as {\"path\": ...}");
    else
        body = json_parse(text, size, problem);
    if (file && file != stdin)
        fclose(file);
    free(text);
    return body;
}

static bool read_request(Call *call) {
    const char *path = call->settings->operands.items[0];
    json_t *body = read_json(path, &call->problem);
    char *copy = copy_text(path);
    PathSource source = path_source(dirname(copy));
    bool valid = body && request_read(&call->request, body, &source.base, &call->problem);
    free(copy);
    json_decref(body);
    return valid;
}

static const Format *format_of(Call *call, const char *path) {
    const char *dot = strrchr(path, '.');
    char name[32];
    snprintf(name, sizeof name, "%s", dot && !strchr(dot, '/') ? dot + 1 : "");
    for (char *c = name; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return type_find_format(call->request.type, strcmp(name, "tif") == 0 ? "tiff" : name, &call->problem);
}

// So that a mistyped folder is not discovered after a long job.
static bool can_write(const char *path, Problem *problem) {
    char *copy = copy_text(path);
    struct stat facts;
    bool exists = stat(path, &facts) == 0;
    bool writable = exists ? access(path, W_OK) == 0 : access(dirname(copy), W_OK | X_OK) == 0;
    if (!writable)
        problem_set(problem, 400, "unwritable", "cannot write %s: %m", path);
    else if (exists && S_ISDIR(facts.st_mode))
        writable = problem_set(problem, 400, "unwritable", "cannot write %s: it is a folder", path);
    free(copy);
    return writable;
}

static bool check_not_the_request(Call *call, const char *path) {
    struct stat request, output;
    bool is_same = stat(call->settings->operands.items[0], &request) == 0 && stat(path, &output) == 0 &&
                   S_ISREG(output.st_mode) && request.st_dev == output.st_dev &&
                   request.st_ino == output.st_ino;
    return !is_same ||
           problem_set(&call->problem, 400, "unwritable", "cannot write %s: it is the request", path);
}

static bool any_output_takes(Call *call, const char *option) {
    for (int i = 0; i < call->settings->outputs.count; i++) {
        const Format *format = format_of(call, call->settings->outputs.items[i]);
        if (format && params_find(format->options, option))
            return true;
    }
    return false;
}

// An option goes to the outputs that take it. One that none takes goes to all, to be refused.
static bool read_view(Call *call, const json_t *query, const char *path, View *view) {
    json_t *own = json_object(), *value;
    const char *key;
    const Format *format = format_of(call, path);
    json_object_foreach ((json_t *)query, key, value)
        if (format && (params_find(format->options, key) || !any_output_takes(call, key)))
            json_object_set(own, key, value);
    bool valid = format && view_read(view, format, own, &call->problem) && can_write(path, &call->problem) &&
                 check_not_the_request(call, path);
    json_decref(own);
    return valid;
}

static bool read_views(Call *call) {
    const Settings *settings = call->settings;
    json_t *query = json_object();
    for (int i = 0; i < settings->views.count; i++)
        query_parse(query, settings->views.items[i]);
    bool valid = true;
    for (int i = 0; valid && i < settings->outputs.count; i++)
        valid = read_view(call, query, settings->outputs.items[i], &call->views[i]);
    json_decref(query);
    return valid;
}

// Opening a GPU takes longer than a small job, so it is opened only for a job that would use it.
static bool place(Call *call) {
    Request *request = &call->request;
    Device flag = device_named(call->settings->device);
    if (flag != DEVICE_AUTO)
        request->device = flag;
    bool wants_gpu = request->device == DEVICE_GPU ||
                     (request->device == DEVICE_AUTO && request->type->estimate(request->params).prefers_gpu);
    hardware_open(&call->hardware, wants_gpu ? DEVICE_AUTO : DEVICE_CPU, call->settings);
    if (wants_gpu && request->device == DEVICE_AUTO && !call->hardware.gpu && isatty(STDERR_FILENO))
        fprintf(stderr, "sprawl: using the CPU: %s\n", call->hardware.why_no_gpu);
    return request_place(request, &call->hardware, &call->placement, &call->problem);
}

static void show_progress(void *listener, const char *stage, double fraction) {
    Call *call = listener;
    call->stage = stage;
    call->fraction = fraction;
    double now = clock_ms();
    if (now < call->progress_shown_ms + 100)
        return;
    call->progress_shown_ms = now;
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\r\033[K%3.0f%% %s", 100 * fraction, stage);
}

// A GPU that was not worth opening for the job is not opened for its formats.
static void make_draft(const Call *call, Draft *draft) {
    bool tries_gpu = call->hardware.gpu && draft_cpu_ms(draft) > 0;
    if (tries_gpu)
        draft_make(draft, call->hardware.gpu);
    if (!tries_gpu || draft_forgive_gpu(draft))
        draft_make(draft, backend_cpu());
}

// A file is written beside its place and then moved there, so a failure never spoils an earlier one.
static bool write_output(Call *call, const Run *run, const View *view, const char *path) {
    struct stat facts;
    bool in_place = lstat(path, &facts) == 0 && !S_ISREG(facts.st_mode);
    char partial[PATH_MAX + 32];
    snprintf(partial, sizeof partial, in_place ? "%s" : "%s.%d.part", path, (int)getpid());
    int file = open(partial, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file < 0)
        return problem_set(&call->problem, 500, "unwritable", "cannot write %s: %m", path);

    Context context;
    context_open(&context, backend_cpu(), call->hardware.threads);
    context.memory_limit = call->hardware.memory;
    context.deadline_ms = clock_ms() + 1000 * call->settings->job_timeout;
    Sink sink;
    sink_open(&sink, &context, sink_to_descriptor, &file);
    Draft draft = draft_open(&context, view, &run->result, &run->label, call->request.params);
    make_draft(call, &draft);
    draft_write(&draft, &sink);
    if (close(file) != 0 || (context.status == STATUS_OK && !in_place && rename(partial, path) != 0))
        context_fail(&context, STATUS_INTERNAL, "cannot write: %m");
    context_close(&context);
    if (context.status == STATUS_OK)
        return true;
    if (!in_place)
        unlink(partial);
    return problem_set(&call->problem, 500, "unwritable", "%s: %s", path, context.message);
}

static void print_job(const Job *job, json_t *links) {
    Text text;
    job_document_begin(text_open(&text), job, NULL);
    sink_char(&text.sink, '}');
    char *compact = text_close(&text);
    json_t *document = json_constant(compact);
    json_object_set(document, "links", links);
    json_write_indented(text_open(&text), document);
    char *indented = text_close(&text);
    puts(indented);
    free(indented);
    free(compact);
    json_decref(document);
}

static void report(const Call *call, const Run *run, Job *job, double store_ms, json_t *links) {
    bool failed = run_failure(run) != NULL;
    json_t *params = request_params(&call->request);
    id_make(job->id);
    job->type = copy_text(call->request.type->name);
    job->label = copy_text(call->request.label);
    job->params = json_text(params);
    job->status = failed ? JOB_FAILED : JOB_SUCCEEDED;
    job->finished_at = clock_now();
    job->outcome = outcome_text(&(Outcome){
        .fraction = failed ? call->fraction : 1,
        .stage = call->stage,
        .device = backend_device_name(call->placement.backend),
        .store_ms = failed ? NAN : store_ms,
        .run = run,
        .problem = failed ? &call->problem : NULL,
    });
    print_job(job, links);
    json_decref(params);
    job_clear(job);
}

static bool compute(Call *call, Run *run, double deadline_ms) {
    run_open(run, &call->request, call->placement.backend, call->hardware.threads, call->hardware.memory);
    run->loading.deadline_ms = run->computing.deadline_ms = deadline_ms;
    run->computing.on_progress = show_progress;
    run->computing.listener = call;
    return run_all(run);
}

static bool fall_back_to_cpu(Call *call, const Run *failed) {
    return failed->computing.status == STATUS_OUT_OF_MEMORY &&
           request_fall_back(&call->request, &call->hardware, &call->placement);
}

static int execute(Call *call) {
    Job job = {.created_at = clock_now()};
    job.started_at = job.created_at;
    Run run;
    double deadline_ms = clock_ms() + 1000 * call->settings->job_timeout;
    bool succeeded = compute(call, &run, deadline_ms);
    if (!succeeded && fall_back_to_cpu(call, &run)) {
        run_close(&run);
        succeeded = compute(call, &run, deadline_ms);
    }
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
    if (!succeeded) {
        problem_from_context(&call->problem, run_failure(&run));
        print_problem(&call->problem);
    }

    // One format that cannot be written does not cost the user the others.
    double began = clock_ms();
    json_t *links = json_object();
    for (int i = 0; !run_failure(&run) && i < call->settings->outputs.count; i++) {
        const char *path = call->settings->outputs.items[i];
        if (write_output(call, &run, &call->views[i], path)) {
            json_object_set_new(links, call->views[i].format->name, json_lossy_string(path));
        } else {
            print_problem(&call->problem);
            succeeded = false;
        }
    }
    report(call, &run, &job, clock_ms() - began, links);
    json_decref(links);
    run_close(&run);
    return succeeded && fflush(stdout) == 0 ? 0 : EXIT_FAILED;
}

int command_run(const Settings *settings) {
    Call call = {.settings = settings, .views = allocate((size_t)settings->outputs.count * sizeof(View))};
    int status = EXIT_USAGE;
    if (read_request(&call) && read_views(&call) && place(&call))
        status = execute(&call);
    else
        print_problem(&call.problem);
    for (int i = 0; i < settings->outputs.count; i++)
        view_free(&call.views[i]);
    free(call.views);
    request_free(&call.request);
    problem_clear(&call.problem);
    return status;
}
