// A job as users see it.
#pragma once

#include "api/io/sink.h"
#include "server/store/changes.h"
#include "server/store/records/records.h"

// How a job's links are made.
typedef struct {
    const char *base;         // what comes before "/v1"
    const char *read_token;   // "" for none
    const char *cancel_token; // likewise
} LinkStyle;

// Writes every key but "links", leaving the object open. `progress` is that of a running job, or NULL.
void job_document_begin(Sink *sink, const Job *job, const Progress *progress);
// Writes "links" and closes the object.
void job_document_end(Sink *sink, const Job *job, const LinkStyle *links);

// `path` follows the job's own, as "/events" does.
void job_link_write(Sink *sink, const Job *job, const char *base, const char *path, const char *token);
