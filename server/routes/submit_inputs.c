#include "server/routes/submit_inputs.h"

#include "api/io/json.h"
#include "api/request/faults.h"
#include "server/store/problems.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define XXH_STATIC_LINKING_ONLY // for a state on the stack
#include <xxhash.h>

static void add_hold(SubmitInputs *inputs, const char *name, const char *blob, bool is_new_file) {
    if (inputs->hold_count == SUBMIT_MAX_HOLDS)
        abort(); // no type has that many inputs
    Hold *hold = &inputs->holds[inputs->hold_count++];
    snprintf(hold->name, sizeof hold->name, "%s", name);
    snprintf(hold->blob, sizeof hold->blob, "%s", blob);
    hold->is_new_file = is_new_file;
}

static StoreStatus find_job(Records *records, const char *owner, const char *id, char why[INPUT_WHY_SIZE]) {
    Job job;
    StoreStatus status = records_get_job(records, id, &job);
    if (status == STORE_OK && strcmp(job.owner, owner) != 0) {
        status = STORE_NOT_FOUND;
    } else if (status == STORE_OK && job.status != JOB_SUCCEEDED) {
        snprintf(why, INPUT_WHY_SIZE, "names a job whose status is %s; it must have succeeded",
                 job_status_names[job.status]);
        status = STORE_NOT_FOUND;
    }
    job_clear(&job);
    return status;
}

static int open_stored(SubmitInputs *inputs, ReferenceKind kind, const char *id, char why[INPUT_WHY_SIZE]) {
    Store *store = inputs->source.store;
    const char *owner = inputs->upload->exchange->owner;
    StoredFile file;
    StoreStatus status = kind == REFERENCE_JOB ? find_job(store->records, owner, id, why)
                                               : records_get_file(store->records, owner, id, &file);
    if (store_has_failed(status))
        store_problem(&inputs->source.problem, status);
    BlobRecord blob;
    int descriptor = status == STORE_OK ? holdings_open(store, id, id, &blob, &inputs->source.problem) : -1;
    if (descriptor >= 0)
        add_hold(inputs, id, blob.key, false);
    return descriptor;
}

static int open_reference(InputSource *base, ReferenceKind kind, const char *name, char why[INPUT_WHY_SIZE]) {
    SubmitInputs *inputs = (SubmitInputs *)base;
    if (kind == REFERENCE_PATH) {
        snprintf(why, INPUT_WHY_SIZE,
                 "names a path, which only `sprawl run` opens; upload the file to /v1/files");
        return -1;
    }
    snprintf(why, INPUT_WHY_SIZE, "names a %s that does not exist or has expired",
             kind == REFERENCE_JOB ? "job" : "file");
    const Upload *upload = inputs->upload;
    for (const UploadFile *file = upload->files; file < upload->files + upload->file_count; file++)
        if (strcmp(file->id, name) == 0)
            return fcntl(file->spool->file, F_DUPFD_CLOEXEC, 0);
    return open_stored(inputs, kind, name, why);
}

void submit_inputs_open(SubmitInputs *inputs, Store *store, Upload *upload) {
    *inputs = (SubmitInputs){.source = {.base = {open_reference}, .store = store}, .upload = upload};
}

// How many of the parts before `end` have that name.
static size_t count_parts(const Upload *upload, const UploadFile *end, const char *name) {
    size_t count = 0;
    for (const UploadFile *file = upload->files; file < end; file++)
        count += strcmp(file->name, name) == 0;
    return count;
}

static bool takes_list(const json_t *body, const char *name) {
    const char *type_name = json_string_value(json_object_get(body, "type"));
    const JobType *type = type_name ? job_type_find(type_name) : NULL;
    const Param *param = type ? params_find(type->params, name) : NULL;
    return param && param->max_files > 0;
}

// `given` may hold the keys that go beside the reference.
static json_t *reference_to(const UploadFile *file, json_t *given, Faults *faults) {
    if (given && !json_is_null(given) && (!json_is_object(given) || json_object_get(given, "file")))
        faults_add_key(faults, file->name, "is given both in the request and as a part of the form");
    json_t *reference = json_pack("{ss}", "file", file->id);
    json_object_update_missing(reference, given);
    return reference;
}

// Parts of one name become a list, in their order. The keys beside each stand in a list in the request.
static void attach_to_list(json_t *params, const UploadFile *file, size_t index, Faults *faults) {
    json_t *list = json_object_get(params, file->name);
    if (!list || json_is_null(list))
        json_object_set_new(params, file->name, list = json_array());
    if (!json_is_array(list))
        faults_add_key(faults, file->name,
                       "is given as several parts, so any keys for them must be in a list");
    else if (index < json_array_size(list))
        json_array_set_new(list, index, reference_to(file, json_array_get(list, index), faults));
    else
        json_array_append_new(list, reference_to(file, NULL, faults));
}

bool submit_inputs_attach(const SubmitInputs *inputs, json_t *body, Problem *problem) {
    const Upload *upload = inputs->upload;
    if (upload->file_count == 0 || !json_is_object(body))
        return true;
    json_t *params = json_object_get(body, "params");
    if (!params || json_is_null(params))
        json_object_set_new(body, "params", params = json_object());
    Faults faults = {.parent = "params"};
    const UploadFile *end = upload->files + upload->file_count;
    for (const UploadFile *file = upload->files; file < end && json_is_object(params); file++) {
        json_t *given = json_object_get(params, file->name);
        bool is_repeated = count_parts(upload, end, file->name) > 1;
        if (takes_list(body, file->name) && (is_repeated || json_is_array(given)))
            attach_to_list(params, file, count_parts(upload, file, file->name), &faults);
        else if (count_parts(upload, file, file->name) > 0)
            faults_add_key(&faults, file->name, "takes one file, but " UPLOAD_REPEATED_PART, file->name);
        else if (json_object_set_new(params, file->name, reference_to(file, given, &faults)) != 0)
            faults_add_key(&faults, file->name, "is not a parameter");
    }
    return faults_finish(&faults, problem);
}

static const char *spool_inline(void *keeper, const void *bytes, size_t size) {
    Upload *upload = keeper;
    UploadFile *file = upload_add_file(upload, "");
    return file && spool_write(file->spool, bytes, size, &upload->exchange->problem) ? file->id : NULL;
}

bool submit_inputs_spool(SubmitInputs *inputs, Request *request) {
    return request_keep_inputs(request, spool_inline, inputs->upload);
}

bool submit_inputs_keep(SubmitInputs *inputs, Problem *problem) {
    const Upload *upload = inputs->upload;
    for (const UploadFile *file = upload->files; file < upload->files + upload->file_count; file++) {
        if (!holdings_keep(inputs->source.store, file->spool, file->id, problem))
            return false;
        add_hold(inputs, file->id, file->id, true);
    }
    return true;
}

void submit_inputs_abandon(const SubmitInputs *inputs) {
    for (const Hold *hold = inputs->holds; hold < inputs->holds + inputs->hold_count; hold++)
        if (hold->is_new_file)
            records_abandon_blob(inputs->source.store->records, hold->blob);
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

void submit_fingerprint(const Upload *upload, const json_t *body, char fingerprint[FINGERPRINT_SIZE]) {
    uint64_t parts = 0;
    // The parts may come in any order, but for those of one name.
    for (const UploadFile *file = upload->files; file < upload->files + upload->file_count; file++)
        parts += hash_part(file) * (2 * count_parts(upload, file, file->name) + 1);
    snprintf(fingerprint, FINGERPRINT_SIZE, "%016" PRIx64 "%016" PRIx64, json_hash(body), parts);
}
