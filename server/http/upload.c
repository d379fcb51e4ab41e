#include "server/http/upload.h"

#include "api/io/allocate.h"
#include "api/io/json.h"
#include "api/request/body.h"

#include <strings.h>

#define MAX_SMALL_JSON 16384
// A form may hold several files, each under the limit, but not without end.
#define MAX_FORM (INPUT_MAX_FILE + (int64_t)JSON_MAX_BODY)

static bool refuse_size(Upload *upload, bool is_json) {
    return problem_set(&upload->exchange->problem, 413, "too_large", "%s",
                       is_json ? "a JSON body may be 32 MiB at most; upload bulk data to /v1/files"
                               : "an upload may be 4 GiB at most");
}

UploadFile *upload_find_file(Upload *upload, const char *name) {
    for (int i = 0; i < upload->file_count; i++)
        if (strcmp(upload->files[i].name, name) == 0)
            return &upload->files[i];
    return NULL;
}

UploadFile *upload_add_file(Upload *upload, const char *name) {
    Exchange *exchange = upload->exchange;
    if (upload->file_count == UPLOAD_MAX_FILES) {
        problem_set(&exchange->problem, 413, "too_large", "a request may bring %d files at most",
                    UPLOAD_MAX_FILES);
        return NULL;
    }
    UploadFile *file = &upload->files[upload->file_count];
    file->spool = spool_open(upload->quota, exchange->owner, &exchange->problem);
    if (!file->spool)
        return NULL;
    snprintf(file->name, sizeof file->name, "%s", name);
    id_make(file->id);
    upload->file_count++;
    return file;
}

static bool begin_part(void *user, const char *name) {
    Upload *upload = user;
    bool is_json = upload->expects_json && strcmp(name, "request") == 0;
    // A job's parameter may take a list of files, which only its type can tell.
    if (is_json ? upload->has_json : !upload->expects_json && upload_find_file(upload, name))
        return problem_set(&upload->exchange->problem, 422, "invalid_request", UPLOAD_REPEATED_PART, name);
    upload->has_json |= is_json;
    upload->filling = is_json ? NULL : upload_add_file(upload, name);
    return is_json || upload->filling;
}

static bool add_json(Upload *upload, const char *bytes, size_t size) {
    Exchange *exchange = upload->exchange;
    size_t before = upload->json_size;
    upload->json_size += size;
    if (upload->json_size > JSON_MAX_BODY)
        return refuse_size(upload, true);
    if (upload->json_size <= MAX_SMALL_JSON) {
        upload->small_json = reallocate(upload->small_json, upload->json_size);
        memcpy(upload->small_json + before, bytes, size);
        return true;
    }
    if (!upload->large_json) {
        upload->large_json = spool_open(upload->quota, exchange->owner, &exchange->problem);
        if (!upload->large_json ||
            !spool_write(upload->large_json, upload->small_json, before, &exchange->problem))
            return false;
    }
    return spool_write(upload->large_json, bytes, size, &exchange->problem);
}

static bool add_data(void *user, const char *bytes, size_t size) {
    Upload *upload = user;
    if (!upload->filling)
        return add_json(upload, bytes, size);
    if (upload->filling->spool->size + (int64_t)size > INPUT_MAX_FILE)
        return refuse_size(upload, false);
    return spool_write(upload->filling->spool, bytes, size, &upload->exchange->problem);
}

static bool consume(Exchange *exchange, const char *bytes, size_t size) {
    Upload *upload = exchange->state;
    return upload->form ? multipart_feed(upload->form, bytes, size, &exchange->problem)
                        : add_data(upload, bytes, size);
}

bool upload_open(Upload *upload, Exchange *exchange, Quota *quota, bool expects_json) {
    upload->quota = quota;
    upload->exchange = exchange;
    upload->expects_json = expects_json;
    exchange->consume = consume;
    const char *type = exchange_header(exchange, "Content-Type"),
               *encoding = exchange_header(exchange, "Content-Encoding");
    if (encoding && strcasecmp(encoding, "identity") != 0)
        return problem_set(&exchange->problem, 400, "unsupported_encoding",
                           "send the body without Content-Encoding");

    bool is_form = is_multipart(type), is_json = expects_json && !is_form;
    int64_t length = exchange_content_length(exchange);
    if (length > (is_form ? MAX_FORM : is_json ? (int64_t)JSON_MAX_BODY : INPUT_MAX_FILE))
        return refuse_size(upload, is_json);
    if (length > MAX_SMALL_JSON &&
        !quota_has_room(upload->quota, exchange->owner, length, &exchange->problem))
        return false;
    if (!is_form)
        return begin_part(upload, expects_json ? "request" : "file");
    upload->form = multipart_open(type, (PartHandler){begin_part, add_data, upload}, &exchange->problem);
    return upload->form != NULL;
}

bool upload_finish(Upload *upload) {
    return !upload->form || multipart_finish(upload->form, &upload->exchange->problem);
}

void upload_close(Upload *upload) {
    multipart_free(upload->form);
    free(upload->small_json);
    spool_close(upload->large_json);
    for (int i = 0; i < upload->file_count; i++)
        spool_close(upload->files[i].spool);
    *upload = (Upload){0};
}
