// Building responses. Each function sets the exchange's answer, to which headers may then be added.
#pragma once

#include "api/io/text.h"
#include "server/http/exchange.h"

void reply_empty(Exchange *exchange, int status);
// `text` outlives the server.
void reply_constant(Exchange *exchange, const char *media_type, const char *text);
// Closes `text`.
void reply_text(Exchange *exchange, int status, const char *media_type, Text *text);
// Takes over `value`.
void reply_json(Exchange *exchange, int status, json_t *value);
void reply_with(Exchange *exchange, int status, struct MHD_Response *response);

void reply_header(Exchange *exchange, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Stored bytes that never change.
typedef struct {
    char tag[64]; // the ETag, quotes included
    const char *media_type;
    bool is_text, is_gzipped;
    bool may_be_empty; // and then the answer is 204
    char file_name[96];
    bool is_attachment;
    int64_t expires_at;
} Download;

// Answers 304, and returns true, if the client has these bytes already.
bool reply_if_unchanged(Exchange *exchange, const Download *download);
// Sends the file, or the range of it asked for. Takes over the descriptor.
void reply_download(Exchange *exchange, const Download *download, int file);

// Turns a problem into the response, and adds the headers that every response has.
void reply_complete(Exchange *exchange);
char *reply_problem_text(const Problem *problem); // the caller frees it
