// Submitting a job: parse, check, keep its inputs, commit, answer.
#include "server/routes.h"

#include "api/faults.h"
#include "api/json.h"
#include "server/upload.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#define XXH_STATIC_LINKING_ONLY // for a state on the stack
#include <xxhash.h>

#define MAX_IDEMPOTENCY_KEY 255
#define MAX_HOLDS (2 * UPLOAD_MAX_FILES)
#define MEMORY_WAIT_MS 30000
// So that ordinary requests get in while a large job holds all of the memory budget.
#define MAX_UNRESERVED_PARSE ((size_t)256 << 10)
// They are in every poll and event of the job.
#define MAX_PARAMS_TEXT ((size_t)1 << 20)
// What a job is taken to need of the storage when it is admitted.
#define ADMISSION_BYTES 4096

typedef struct {
    Upload upload; // first, as upload_open asks
    const char *idempotency_key;
    bool is_replay;
} Submission;

// Finds what a new request refers to, among the caller's own, and notes what the job must hold.
typedef struct {
    InputSource base;
    Upload *upload;
    Hold holds[MAX_HOLDS];
    int hold_count;
    Problem outage;
} Sources;

static void add_hold(Sources *sources, const char *name, const char *blob, bool is_new_file) {
    if (sources->hold_count == MAX_HOLDS)
        abort(); // no type has that many inputs
    Hold *hold = &sources->holds[sources->hold_count++];
    snprintf(hold->name, sizeof hold->name, "%s", name);
    snprintf(hold->blob, sizeof hold->blob, "%s", blob);
    hold->is_new_file = is_new_file;
}

static StoreStatus find_result(Exchange *exchange, const char *id, char blob[BLOB_KEY_SIZE],
                               char why[INPUT_WHY_SIZE]) {
    Job job;
    StoreStatus status = store_get_job(exchange->service->store, id, &job);
    if (status == STORE_OK && strcmp(job.owner, exchange->owner) != 0) {
        status = STORE_NOT_FOUND;
    } else if (status == STORE_OK) {
        snprintf(why, INPUT_WHY_SIZE, "names a job whose status is %s; it must have succeeded",
                 job_status_names[job.status]);
        status = store_held_blob(exchange->service->store, id, id, blob);
    }
    job_clear(&job);
    return status;
}

static int open_source(InputSource *base, ReferenceKind kind, const char *name, char why[INPUT_WHY_SIZE]) {
    Sources *sources = (Sources *)base;
    Exchange *exchange = sources->upload->exchange;
    if (kind == REFERENCE_PATH) {
        snprintf(why, INPUT_WHY_SIZE,
                 "names a path, which only `sprawl run` opens; upload the file to /v1/files");
        return -1;
    }
    snprintf(why, INPUT_WHY_SIZE, "names a %s that does not exist or has expired",
             kind == REFERENCE_JOB ? "job" : "file");
    for (int i = 0; i < sources->upload->file_count; i++)
        if (strcmp(sources->upload->files[i].id, name) == 0)
            return fcntl(sources->upload->files[i].spool->file, F_DUPFD_CLOEXEC, 0);

    StoredFile file;
    StoreStatus status = kind == REFERENCE_JOB
                             ? find_result(exchange, name, file.blob, why)
                             : store_get_file(exchange->service->store, exchange->owner, name, &file);
    if (store_has_failed(status))
        store_problem(&sources->outage, status);
    if (status != STORE_OK)
        return -1;
    add_hold(sources, name, file.blob, false);
    return service_open_blob(exchange->service, file.blob, &sources->outage);
}

static const char *keep_inline(void *keeper, const void *bytes, size_t size) {
    Upload *upload = keeper;
    UploadFile *file = upload_add_file(upload, "");
    return file && spool_write(file->spool, bytes, size, &upload->exchange->problem) ? file->id : NULL;
}

// Each file part becomes a reference in the parameter of its name, beside any keys given there.
static bool attach_parts(Upload *upload, json_t *body, Problem *problem) {
    if (upload->file_count == 0 || !json_is_object(body))
        return true;
    json_t *params = json_object_get(body, "params");
    if (!params || json_is_null(params))
        json_object_set_new(body, "params", params = json_object());
    Faults faults = {.parent = "params"};
    for (const UploadFile *file = upload->files; file < upload->files + upload->file_count; file++) {
        json_t *given = json_object_get(params, file->name);
        if (given && !json_is_null(given) && (!json_is_object(given) || json_object_get(given, "file")))
            faults_add_key(&faults, file->name, "is given both in the request and as a part of the form");
        json_t *reference = json_pack("{ss}", "file", file->id);
        json_object_update_missing(reference, given);
        if (json_object_set_new(params, file->name, reference) != 0 && json_is_object(params))
            faults_add_key(&faults, file->name, "is not a parameter");
    }
    return faults_finish(&faults, problem);
}

static uint64_t hash_part(const UploadFile *file) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset(&state);
    XXH3_64bits_update(&state, file->name, strlen(file->name) + 1);
    char buffer[65536];
    ssize_t size;
    for (off_t at = 0; (size = pread(file->spool->file, buffer, sizeof buffer, at)) > 0; at += size)
        XXH3_64bits_update(&state, buffer, (size_t)size);
    return XXH3_64bits_digest(&state);
}

// Of what the body means, since a retried form has a new boundary.
static void take_fingerprint(const Upload *upload, const json_t *body, char fingerprint[FINGERPRINT_SIZE]) {
    uint64_t parts = 0;
    for (int i = 0; i < upload->file_count; i++)
        parts += hash_part(&upload->files[i]);
    snprintf(fingerprint, FINGERPRINT_SIZE, "%016" PRIx64 "%016" PRIx64, json_hash(body), parts);
}

static void reply_submitted(Exchange *exchange, const Job *job) {
    const Submission *submission = exchange->state;
    job_reply(exchange, job_has_ended(job) ? 200 : 202, job);
    job_add_location(exchange, job);
    if (submission->is_replay)
        reply_header(exchange, "Idempotent-Replayed", "true");
}

static void reply_when_ready(Exchange *exchange) {
    Job job;
    if (job_await(exchange, &job)) {
        reply_submitted(exchange, &job);
        job_clear(&job);
    }
}

// True if the key has been used, and the request is dealt with one way or another.
static bool replay(Exchange *exchange, const char *fingerprint) {
    Submission *submission = exchange->state;
    Job first;
    StoreStatus status =
        store_get_job_by_key(exchange->service->store, exchange->owner, submission->idempotency_key, &first);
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

static bool refuse_if_draining(Exchange *exchange) {
    return !exchange->service->draining || problem_set(&exchange->problem, 503, "draining",
                                                       "the server is shutting down and takes no new jobs");
}

// What this server would not run itself waits for a worker, which then judges whether it fits.
static bool could_run(const Service *service, const Request *request, Problem *problem) {
    bool needs_other = !service->runs_jobs || (request->device == DEVICE_GPU && !service->hardware.gpu);
    Placement placement;
    return (service->is_in_cluster && needs_other) ||
           request_place(request, &service->hardware, &placement, problem);
}

// Fills in `job` from the body, and leaves its new files among the upload's.
static bool check_request(Exchange *exchange, json_t *body, Sources *sources, Job *job) {
    Problem *problem = &exchange->problem;
    Request request = {0};
    bool valid = attach_parts(sources->upload, body, problem) &&
                 request_read(&request, body, &sources->base, problem) &&
                 could_run(exchange->service, &request, problem) &&
                 storage_has_room(exchange->service->storage, exchange->owner, ADMISSION_BYTES, problem) &&
                 request_keep_inputs(&request, keep_inline, sources->upload);
    if (valid) {
        json_t *params = request_params(&request);
        job->type = copy_text(request.type->name);
        job->label = copy_text(request.label);
        job->device = copy_text(device_names[request.device]);
        job->params = json_text(params);
        json_decref(params);
        if (strlen(job->params) > MAX_PARAMS_TEXT)
            valid = problem_set(problem, 413, "too_large",
                                "params may take 1 MiB at most, not counting input data");
    } else if (sources->outage.status > 404) {
        problem_clear(problem);
        *problem = sources->outage;
    }
    request_free(&request);
    return valid;
}

static bool keep_files(Sources *sources, Problem *problem) {
    const Upload *upload = sources->upload;
    for (const UploadFile *file = upload->files; file < upload->files + upload->file_count; file++) {
        if (!spool_keep(file->spool, file->id, problem))
            return false;
        add_hold(sources, file->id, file->id, true);
    }
    return true;
}

static bool commit(Exchange *exchange, Sources *sources, Job *job) {
    Service *service = exchange->service;
    const Submission *submission = exchange->state;
    StoreStatus status = store_add_job(service->store, job, submission->idempotency_key, sources->holds,
                                       sources->hold_count, service->settings->max_queue);
    if (status == STORE_QUEUE_FULL)
        problem_set(&exchange->problem, 429, "queue_full",
                    "you have %lld jobs queued, the most that --max-queue allows",
                    (long long)service->settings->max_queue);
    else if (status == STORE_NOT_FOUND)
        problem_set(&exchange->problem, 422, "invalid_request",
                    "an input was deleted while the job was being submitted");
    else if (status != STORE_OK && !(status == STORE_DUPLICATE && replay(exchange, job->fingerprint)))
        store_problem(&exchange->problem, status);
    return status == STORE_OK;
}

static void admit(Exchange *exchange, json_t *body) {
    Service *service = exchange->service;
    Submission *submission = exchange->state;
    Job job = {0};
    if (submission->idempotency_key) {
        take_fingerprint(&submission->upload, body, job.fingerprint);
        if (replay(exchange, job.fingerprint))
            return;
    }
    id_make(job.id);
    memcpy(job.owner, exchange->owner, OWNER_SIZE);
    Sources sources = {.base = {open_source}, .upload = &submission->upload};
    if (refuse_if_draining(exchange) && check_request(exchange, body, &sources, &job) &&
        job_reserve_answer(exchange, &job) && keep_files(&sources, &exchange->problem) &&
        commit(exchange, &sources, &job)) {
        memcpy(exchange->id, job.id, ID_SIZE);
        changes_announce(service->changes, CHANGE_QUEUED, job.id);
        if (exchange->wait_until_ms <= clock_ms())
            reply_submitted(exchange, &job);
    } else {
        for (int i = 0; i < sources.hold_count; i++)
            if (sources.holds[i].is_new_file)
                store_abandon_blob(service->store, sources.holds[i].blob);
    }
    job_clear(&job);
}

static void parse_and_admit(Exchange *exchange, const char *text, size_t size) {
    json_t *body = json_parse(text, size, &exchange->problem);
    if (body)
        admit(exchange, body);
    json_decref(body);
}

static void submit_small(Exchange *exchange) {
    Upload *upload = exchange->state;
    parse_and_admit(exchange, upload->small_json, upload->json_size);
    upload_close(upload);
}

static bool reserve_memory(Exchange *exchange, size_t bytes) {
    Budget *budget = exchange->service->budget;
    if (bytes > budget_total(budget))
        return problem_set(
            &exchange->problem, 413, "too_large",
            "reading this JSON takes %zu MiB, and --max-memory leaves %zu MiB; upload bulk data to /v1/files",
            (bytes >> 20) + 1, budget_total(budget) >> 20);
    Context context = {.deadline_ms = clock_ms() + MEMORY_WAIT_MS};
    return budget_take(budget, bytes, &context) ||
           problem_set(&exchange->problem, 503, "busy",
                       "the server has no memory free for so large a body just now");
}

// Read in pieces, since nothing is reserved yet.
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
    Upload *upload = exchange->state;
    size_t bytes = memory_to_parse(upload);
    if (reserve_memory(exchange, bytes)) {
        Mapping text = {0};
        if (!upload->large_json)
            parse_and_admit(exchange, upload->small_json, upload->json_size);
        else if (mapping_open(&text, upload->large_json->file))
            parse_and_admit(exchange, (const char *)text.bytes, text.size);
        else
            store_problem(&exchange->problem, STORE_UNAVAILABLE);
        mapping_close(&text);
        budget_give(exchange->service->budget, bytes);
    }
    upload_close(upload);
}

static void end_body(Exchange *exchange) {
    Service *service = exchange->service;
    Upload *upload = exchange->state;
    if (!upload_finish(upload) || !job_read_wait(exchange))
        return;
    exchange->step = reply_when_ready;
    if (!upload->has_json)
        problem_set(&exchange->problem, 422, "invalid_request",
                    "the form needs a part called request, with the job's JSON");
    else if (upload->large_json || memory_to_parse(upload) > MAX_UNRESERVED_PARSE)
        exchange_offload(exchange, service->parsers, submit_large);
    else
        exchange_offload(exchange, service->committers, submit_small);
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
    Submission *submission = exchange->state = allocate(sizeof *submission);
    exchange->clean_up = clean_up;
    exchange->step = end_body;
    const char *key = submission->idempotency_key = exchange_header(exchange, "Idempotency-Key");
    if (key && !is_valid_key(key))
        problem_set(&exchange->problem, 422, "invalid_request",
                    "Idempotency-Key must be 1 to %d ASCII characters", MAX_IDEMPOTENCY_KEY);
    else if (key || refuse_if_draining(exchange)) // a repeat is no new job
        upload_open(&submission->upload, exchange, true);
}
