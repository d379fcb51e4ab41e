#include "server/routes/submit.h"

#include "api/io/allocate.h"
#include "api/io/json.h"
#include "api/request/body.h"
#include "api/request/faults.h"
#include "server/routes/submit_inputs.h"
#include "server/store/problems.h"
#include "server/work/jobs/offers.h"

#include <unistd.h>

#define MAX_IDEMPOTENCY_KEY 255
#define MEMORY_WAIT_MS 30000
// A parse up to this size reserves nothing, so ordinary requests get in even when the budget is all taken.
#define MAX_UNRESERVED_PARSE ((size_t)256 << 10)
// The params are limited because every poll and event of the job repeats them.
#define MAX_PARAMS_TEXT ((size_t)1 << 20)
// What a job is taken to need of the storage when it is admitted.
#define ADMISSION_BYTES 4096

typedef struct {
    Upload upload; // first, as upload_open asks
    const char *idempotency_key;
    bool is_replay;
} Submission;

static void reply_submitted(Exchange *exchange, const Job *job) {
    const SubmitRoutes *routes = exchange->parts;
    const Submission *submission = exchange->state;
    job_reply(&routes->viewer, exchange, job_has_ended(job) ? 200 : 202, job);
    job_add_location(&routes->viewer, exchange, job);
    if (submission->is_replay)
        reply_header(exchange, "Idempotent-Replayed", "true");
}

static void reply_when_ready(Exchange *exchange) {
    const SubmitRoutes *routes = exchange->parts;
    Job job;
    if (job_await(&routes->viewer, exchange, &job)) {
        reply_submitted(exchange, &job);
        job_clear(&job);
    }
}

// Returns false if the idempotency key is new. Otherwise the exchange has a problem, or the first job's id.
static bool replay(Exchange *exchange, const char *fingerprint) {
    const SubmitRoutes *routes = exchange->parts;
    Submission *submission = exchange->state;
    Job first;
    StoreStatus status =
        records_get_job_by_key(routes->store->records, exchange->owner, submission->idempotency_key, &first);
    if (store_has_failed(status)) {
        store_problem(&exchange->problem, status);
    } else if (status == STORE_OK && strcmp(first.fingerprint, fingerprint) != 0) {
        problem_set(&exchange->problem, 422, "idempotency_key_reused",
                    "this Idempotency-Key has been used with another request; make a new key for each");
    } else if (status == STORE_OK) {
        memcpy(exchange->id, first.id, ID_SIZE);
        submission->is_replay = true;
    }
    job_clear(&first);
    return status != STORE_NOT_FOUND;
}

static bool check_not_draining(Exchange *exchange) {
    const SubmitRoutes *routes = exchange->parts;
    return !*routes->is_draining || problem_set(&exchange->problem, 503, "draining",
                                                "the server is shutting down and takes no new jobs");
}

// A job on its way from a request to the records.
typedef struct {
    Job job;
    JobExtras extras;
    SubmitInputs inputs;
} JobDraft;

// If the webhook is not acceptable, adds that fault to any that `problem` already lists.
static bool check_webhook(const WebhookPolicy *policy, const json_t *webhook, Problem *problem) {
    if (!webhook || json_is_null(webhook))
        return true;
    const char *url = json_string_value(webhook);
    const char *fault = webhook_policy_fault(policy, url ? url : "");
    if (!fault)
        return true;
    Faults faults = {.errors = json_incref(problem->errors), .count = json_array_size(problem->errors)};
    faults_add(&faults, "webhook", "%s", fault);
    return faults_finish(&faults, problem);
}

// The webhook is the server's business, so the job's own request is read without it.
static bool read_request(Exchange *exchange, json_t *body, JobDraft *draft, Request *request) {
    const SubmitRoutes *routes = exchange->parts;
    Problem *problem = &exchange->problem;
    if (!submit_inputs_attach(&draft->inputs, body, problem))
        return false;
    const json_t *webhook = json_object_get(body, "webhook");
    draft->extras.webhook = json_string_value(webhook);
    json_t *rest = json_copy(body);
    json_object_del(rest, "webhook");
    bool is_valid = request_read(request, rest, &draft->inputs.source.base, problem);
    json_decref(rest);
    return (check_webhook(routes->webhook_policy, webhook, problem) && is_valid) ||
           held_source_blame(&draft->inputs.source, problem);
}

// A job that this server would not run itself waits for a worker, which then judges whether it fits.
static bool could_run(const SubmitRoutes *routes, const Request *request, Problem *problem) {
    bool needs_other = !routes->runs_jobs || (request->device == DEVICE_GPU && !routes->hardware->gpu);
    Placement placement;
    return (routes->is_in_cluster && needs_other) ||
           request_place(request, routes->hardware, &placement, problem);
}

static bool describe_job(JobDraft *draft, Request *request, Problem *problem) {
    Estimate estimate = request->type->estimate(request->params);
    draft->extras.cost = job_cost(&estimate);
    if (!submit_inputs_spool(&draft->inputs, request))
        return false;
    json_t *params = request_params(request);
    draft->job.type = copy_text(request->type->name);
    draft->job.label = copy_text(request->label);
    draft->job.device = copy_text(device_names[request->device]);
    draft->job.params = json_text(params);
    json_decref(params);
    return strlen(draft->job.params) <= MAX_PARAMS_TEXT ||
           problem_set(problem, 413, "too_large", "params may take 1 MiB at most, not counting input data");
}

// Fills in the draft from the body, and leaves its new files among the upload's.
static bool check_request(Exchange *exchange, json_t *body, JobDraft *draft) {
    const SubmitRoutes *routes = exchange->parts;
    Problem *problem = &exchange->problem;
    Request request = {0};
    bool is_valid = read_request(exchange, body, draft, &request) && could_run(routes, &request, problem) &&
                    quota_has_room(routes->store->quota, exchange->owner, ADMISSION_BYTES, problem) &&
                    describe_job(draft, &request, problem);
    request_free(&request);
    return is_valid;
}

static bool commit(Exchange *exchange, JobDraft *draft) {
    const SubmitRoutes *routes = exchange->parts;
    draft->extras.holds = draft->inputs.holds;
    draft->extras.hold_count = draft->inputs.hold_count;
    StoreStatus status = records_add_job(routes->store->records, &draft->job, &draft->extras);
    if (status == STORE_QUEUE_FULL)
        problem_set(&exchange->problem, 429, "queue_full",
                    "you have %lld jobs queued, the most that --max-queue allows",
                    (long long)routes->max_queue);
    else if (status == STORE_NOT_FOUND)
        problem_set(&exchange->problem, 422, "invalid_request",
                    "an input was deleted while the job was being submitted");
    else if (status != STORE_OK && !(status == STORE_DUPLICATE && replay(exchange, draft->job.fingerprint)))
        store_problem(&exchange->problem, status);
    return status == STORE_OK;
}

static void admit(Exchange *exchange, json_t *body) {
    const SubmitRoutes *routes = exchange->parts;
    Submission *submission = exchange->state;
    JobDraft draft = {
        .extras = {.idempotency_key = submission->idempotency_key, .max_queue = routes->max_queue}};
    if (submission->idempotency_key) {
        submit_fingerprint(&submission->upload, body, draft.job.fingerprint);
        if (replay(exchange, draft.job.fingerprint))
            return;
    }
    id_make(draft.job.id);
    memcpy(draft.job.owner, exchange->owner, OWNER_SIZE);
    submit_inputs_open(&draft.inputs, routes->store, &submission->upload);
    if (check_not_draining(exchange) && check_request(exchange, body, &draft) &&
        job_reserve_answer(exchange, &draft.job) && submit_inputs_keep(&draft.inputs, &exchange->problem) &&
        commit(exchange, &draft)) {
        memcpy(exchange->id, draft.job.id, ID_SIZE);
        changes_announce(routes->store->changes, CHANGE_QUEUED, draft.job.id);
        quota_refresh(routes->store->quota);
        if (exchange->wait_until_ms <= clock_ms())
            reply_submitted(exchange, &draft.job);
    } else {
        submit_inputs_abandon(&draft.inputs);
    }
    job_clear(&draft.job);
}

static void parse_and_admit(Exchange *exchange, const char *text, size_t size) {
    json_t *body = json_parse(text, size, &exchange->problem);
    if (body)
        admit(exchange, body);
    json_decref(body);
}

// A request that is not answered yet goes on to wait for its job.
static void end_submission(Exchange *exchange) {
    const SubmitRoutes *routes = exchange->parts;
    upload_close(exchange->state);
    exchange_continue(exchange, routes->viewer.readers, reply_when_ready);
}

static void submit_small(Exchange *exchange) {
    Upload *upload = exchange->state;
    parse_and_admit(exchange, upload->small_json, upload->json_size);
    end_submission(exchange);
}

static bool reserve_memory(Exchange *exchange, Reservation *memory, size_t bytes) {
    const Budget *budget = memory->budget;
    if (bytes > budget_total(budget))
        return problem_set(
            &exchange->problem, 413, "too_large",
            "reading this JSON takes %zu MiB, and --max-memory leaves %zu MiB; upload bulk data to /v1/files",
            (bytes >> 20) + 1, budget_total(budget) >> 20);
    Context context = {.deadline_ms = clock_ms() + MEMORY_WAIT_MS};
    return reservation_take(memory, bytes, &context) ||
           problem_set(&exchange->problem, 503, "busy",
                       "the server has no memory free for so large a body just now");
}

// A large body is read in pieces, since no memory is reserved yet.
static size_t memory_to_parse(const Upload *upload) {
    const Spool *spool = upload->large_json;
    if (!spool)
        return json_parse_memory(upload->small_json, upload->json_size);
    char buffer[65536];
    size_t bytes = 0;
    ssize_t size;
    for (off_t at = 0; (size = pread(spool->file, buffer, sizeof buffer, at)) > 0; at += size)
        bytes += json_parse_memory(buffer, (size_t)size);
    return bytes;
}

static void submit_large(Exchange *exchange) {
    const SubmitRoutes *routes = exchange->parts;
    Upload *upload = exchange->state;
    Reservation memory = {routes->budget};
    if (reserve_memory(exchange, &memory, memory_to_parse(upload))) {
        Mapping text = {0};
        if (!upload->large_json)
            parse_and_admit(exchange, upload->small_json, upload->json_size);
        else if (mapping_open(&text, upload->large_json->file))
            parse_and_admit(exchange, (const char *)text.bytes, text.size);
        else
            store_problem(&exchange->problem, STORE_UNAVAILABLE);
        mapping_close(&text);
        reservation_give_back(&memory);
    }
    end_submission(exchange);
}

static void end_body(Exchange *exchange) {
    const SubmitRoutes *routes = exchange->parts;
    Upload *upload = exchange->state;
    if (!upload_finish(upload) || !job_read_wait(exchange))
        return;
    if (!upload->has_json)
        problem_set(&exchange->problem, 422, "invalid_request",
                    "the form needs a part called request, with the job's JSON");
    else if (upload->large_json || memory_to_parse(upload) > MAX_UNRESERVED_PARSE)
        exchange_continue(exchange, routes->parsers, submit_large);
    else
        exchange_continue(exchange, routes->committers, submit_small);
}

static void clean_up(Exchange *exchange) {
    upload_close(exchange->state);
    free(exchange->state);
}

static bool is_valid_key(const char *key) {
    size_t length = 0;
    while (key[length] >= ' ' && key[length] <= '~')
        length++;
    return !key[length] && length >= 1 && length <= MAX_IDEMPOTENCY_KEY;
}

void submit_begin(Exchange *exchange) {
    const SubmitRoutes *routes = exchange->parts;
    Submission *submission = exchange->state = allocate(sizeof *submission);
    exchange->clean_up = clean_up;
    exchange->step = end_body;
    const char *key = submission->idempotency_key = exchange_header(exchange, "Idempotency-Key");
    if (key && !is_valid_key(key))
        problem_set(&exchange->problem, 422, "invalid_request",
                    "Idempotency-Key must be 1 to %d ASCII characters", MAX_IDEMPOTENCY_KEY);
    else if (key || check_not_draining(exchange)) // a repeat is no new job
        upload_open(&submission->upload, exchange, routes->store->quota, true);
}
