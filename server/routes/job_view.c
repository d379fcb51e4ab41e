#include "server/routes/job_view.h"

#include "api/request/faults.h"
#include "kernels/math/math.h"
#include "server/http/headers.h"
#include "server/routes/job_document.h"
#include "server/store/problems.h"
#include "server/system/clock.h"

#include <stdlib.h>

#define MAX_WAIT_SECONDS 60
// A waiting request looks at the store this often even without news.
#define RECHECK_SECONDS 10

Grant job_grant(const Exchange *exchange, const Job *job) {
    return exchange->has_key && strcmp(job->owner, exchange->owner) == 0 ? GRANT_OWNER : exchange->token;
}

// At most, an event stream holds three copies of the params: in the job, and in two events.
bool job_reserve_answer(Exchange *exchange, const Job *job) {
    return exchange_reserve(exchange, 3 * strlen(job->params));
}

bool job_find(const JobViewer *viewer, Exchange *exchange, Grant needed, Job *job) {
    StoreStatus status = records_get_job(viewer->records, exchange->id, job);
    bool is_allowed = status == STORE_OK && job_grant(exchange, job) >= needed;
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
        header_parameter(exchange_header_list(exchange, "Prefer"), "wait", preferred, sizeof preferred) &&
        !parse_seconds(preferred, &seconds))
        seconds = 0;
    exchange->wait_until_ms = clock_ms() + 1000 * MIN(seconds, MAX_WAIT_SECONDS);
    return true;
}

bool job_await(const JobViewer *viewer, Exchange *exchange, Job *job) {
    double seconds = (exchange->wait_until_ms - clock_ms()) / 1000;
    bool waits =
        seconds > 0 && exchange_watch(exchange, exchange->id, WATCH_END) && exchange_may_wait(exchange);
    if (!job_find(viewer, exchange, GRANT_READ, job))
        return false;
    if (!waits || job_has_ended(job))
        return true;
    job_clear(job);
    exchange_sleep(exchange, MIN(seconds, RECHECK_SECONDS));
    return false;
}

// A reader is never shown the token that cancels.
void job_write(const JobViewer *viewer, Sink *sink, const Job *job, Grant grant) {
    const Access *access = viewer->access;
    char read_token[TOKEN_SIZE], cancel_token[TOKEN_SIZE] = "";
    access_make_token(access, job->id, GRANT_READ, read_token);
    if (grant >= GRANT_CANCEL)
        access_make_token(access, job->id, GRANT_CANCEL, cancel_token);
    Progress progress;
    job_document_begin(sink, job, progress_board_find(viewer->board, job, &progress));
    job_document_end(sink, job, &(LinkStyle){access_public_url(access), read_token, cancel_token});
}

void job_reply(const JobViewer *viewer, Exchange *exchange, int status, const Job *job) {
    Text text;
    job_write(viewer, text_open(&text), job, job_grant(exchange, job));
    sink_char(&text.sink, '\n');
    reply_text(exchange, status, "application/json", &text);
}

void job_add_location(const JobViewer *viewer, Exchange *exchange, const Job *job) {
    char token[TOKEN_SIZE];
    access_make_token(viewer->access, job->id, GRANT_READ, token);
    Text text;
    job_link_write(text_open(&text), job, access_public_url(viewer->access), "", token);
    char *link = text_close(&text);
    reply_header(exchange, "Location", "%s", link);
    free(link);
}
