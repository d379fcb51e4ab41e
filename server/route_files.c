// Uploading, reading and deleting files.
#include "server/routes.h"

#include "server/clock.h"
#include "server/upload.h"

static void reply_file(Exchange *exchange, int status, const StoredFile *file) {
    reply_json(exchange, status,
               json_pack("{ss sI so}", "id", file->id, "size", (json_int_t)file->size, "expires_at",
                         clock_json(file->expires_at)));
}

static void keep_file(Exchange *exchange) {
    Service *service = exchange->service;
    const UploadFile *uploaded = upload_find_file(exchange->state, "file");
    if (!uploaded || uploaded->spool->size == 0) {
        problem_set(&exchange->problem, 422, "invalid_request", "%s",
                    uploaded ? "the upload is empty" : "the form has no part called file");
        return;
    }
    StoredFile file = {.size = uploaded->spool->size};
    memcpy(file.id, uploaded->id, ID_SIZE);
    memcpy(file.blob, uploaded->id, ID_SIZE);
    if (!spool_keep(uploaded->spool, file.blob, &exchange->problem))
        return;
    StoreStatus status = store_add_file(service->store, exchange->owner, &file);
    if (status != STORE_OK) {
        store_abandon_blob(service->store, file.blob);
        store_problem(&exchange->problem, status);
        return;
    }
    memcpy(exchange->id, file.id, ID_SIZE);
    reply_file(exchange, 201, &file);
    reply_header(exchange, "Location", "%s/v1/files/%s", access_public_url(service->access), file.id);
}

static void end_upload(Exchange *exchange) {
    if (upload_finish(exchange->state))
        exchange_offload(exchange, exchange->service->committers, keep_file);
}

static void clean_up(Exchange *exchange) {
    upload_close(exchange->state);
    free(exchange->state);
}

void upload_begin(Exchange *exchange) {
    exchange->state = allocate(sizeof(Upload));
    exchange->clean_up = clean_up;
    exchange->step = end_upload;
    upload_open(exchange->state, exchange, false);
}

static bool check_found(Exchange *exchange, StoreStatus status) {
    if (store_has_failed(status))
        return store_problem(&exchange->problem, status);
    return status == STORE_OK || problem_set(&exchange->problem, 404, "not_found",
                                             "there is no such file; it may have expired or been deleted");
}

static bool find_file(Exchange *exchange, StoredFile *file) {
    return check_found(exchange,
                       store_get_file(exchange->service->store, exchange->owner, exchange->id, file));
}

void file_get(Exchange *exchange) {
    StoredFile file;
    if (find_file(exchange, &file))
        reply_file(exchange, 200, &file);
}

static void send_content(Exchange *exchange) {
    StoredFile file;
    if (!find_file(exchange, &file))
        return;
    Download download = {
        .media_type = "application/octet-stream", .is_attachment = true, .expires_at = file.expires_at};
    snprintf(download.tag, sizeof download.tag, "\"%s\"", file.id);
    memcpy(download.file_name, file.id, ID_SIZE);
    if (reply_if_unchanged(exchange, &download))
        return;
    int descriptor = service_open_blob(exchange->service, file.blob, &exchange->problem);
    if (descriptor >= 0)
        reply_download(exchange, &download, descriptor);
}

void file_get_content(Exchange *exchange) {
    exchange_offload(exchange, exchange->service->committers, send_content);
}

static void delete_and_reply(Exchange *exchange) {
    Service *service = exchange->service;
    StoreStatus status = store_delete_file(service->store, exchange->owner, exchange->id);
    if (status == STORE_DISK_FULL)
        status = store_delete_file(service->store, exchange->owner, exchange->id);
    if (check_found(exchange, status)) {
        storage_sweep(service->storage, clock_now());
        reply_empty(exchange, 204);
    }
}

void file_delete(Exchange *exchange) {
    exchange_offload(exchange, exchange->service->committers, delete_and_reply);
}
