// Lists a key's jobs, a page at a time.
#include "server/routes/jobs.h"

#include "api/request/faults.h"
#include "api/types/job_type.h"
#include "server/store/problems.h"

#include <stdio.h>
#include <stdlib.h>

// A page ends early once it is this long, so that its memory is bounded whatever the jobs' params.
#define MAX_PAGE_BYTES (1 << 20)

typedef struct {
    int status;
    int64_t limit;
} ListOptions;

typedef struct {
    const JobViewer *viewer;
    Sink *sink;
    int64_t limit, count;
    bool has_more;
    char cursor[64]; // the last job's time and id
} JobPage;

static void add_to_page(void *user, const Job *job) {
    JobPage *page = user;
    page->has_more = page->count == page->limit || page->sink->drained > MAX_PAGE_BYTES;
    if (page->has_more)
        return;
    if (page->count++ > 0)
        sink_char(page->sink, ',');
    job_write(page->viewer, page->sink, job, GRANT_OWNER);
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
    json_object_del(rest, "label");
    json_object_del(rest, "cursor");
    params_read_query(table, &options, rest, "an option of a list of jobs", &faults);
    json_decref(rest);

    const char *type = exchange_argument(exchange, "type"), *cursor = exchange_argument(exchange, "cursor");
    *filter = (JobFilter){
        .owner = exchange->owner,
        .status = options.status < 0 ? "" : job_status_names[options.status],
        .type = type ? type : "",
        .label = exchange_argument(exchange, "label"),
        .before = INT64_MAX,
        .before_id = "",
        .limit = options.limit,
    };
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
    const JobRoutes *routes = exchange->parts;
    JobFilter filter;
    if (!read_filter(exchange, &filter))
        return;
    Text text;
    JobPage page = {.viewer = &routes->viewer, .sink = text_open(&text), .limit = filter.limit};
    filter.limit++; // one more shows whether there is another page
    sink_text(page.sink, "{\"jobs\":[");
    StoreStatus status = records_list_jobs(routes->store->records, &filter, add_to_page, &page);
    if (page.has_more)
        sink_printf(page.sink, "],\"next_cursor\":\"%s\"}\n", page.cursor);
    else
        sink_text(page.sink, "],\"next_cursor\":null}\n");
    size_t size = sink_size(page.sink);
    reply_text(exchange, 200, "application/json", &text);
    if (status != STORE_OK)
        store_problem(&exchange->problem, status);
    else
        exchange_reserve(exchange, size);
}

// A filter may pass over every job that the owner has, so lists have a small pool of their own.
void job_list(Exchange *exchange) {
    const JobRoutes *routes = exchange->parts;
    exchange_continue(exchange, routes->listers, list_and_reply);
}
