// The inputs of a job that is being submitted: the parts of its form, and the files and jobs that it names.
#pragma once

#include "api/request/request.h"
#include "server/http/upload.h"
#include "server/store/holdings.h"

#define SUBMIT_MAX_HOLDS (2 * UPLOAD_MAX_FILES)

// Opens the files and jobs that the request refers to, which must belong to the caller. It also notes the
// blobs that the new job must hold.
typedef struct {
    HeldSource source; // first, since it is handed out as an InputSource
    Upload *upload;
    Hold holds[SUBMIT_MAX_HOLDS];
    int hold_count;
} SubmitInputs;

void submit_inputs_open(SubmitInputs *inputs, Store *store, Upload *upload);

// For each file in the form, puts a reference to it in the parameter that has the same name. Keys that the
// request gives for that parameter, such as "invert", are kept.
bool submit_inputs_attach(const SubmitInputs *inputs, json_t *body, Problem *problem);

// Adds the request's data: URLs and bulky inline data to the upload, as files.
bool submit_inputs_spool(SubmitInputs *inputs, Request *request);

// Stores the upload's files as blobs. Unless the job is then recorded, they must be abandoned.
bool submit_inputs_keep(SubmitInputs *inputs, Problem *problem);
void submit_inputs_abandon(const SubmitInputs *inputs);

// Tells a repeat of a request from another request. It goes by what the body means, since a form that is
// sent again has a new boundary. Fingerprints are stored, so the method never changes.
void submit_fingerprint(const Upload *upload, const json_t *body, char fingerprint[FINGERPRINT_SIZE]);
