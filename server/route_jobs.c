// Reading, listing, cancelling and deleting jobs.
#include "server/routes.h"

#include "api/faults.h"
#include "kernels/math.h"
#include "server/clock.h"
#include "server/headers.h"
#include "server/job_document.h"

#include <math.h>

#define MAX_WAIT_SECONDS 60
// A waiting request looks at the store this often even without news.
#define RECHECK_SECONDS 10

static Grant grant_for(const Exchange *exchange, const Job *job) {
    return exchange->has_key && strcmp(job->owner, exchange->owner) == 0 ? GRANT_OWNER : exchange->token;
}

// A stream holds the job, and two events that each show it.
bool job_reserve_answer(Exchange *exchange, const Job *job) {
    return exchange_reserve(exchange, 3 * strlen(job->params));
}

bool job_find(Exchange *exchange, Grant needed, Job *job) {
    StoreStatus status = store_get_job(exchange->service->store, exchange->id, job);
    bool is_allowed = status == STORE_OK && grant_for(exchange, job) >= needed;
    // Readers may crowd each other out, but never a cancel or a delete.
    if (is_allowed && (needed > GRANT_READ || job_reserve_answer(exchange, job)))
        return true;
    job_clear(job);
    if (is_allowed)
        return false;
    if (store_has_failed(status))
        return store_problem(&exchange->problem, status);
    return problem_set(&exchange->problem, 404, "not_found",
                       "there is no such job; it may have expired or been deleted");
}

static bool parse_seconds(const char *text, double *seconds) {
    const char *end = text + strlen(text);
    return number_read(text, end, seconds) == end && *seconds >= 0;
}

bool job_read_wait(Exchange *exchange) {
    const char *argument = exchange_argument(exchange, "wait");
    char preferred[32];
    double seconds = 0;
    if (argument && !parse_seconds(argument, &seconds)) {
        Faults faults = {0};
        faults_add(&faults, "wait", "must be a number of seconds from 0 to %d", MAX_WAIT_SECONDS);
        return faults_finish(&faults, &exchange->problem);
    }
    // A preference that makes no sense is ignored, as RFC 7240 asks.
    if (!argument &&
        header_parameter(exchange_header(exchange, "Prefer"), "wait", preferred, sizeof preferred) &&
        !parse_seconds(preferred, &seconds))
        seconds = 0;
    exchange->wait_until_ms = clock_ms() + 1000 * MIN(seconds, MAX_WAIT_SECONDS);
    return true;
}

bool job_await(Exchange *exchange, Job *job) {
    double seconds = (exchange->wait_until_ms - clock_ms()) / 1000;
    bool waits =
        seconds > 0 && exchange_watch(exchange, exchange->id, WATCH_END) && exchange_may_wait(exchange);
    if (!job_find(exchange, GRANT_READ, job))
        return false;
    if (!waits || job_has_ended(job))
        return true;
    job_clear(job);
    exchange_sleep(exchange, MIN(seconds, RECHECK_SECONDS));
    return false;
}

// A reader is never shown the token that cancels.
void job_write(Exchange *exchange, Sink *sink, const Job *job) {
    const Access *access = exchange->service->access;
    char read_token[TOKEN_SIZE], cancel_token[TOKEN_SIZE] = "";
    access_make_token(access, job->id, GRANT_READ, read_token);
    if (grant_for(exchange, job) >= GRANT_CANCEL)
        access_make_token(access, job->id, GRANT_CANCEL, cancel_token);
    Progress progress;
    job_document_begin(sink, job, service_progress(exchange->service, job, &progress) ? &progress : NULL);
    job_document_end(sink, job, &(LinkStyle){access_public_url(access), read_token, cancel_token});
}

void job_reply(Exchange *exchange, int status, const Job *job) {
    Text text;
    job_write(exchange, text_open(&text), job);
    sink_char(&text.sink, '\n');
    reply_text(exchange, status, "application/json", &text);
}

void job_add_location(Exchange *exchange, const Job *job) {
    char token[TOKEN_SIZE];
    access_make_token(exchange->service->access, job->id, GRANT_READ, token);
    Text text;
    job_link_write(text_open(&text), job, access_public_url(exchange->service->access), "", token);
    char *link = text_close(&text);
    reply_header(exchange, "Location", "%s", link);
    free(link);
}

static void reply_when_ready(Exchange *exchange) {
    Job job;
    if (job_await(exchange, &job)) {
        job_reply(exchange, 200, &job);
        job_clear(&job);
    }
}

void job_get(Exchange *exchange) {
    if (job_read_wait(exchange))
        exchange->step = reply_when_ready;
}

// True also if the job has ended by itself.
static bool cancel(Exchange *exchange, Job *job) {
    if (job_has_ended(job))
        return true;
    Service *service = exchange->service;
    Progress progress;
    char *outcome =
        job_plain_outcome(job, service_progress(service, job, &progress) ? &progress : NULL, NULL);
    StoreStatus status = store_cancel_job(service->store, job->id, outcome);
    if (status == STORE_DISK_FULL)
        status = store_cancel_job(service->store, job->id, outcome);
    free(outcome);
    if (status == STORE_OK) {
        job->status = JOB_CANCELED;
        service_job_ended(service, job, NULL, NAN, NULL);
    }
    return !store_has_failed(status) || store_problem(&exchange->problem, status);
}

static void cancel_and_reply(Exchange *exchange) {
    Job job;
    bool canceled = job_find(exchange, GRANT_CANCEL, &job) && cancel(exchange, &job);
    job_clear(&job);
    if (canceled && job_find(exchange, GRANT_CANCEL, &job))
        job_reply(exchange, 200, &job);
    job_clear(&job);
}

void job_cancel(Exchange *exchange) {
    exchange_offload(exchange, exchange->service->committers, cancel_and_reply);
}

static void delete_and_reply(Exchange *exchange) {
    Service *service = exchange->service;
    Job job;
    if (job_find(exchange, GRANT_OWNER, &job) && cancel(exchange, &job)) {
        StoreStatus status = store_delete_job(service->store, job.id);
        if (status == STORE_DISK_FULL)
            status = store_delete_job(service->store, job.id);
        if (store_has_failed(status)) {
            store_problem(&exchange->problem, status);
        } else {
            changes_announce(service->changes, CHANGE_DELETED, job.id);
            storage_sweep(service->storage, clock_now());
            reply_empty(exchange, 204);
        }
    }
    job_clear(&job);
}

void job_delete(Exchange *exchange) {
    exchange_offload(exchange, exchange->service->committers, delete_and_reply);
}

// A page ends early once it is this long, so that its memory is bounded whatever the jobs' params.
#define MAX_PAGE_BYTES (1 << 20)

typedef struct {
    int status;
    int64_t limit;
} ListOptions;

typedef struct {
    Exchange *exchange;
    Sink *sink;
    int64_t limit, count;
    bool has_more;
    char cursor[64]; // the last job's time and id
} Page;

static void add_to_page(void *user, const Job *job) {
    Page *page = user;
    page->has_more = page->count == page->limit || page->sink->drained > MAX_PAGE_BYTES;
    if (page->has_more)
        return;
    if (page->count++ > 0)
        sink_char(page->sink, ',');
    job_write(page->exchange, page->sink, job);
    snprintf(page->cursor, sizeof page->cursor, "%llx-%s", (long long)job->created_at, job->id);
}

static bool read_filter(Exchange *exchange, JobFilter *filter) {
    static const Param table[] = {
        {"status", PARAM_CHOICE, offsetof(ListOptions, status), .choices = job_status_names},
        {"limit", PARAM_INTEGER, offsetof(ListOptions, limit), "50", .minimum = 1, .maximum = 1000},
        {0},
    };
    Faults faults = {0};
    ListOptions options;
    json_t *rest = json_copy(exchange->query);
    json_object_del(rest, "type");
    json_object_del(rest, "cursor");
    params_read_query(table, &options, rest, "an option of a list of jobs", &faults);
    json_decref(rest);

    const char *type = exchange_argument(exchange, "type"), *cursor = exchange_argument(exchange, "cursor");
    *filter = (JobFilter){exchange->owner,
                          options.status < 0 ? "" : job_status_names[options.status],
                          type ? type : "",
                          INT64_MAX,
                          "",
                          options.limit};
    if (filter->type[0] && !job_type_find(filter->type))
        faults_add(&faults, "type", "is not a job type; /v1/types lists them");
    if (cursor && cursor[0]) {
        char *end;
        filter->before = strtoll(cursor, &end, 16);
        filter->before_id = end + (*end == '-');
        if (*end != '-' || !id_is_valid(filter->before_id))
            faults_add(&faults, "cursor", "must be the next_cursor of an earlier page");
    }
    return faults_finish(&faults, &exchange->problem);
}

static void list_and_reply(Exchange *exchange) {
    JobFilter filter;
    if (!read_filter(exchange, &filter))
        return;
    Text text;
    Page page = {.exchange = exchange, .sink = text_open(&text), .limit = filter.limit};
    filter.limit++; // one more shows whether there is another page
    sink_text(page.sink, "{\"jobs\":[");
    StoreStatus status = store_list_jobs(exchange->service->store, &filter, add_to_page, &page);
    if (page.has_more)
        sink_printf(page.sink, "],\"next_cursor\":\"%s\"}\n", page.cursor);
    else
        sink_text(page.sink, "],\"next_cursor\":null}\n");
    size_t size = page.sink->drained + page.sink->used;
    reply_text(exchange, 200, "application/json", &text);
    if (status != STORE_OK)
        store_problem(&exchange->problem, status);
    else
        exchange_reserve(exchange, size);
}

// A filter may pass over every job that the owner has, which is too slow for an event thread.
void job_list(Exchange *exchange) {
    exchange_offload(exchange, exchange->service->listers, list_and_reply);
}
