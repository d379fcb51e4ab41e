#include "server/routes/results.h"

#include "api/io/allocate.h"
#include "api/request/faults.h"
#include "server/http/headers.h"
#include "server/routes/result_tag.h"
#include "server/routes/tile_links.h"
#include "server/store/holdings.h"

#define RECHECK_SECONDS 10

typedef struct {
    bool is_tile;
    WriteOrder order;
    Download download;
    Write *write;
} Fetch;

static void clean_up(Exchange *exchange) {
    Fetch *fetch = exchange->state;
    job_clear(&fetch->order.job);
    view_free(&fetch->order.view);
    write_release(fetch->write);
    free(fetch);
}

static bool read_view(Exchange *exchange, const JobType *type, const json_t *options, Fetch *fetch) {
    const ResultRoutes *routes = exchange->parts;
    View *view = &fetch->order.view;
    if (fetch->is_tile)
        return view_read_tile(view, type, exchange->name, options, &exchange->problem) &&
               (!tile_file_names_urls(view->tile) ||
                tile_links_find(routes->viewer.access, exchange, &view->links));
    const Format *format = type_find_format(type, exchange->name, &exchange->problem);
    return format && view_read(view, format, options, &exchange->problem);
}

static bool read_options(Exchange *exchange, const Job *job, Fetch *fetch) {
    static const Param table[] = {
        {"download", PARAM_BOOLEAN, offsetof(Download, is_attachment), .fallback = "false"}, {0}};
    const JobType *type = job_type_find(job->type);
    if (!type)
        return problem_set(&exchange->problem, 404, "unknown_format", "this release has no %s jobs",
                           job->type);
    json_t *own = json_pack("{sO*}", "download", json_object_get(exchange->query, "download"));
    json_t *options = json_copy(exchange->query);
    json_object_del(options, "download");
    json_object_del(options, "token");
    json_object_del(options, "wait");
    Faults faults = {0};
    bool valid = read_view(exchange, type, options, fetch);
    if (valid)
        params_read_query(table, &fetch->download, own, "an option", &faults);
    valid = valid && faults_finish(&faults, &exchange->problem);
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

static bool describe(const ResultRoutes *routes, Exchange *exchange, Fetch *fetch) {
    WriteOrder *order = &fetch->order;
    const Job *job = &order->job;
    const Format *format = order->view.format;
    order->is_gzipped = format->is_text && !exchange_header(exchange, "Range") &&
                        header_accepts_gzip(exchange_header_list(exchange, "Accept-Encoding"));
    char tag[HASH_SIZE];
    if (!result_tag(routes->store, job, &order->view, order->is_gzipped, tag, &exchange->problem))
        return false;
    // Jobs share a tag but never a file, so that nothing of one key's can reach another.
    snprintf(order->name, sizeof order->name, "%s-%s", job->id, tag);

    Download *download = &fetch->download;
    snprintf(download->tag, sizeof download->tag, "\"%s\"", tag);
    download->media_type = format->media_type;
    download->expires_at = job->expires_at;
    download->may_be_empty = fetch->is_tile;
    download->is_text = format->is_text;
    download->is_gzipped = order->is_gzipped;
    snprintf(download->file_name, sizeof download->file_name, "%s-%.8s.%s", job->type, job->id, format->name);
    return true;
}

static void await_write(Exchange *exchange) {
    const ResultRoutes *routes = exchange->parts;
    Fetch *fetch = exchange->state;
    int file;
    if (!write_result(fetch->write, &file, &exchange->problem)) {
        exchange_sleep(exchange, RECHECK_SECONDS);
    } else if (file >= 0) {
        reply_download(exchange, &fetch->download, file);
    } else {
        // If the job has been deleted meanwhile, a 404 replaces the write's own problem.
        Job job;
        job_find(&routes->viewer, exchange, GRANT_READ, &job);
        job_clear(&job);
    }
}

static void order_write(const ResultRoutes *routes, Exchange *exchange, Fetch *fetch) {
    WriteOrder *order = &fetch->order;
    if (!exchange_watch(exchange, order->name, WATCH_NEEDED)) {
        problem_set(&exchange->problem, 503, "busy", "too many clients are waiting; try again shortly");
        return;
    }
    BlobRecord result = {0}; // if it cannot be found, the write says why
    if (!fetch->is_tile)
        records_held_blob(routes->store->records, exchange->id, exchange->id, &result);
    order->result_bytes = result.checksum.size;
    fetch->write = writes_request(routes->writes, order, &exchange->problem);
    exchange->step = await_write;
}

static void send_stored(Exchange *exchange) {
    const ResultRoutes *routes = exchange->parts;
    Fetch *fetch = exchange->state;
    int file = holdings_open(routes->store, exchange->id, exchange->id, NULL, &exchange->problem);
    if (file >= 0)
        reply_download(exchange, &fetch->download, file);
}

static void send_result(Exchange *exchange) {
    const ResultRoutes *routes = exchange->parts;
    Fetch *fetch = exchange->state;
    if (!describe(routes, exchange, fetch) || reply_if_unchanged(exchange, &fetch->download))
        return;
    if (format_is_as_stored(fetch->order.view.format, fetch->order.view.options)) {
        exchange_continue(exchange, routes->fetchers, send_stored);
        return;
    }
    int file = cache_open(routes->store->cache, write_order_shelf(&fetch->order), fetch->order.name);
    if (file >= 0)
        reply_download(exchange, &fetch->download, file);
    else
        order_write(routes, exchange, fetch);
}

static void await_job(Exchange *exchange) {
    const ResultRoutes *routes = exchange->parts;
    Fetch *fetch = exchange->state;
    Job *job = &fetch->order.job;
    if (!job_await(&routes->viewer, exchange, job))
        return;
    if (job->status == JOB_SUCCEEDED)
        exchange_continue(exchange, routes->verifiers, send_result);
    else
        refuse_unsuccessful(exchange, job);
}

// A mistake in the format or its options is told at once, not after the wait.
static void check_request(Exchange *exchange) {
    const ResultRoutes *routes = exchange->parts;
    Job job;
    if (job_find(&routes->viewer, exchange, GRANT_READ, &job) &&
        read_options(exchange, &job, exchange->state))
        job_read_wait(exchange);
    job_clear(&job);
    exchange->step = await_job;
}

static void begin_fetch(Exchange *exchange, bool is_tile) {
    const ResultRoutes *routes = exchange->parts;
    Fetch *fetch = exchange->state = allocate(sizeof *fetch);
    fetch->is_tile = is_tile;
    exchange->clean_up = clean_up;
    exchange_continue(exchange, routes->viewer.readers, check_request);
}

void job_result(Exchange *exchange) {
    begin_fetch(exchange, false);
}

void job_tile(Exchange *exchange) {
    begin_fetch(exchange, true);
}
