// A request's body as it arrives: whole, or as the parts of a form. Small JSON stays in memory and all
// else goes to the disk, so that slow uploads hold next to no memory.
#pragma once

#include "api/request/input.h"
#include "server/http/exchange.h"
#include "server/http/multipart.h"
#include "server/store/spool.h"

#define UPLOAD_MAX_FILES 32
#define UPLOAD_REPEATED_PART "the form has two parts called %s"

typedef struct {
    char name[PART_NAME_SIZE]; // "file" for a body that is no form
    char id[ID_SIZE];          // which it has as a file, and as a blob
    Spool *spool;
} UploadFile;

typedef struct {
    Exchange *exchange;
    Quota *quota;
    bool expects_json; // as the whole body, or as the part called "request"
    Multipart *form;   // NULL if the body is no form

    bool has_json;
    char *small_json;
    size_t json_size;
    Spool *large_json;

    UploadFile files[UPLOAD_MAX_FILES];
    int file_count;
    UploadFile *filling; // NULL while the JSON is arriving
} Upload;

// Refuses what the headers show to be too much, and makes the exchange feed `upload`, which must be the
// start of its `state`. Failures here and below are the exchange's problem.
bool upload_open(Upload *upload, Exchange *exchange, Quota *quota, bool expects_json);
bool upload_finish(Upload *upload);
void upload_close(Upload *upload);

UploadFile *upload_add_file(Upload *upload, const char *name);
UploadFile *upload_find_file(Upload *upload, const char *name); // NULL if there is none
