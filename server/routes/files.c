#include "server/routes/files.h"

#include "api/io/allocate.h"
#include "server/http/upload.h"
#include "server/store/holdings.h"
#include "server/store/problems.h"
#include "server/system/clock.h"

static void reply_file(Exchange *exchange, int status, const StoredFile *file) {
    reply_json(exchange, status,
               json_pack("{ss sI so}", "id", file->id, "size", (json_int_t)file->size, "expires_at",
                         clock_json(file->expires_at)));
}

static void keep_file(Exchange *exchange) {
    const FileRoutes *routes = exchange->parts;
    const UploadFile *uploaded = upload_find_file(exchange->state, "file");
    if (!uploaded || uploaded->spool->size == 0) {
        problem_set(&exchange->problem, 422, "invalid_request", "%s",
                    uploaded ? "the upload is empty" : "the form has no part called file");
        return;
    }
    StoredFile file = {.size = uploaded->spool->size};
    memcpy(file.id, uploaded->id, ID_SIZE);
    if (!holdings_keep(routes->store, uploaded->spool, file.id, &exchange->problem))
        return;
    StoreStatus status = records_add_file(routes->store->records, exchange->owner, &file);
    if (status != STORE_OK) {
        records_abandon_blob(routes->store->records, file.id);
        store_problem(&exchange->problem, status);
        return;
    }
    memcpy(exchange->id, file.id, ID_SIZE);
    reply_file(exchange, 201, &file);
    reply_header(exchange, "Location", "%s/v1/files/%s", access_public_url(routes->access), file.id);
}

static void end_upload(Exchange *exchange) {
    const FileRoutes *routes = exchange->parts;
    if (upload_finish(exchange->state))
        exchange_continue(exchange, routes->committers, keep_file);
}

static void clean_up(Exchange *exchange) {
    upload_close(exchange->state);
    free(exchange->state);
}

void upload_begin(Exchange *exchange) {
    const FileRoutes *routes = exchange->parts;
    exchange->state = allocate(sizeof(Upload));
    exchange->clean_up = clean_up;
    exchange->step = end_upload;
    upload_open(exchange->state, exchange, routes->store->quota, false);
}

static bool check_found(Exchange *exchange, StoreStatus status) {
    if (store_has_failed(status))
        return store_problem(&exchange->problem, status);
    return status == STORE_OK || problem_set(&exchange->problem, 404, "not_found",
                                             "there is no such file; it may have expired or been deleted");
}

static bool find_file(Exchange *exchange, StoredFile *file) {
    const FileRoutes *routes = exchange->parts;
    return check_found(exchange,
                       records_get_file(routes->store->records, exchange->owner, exchange->id, file));
}

static void send_record(Exchange *exchange) {
    StoredFile file;
    if (find_file(exchange, &file))
        reply_file(exchange, 200, &file);
}

void file_get(Exchange *exchange) {
    const FileRoutes *routes = exchange->parts;
    exchange_continue(exchange, routes->readers, send_record);
}

static void send_content(Exchange *exchange) {
    const FileRoutes *routes = exchange->parts;
    StoredFile file;
    if (!find_file(exchange, &file))
        return;
    Download download = {
        .media_type = "application/octet-stream", .is_attachment = true, .expires_at = file.expires_at};
    snprintf(download.tag, sizeof download.tag, "\"%s\"", file.id);
    memcpy(download.file_name, file.id, ID_SIZE);
    if (reply_if_unchanged(exchange, &download))
        return;
    int descriptor = holdings_open(routes->store, file.id, file.id, NULL, &exchange->problem);
    if (descriptor >= 0)
        reply_download(exchange, &download, descriptor);
}

void file_get_content(Exchange *exchange) {
    const FileRoutes *routes = exchange->parts;
    exchange_continue(exchange, routes->fetchers, send_content);
}

static void delete_and_reply(Exchange *exchange) {
    const FileRoutes *routes = exchange->parts;
    StoreStatus status = records_delete_file(routes->store->records, exchange->owner, exchange->id);
    if (status == STORE_DISK_FULL)
        status = records_delete_file(routes->store->records, exchange->owner, exchange->id);
    if (check_found(exchange, status)) {
        holdings_sweep(routes->store, clock_now());
        reply_empty(exchange, 204);
    }
}

void file_delete(Exchange *exchange) {
    const FileRoutes *routes = exchange->parts;
    exchange_continue(exchange, routes->committers, delete_and_reply);
}
