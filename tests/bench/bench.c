#include "tests/bench/bench.h"

#include "api/io/allocate.h"
#include "api/io/json.h"
#include "api/request/draft.h"
#include "api/request/query.h"
#include "api/request/run.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

// With --quick, a case that takes this long on all cores is neither run on one nor written out.
#define SLOW_MS 5000
#define PART_PATH "part/"

typedef struct {
    bool no_gpu, no_cpu, no_serial, no_formats, no_peers, quick;
    const char *table; // the file that rows are added to, or NULL
    int runs, threads;
    char **words;
    int word_count;
    const Backend *gpu;
} Options;

typedef struct {
    InputSource base;
    const BenchCase *bench;
    int made; // the file that the case made, or -1
    bool missing;
} CaseSource;

// `part` is the number of one of several files, or NULL for the only one.
static int make_input(const BenchCase *bench, const char *part) {
    if (!part && !bench->make_input)
        return -1;
    int file = memfd_create("input", MFD_CLOEXEC);
    Context context;
    context_open(&context, backend_cpu(), 0);
    Sink sink;
    sink_open(&sink, &context, sink_to_descriptor, &file);
    if (part)
        bench->make_part(&sink, bench->argument, (int)strtol(part, NULL, 10));
    else
        bench->make_input(&sink, bench->argument);
    if (!sink_flush(&sink))
        printf("  the input was not made: %s\n", context.message);
    context_close(&context);
    return file;
}

static int open_input(InputSource *base, ReferenceKind kind, const char *name, char why[INPUT_WHY_SIZE]) {
    CaseSource *source = (CaseSource *)base;
    if (source->made >= 0 && strcmp(name, "input") == 0)
        return dup(source->made);
    if (source->bench->make_part && strncmp(name, PART_PATH, strlen(PART_PATH)) == 0)
        return make_input(source->bench, name + strlen(PART_PATH));
    PathSource paths = path_source(".");
    int file = paths.base.open(&paths.base, kind, name, why);
    source->missing |= file < 0 && errno == ENOENT;
    return file;
}

static void print_details(const Run *run) {
    const Context *context = &run->computing;
    printf("    load %.1f ms; peak host %.0f MB, device %.0f MB;", run->load_ms,
           (double)(run->loading.host_peak + context->host_peak) / 1e6, (double)context->device_peak / 1e6);
    for (int i = 0; i < context->stage_count; i++)
        printf(" %s %.2f", context->stages[i].name, context->stages[i].ms);
    printf("\n");
}

// Leaves the last run open. `digest` is the one to match, or empty.
static bool measure(const BenchCase *bench, const Request *request, const Backend *backend, int threads,
                    int runs, char digest[DIGEST_SIZE], Run *run, TableFigure *figure) {
    printf("  %s, %2d thread%s ", backend_device_name(backend), threads, threads == 1 ? ": " : "s:");
    Timings timings = {0};
    bool same = true;
    // The GPU's first run warms its memory pool, and is not counted.
    for (bool is_warm = !backend->is_gpu; timings_want_more(&timings, runs); is_warm = true) {
        run_close(run);
        run_open(run, request, backend, threads, 0);
        if (!run_all(run)) {
            printf("FAILED: %s\n", run_failure(run)->message);
            return false;
        }
        if (!digest[0])
            memcpy(digest, run->label.digest, DIGEST_SIZE);
        same &= strcmp(digest, run->label.digest) == 0;
        if (is_warm) {
            timings.ms[timings.count++] = run->compute_ms;
            timings.spent_ms += run->load_ms + run->compute_ms;
        }
    }
    double median = timings_median(&timings);
    size_t host_peak = run->loading.host_peak + run->computing.host_peak;
    *figure = (TableFigure){median, (double)(backend->is_gpu ? run->computing.device_peak : host_peak)};
    bool judged = backend->is_gpu && bench->target_ms > 0, missed = judged && median > bench->target_ms;
    printf("compute_ms %10.2f (median of %d)  %s%s", median, timings.count, run->label.digest,
           same ? "" : " DIGESTS DIFFER");
    if (judged)
        printf("  target %g ms: %s", bench->target_ms, missed ? "MISSED" : "met");
    printf("\n");
    print_details(run);
    return same && !missed;
}

static void discard(Context *context, void *target, const void *bytes, size_t size) {
}

// `word` is such as "png?width=4096".
static bool time_format(const Run *run, char *word, const Backend *gpu, int threads) {
    printf("  %-24s ", word);
    Problem problem = {0};
    const Format *format = type_find_format(run->request->type, strsep(&word, "?"), &problem);
    json_t *query = json_object();
    query_parse(query, word ? word : "");
    View view = {0};
    if (format && view_read(&view, format, query, &problem)) {
        Context context;
        context_open(&context, backend_cpu(), threads);
        Sink sink;
        sink_open(&sink, &context, discard, NULL);
        double began = clock_ms();
        if (view_write(&view, &run->result, &run->label, run->request->params, gpu, &sink)) {
            double ms = clock_ms() - began, megabytes = (double)sink.drained / 1e6;
            printf("%9.1f ms %9.1f MB %8.1f MB/s; peak %.0f MB of %.0f reserved\n", ms, megabytes,
                   1000 * megabytes / ms, (double)context.host_peak / 1e6,
                   (double)view_memory(&view, &run->result) / 1e6);
        } else {
            problem_from_context(&problem, &context);
        }
        context_close(&context);
    }
    bool written = problem.status == 0;
    if (!written)
        printf("FAILED: %s\n", problem.detail);
    view_free(&view);
    json_decref(query);
    problem_clear(&problem);
    return written;
}

static bool time_formats(const BenchCase *bench, const Run *run, const Options *options) {
    bool passed = true;
    char *formats = copy_text(bench->formats), *rest = formats, *word;
    while ((word = strsep(&rest, " ")))
        passed &= time_format(run, word, options->gpu, options->threads);
    free(formats);
    return passed;
}

static bool compare_with_peers(const BenchCase *bench, const Run *run, int input, const Options *options,
                               Figures *figures) {
    json_t *summary = run->request->type->summary(&run->result);
    char *text = json_text(summary);
    Estimate estimate = run->request->type->estimate(run->request->params);
    printf("  summary %s\n  estimate: host %.0f MB, work %.0f MB\n", text,
           (double)(estimate.host_bytes + estimate.result_bytes) / 1e6, (double)estimate.work_bytes / 1e6);
    free(text);
    bool passed = true;
    for (int i = 0; i < MAX_PEERS && bench->peers[i] && !options->no_peers; i++) {
        figures->peer_names[i] = bench->peers[i]->name;
        passed &= peer_measure(bench->peers[i], input, summary, options->runs, &figures->peers[i]);
    }
    json_decref(summary);
    return passed;
}

static bool measure_everywhere(const BenchCase *bench, const Request *request, int input,
                               const Options *options, Figures *figures) {
    char digest[DIGEST_SIZE] = "";
    Run run;
    run_open(&run, request, backend_cpu(), 1, 0);
    TableFigure *own = figures->own;
    bool passed = true;
    if (options->gpu)
        passed &= measure(bench, request, options->gpu, options->threads, options->runs, digest, &run,
                          &own[ON_GPU]);
    if (!options->no_cpu)
        passed &= measure(bench, request, backend_cpu(), options->threads, options->runs, digest, &run,
                          &own[ON_ALL_CORES]);
    bool is_slow = options->quick && own[ON_ALL_CORES].ms > SLOW_MS;
    if (options->threads == 1)
        own[ON_ONE_CORE] = own[ON_ALL_CORES];
    else if (!options->no_cpu && !options->no_serial && !is_slow)
        passed &= measure(bench, request, backend_cpu(), 1, options->runs, digest, &run, &own[ON_ONE_CORE]);
    if (run.label.digest[0] && bench->judge)
        passed &= bench->judge(&run);
    if (run.label.digest[0])
        passed &= compare_with_peers(bench, &run, input, options, figures);
    if (run.label.digest[0] && !options->no_formats && !is_slow)
        passed &= time_formats(bench, &run, options);
    run_close(&run);
    return passed;
}

static bool run_case(const BenchCase *bench, const Options *options, Figures *figures) {
    printf("%s\n", bench->name);
    figures->name = bench->name;
    CaseSource source = {{open_input},
                         bench,
                         bench->find_input ? open(bench->find_input(), O_RDONLY | O_CLOEXEC)
                                           : make_input(bench, NULL),
                         false};
    json_t *body = json_constant(bench->request);
    Request request;
    Problem problem = {0};
    bool passed;
    if (request_read(&request, body, &source.base, &problem)) {
        passed = measure_everywhere(bench, &request, source.made, options, figures);
    } else {
        passed = source.missing;
        printf("  %s: %s\n", passed ? "skipped" : "FAILED", problem.detail);
    }
    request_free(&request);
    problem_clear(&problem);
    json_decref(body);
    if (source.made >= 0)
        close(source.made);
    return passed;
}

static bool read_options(Options *options, int count, char **arguments) {
    *options = (Options){.runs = 5, .threads = backend_cpu_count(), .words = arguments};
    for (int i = 1; i < count; i++) {
        const char *word = arguments[i];
        if (strcmp(word, "--no-gpu") == 0)
            options->no_gpu = true;
        else if (strcmp(word, "--no-cpu") == 0)
            options->no_cpu = true;
        else if (strcmp(word, "--no-serial") == 0)
            options->no_serial = true;
        else if (strcmp(word, "--no-formats") == 0)
            options->no_formats = true;
        else if (strcmp(word, "--no-peers") == 0)
            options->no_peers = true;
        else if (strcmp(word, "--quick") == 0)
            options->quick = true;
        else if (strcmp(word, "--table") == 0 && i + 1 < count)
            options->table = arguments[++i];
        else if (strcmp(word, "--runs") == 0 && i + 1 < count)
            options->runs = (int)strtol(arguments[++i], NULL, 10);
        else if (strcmp(word, "--threads") == 0 && i + 1 < count)
            options->threads = (int)strtol(arguments[++i], NULL, 10);
        else if (word[0] == '-')
            return false;
        else
            options->words[options->word_count++] = arguments[i];
    }
    return options->runs >= 1 && options->runs <= MAX_RUNS && options->threads >= 1;
}

static bool is_chosen(const BenchCase *bench, const Options *options) {
    for (int i = 0; i < options->word_count; i++)
        if (strstr(bench->name, options->words[i]))
            return true;
    return options->word_count == 0;
}

static const Figures *find_figures(const Figures *all, size_t count, const char *name) {
    for (size_t i = 0; name && i < count; i++)
        if (all[i].name && strcmp(all[i].name, name) == 0)
            return &all[i];
    return NULL;
}

static bool run_cases(const BenchCase *cases, const Options *options) {
    size_t count = 0;
    while (cases[count].name)
        count++;
    Figures *all = allocate(count * sizeof *all);
    bool passed = true;
    for (size_t i = 0; i < count; i++) {
        if (!is_chosen(&cases[i], options))
            continue;
        passed &= run_case(&cases[i], options, &all[i]);
        if (options->table)
            passed &= figures_append(options->table, &all[i], find_figures(all, i, cases[i].tenth));
    }
    free(all);
    return passed;
}

int bench_main(int count, char **arguments, const BenchCase *cases) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    Options options;
    if (!read_options(&options, count, arguments)) {
        fputs("flags: [--no-cpu] [--no-serial] [--no-gpu] [--no-formats] [--no-peers] [--quick]\n"
              "       [--runs N] [--threads N] [--table FILE] [WORD...]\n",
              stderr);
        return 2;
    }
    const char *why = "--no-gpu was given";
    options.gpu = options.no_gpu ? NULL : backend_gpu(&why);
    if (options.gpu)
        printf("GPU: %s\n", options.gpu->description);
    else
        printf("No GPU, so targets are not judged: %s\n", why);
    return run_cases(cases, &options) ? 0 : 1;
}
