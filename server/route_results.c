// A job's result in a format: from the store as it is, from the cache, or from a writer.
#include "server/routes.h"

#include "api/faults.h"
#include "server/headers.h"
#include "server/writers.h"

#include <inttypes.h>
#include <xxhash.h>

#define RECHECK_SECONDS 10

typedef struct {
    View view;
    Download download;
    Write *write;
} Fetch;

static void clean_up(Exchange *exchange) {
    Fetch *fetch = exchange->state;
    view_free(&fetch->view);
    write_release(fetch->write);
    free(fetch);
}

static bool read_options(Exchange *exchange, const Job *job, Fetch *fetch) {
    static const Param table[] = {
        {"download", PARAM_BOOLEAN, offsetof(Download, is_attachment), .fallback = "false"}, {0}};
    const JobType *type = job_type_find(job->type);
    if (!type)
        return problem_set(&exchange->problem, 404, "unknown_format", "this release has no %s jobs",
                           job->type);
    const Format *format = type_find_format(type, exchange->name, &exchange->problem);
    json_t *own = json_pack("{sO*}", "download", json_object_get(exchange->query, "download"));
    json_t *options = json_copy(exchange->query);
    json_object_del(options, "download");
    json_object_del(options, "token");
    json_object_del(options, "wait");
    Faults faults = {0};
    if (format)
        params_read_query(table, &fetch->download, own, "an option", &faults);
    bool valid = format && faults_finish(&faults, &exchange->problem) &&
                 view_read(&fetch->view, format, options, &exchange->problem);
    json_decref(own);
    json_decref(options);
    return valid;
}

static void refuse_unsuccessful(Exchange *exchange, const Job *job) {
    Problem *problem = &exchange->problem;
    if (job->status == JOB_CANCELED) {
        problem_set(problem, 409, "job_canceled", "the job was canceled, so it has no result");
    } else if (job->status == JOB_FAILED) {
        json_t *outcome = json_loads(job->outcome, 0, NULL);
        const char *detail = "";
        json_unpack(outcome, "{s{ss}}", "error", "detail", &detail);
        problem_set(problem, 409, "job_failed", "the job failed: %s", detail);
        json_decref(outcome);
    } else {
        problem_set(problem, 409, "job_not_finished", "the job is %s; add ?wait=60 to wait for its result",
                    job_status_names[job->status]);
    }
}

// A job's bytes in a view never change within a release, so they are named without being read.
static void describe(Exchange *exchange, const Job *job, Fetch *fetch, char name[CACHE_NAME_SIZE]) {
    const Format *format = fetch->view.format;
    Download *download = &fetch->download;
    download->media_type = format->media_type;
    download->expires_at = job->expires_at;
    download->is_text = format->is_text;
    download->is_gzipped = format->is_text && !exchange_header(exchange, "Range") &&
                           header_accepts_gzip(exchange_header(exchange, "Accept-Encoding"));
    snprintf(download->file_name, sizeof download->file_name, "%s-%.8s.%s", job->type, job->id, format->name);

    char *view = view_name(&fetch->view);
    uint64_t hash =
        XXH3_64bits_withSeed(view, strlen(view), XXH3_64bits(SPRAWL_VERSION, sizeof SPRAWL_VERSION));
    free(view);
    snprintf(name, CACHE_NAME_SIZE, "%s-%016" PRIx64 "%s", job->id, hash,
             download->is_gzipped ? "-gzip" : "");
    snprintf(download->tag, sizeof download->tag, "\"%s\"", name);
}

static void await_write(Exchange *exchange) {
    Fetch *fetch = exchange->state;
    int file;
    Job job;
    if (!write_result(fetch->write, &file, &exchange->problem))
        exchange_sleep(exchange, RECHECK_SECONDS);
    else if (file >= 0)
        reply_download(exchange, &fetch->download, file);
    else if (job_find(exchange, GRANT_READ,
                      &job)) // a job deleted meanwhile is a 404, whatever befell the write
        job_clear(&job);
}

static void send_stored(Exchange *exchange) {
    Fetch *fetch = exchange->state;
    int file = service_open_held(exchange->service, exchange->id, exchange->id, &exchange->problem);
    if (file >= 0)
        reply_download(exchange, &fetch->download, file);
}

static void send_result(Exchange *exchange, Job *job, Fetch *fetch) {
    Service *service = exchange->service;
    char name[CACHE_NAME_SIZE];
    describe(exchange, job, fetch, name);
    if (reply_if_unchanged(exchange, &fetch->download))
        return;
    if (fetch->view.format == &stored_format) {
        exchange_offload(exchange, service->committers, send_stored);
        return;
    }
    int file = cache_open(service->cache, name);
    if (file >= 0) {
        reply_download(exchange, &fetch->download, file);
    } else if (exchange_watch(exchange, name, WATCH_NEEDED)) {
        fetch->write = writers_request(service->writers, name, job, &fetch->view, fetch->download.is_gzipped,
                                       &exchange->problem);
        exchange->step = await_write;
    } else {
        problem_set(&exchange->problem, 503, "busy", "too many clients are waiting; try again shortly");
    }
}

static void await_job(Exchange *exchange) {
    Job job;
    if (!job_await(exchange, &job))
        return;
    if (job.status == JOB_SUCCEEDED)
        send_result(exchange, &job, exchange->state);
    else
        refuse_unsuccessful(exchange, &job);
    job_clear(&job);
}

// A mistake in the format or its options is told at once, not after the wait.
void job_result(Exchange *exchange) {
    exchange->state = allocate(sizeof(Fetch));
    exchange->clean_up = clean_up;
    exchange->step = await_job;
    Job job;
    if (job_find(exchange, GRANT_READ, &job) && read_options(exchange, &job, exchange->state))
        job_read_wait(exchange);
    job_clear(&job);
}
