// A streaming reader of multipart/form-data (RFC 7578). libmicrohttpd's own loses parts whose names are
// unquoted, as .NET sends them, and cannot tell one part from the next of the same name.
#pragma once

#include "api/request/problem.h"

#define PART_NAME_SIZE 64

typedef struct {
    // Each returns false, with the problem set, to stop the reading.
    bool (*begin)(void *user, const char *name);
    bool (*data)(void *user, const char *bytes, size_t size);
    void *user;
} PartHandler;

typedef struct Multipart Multipart;

bool is_multipart(const char *content_type); // takes NULL

// A malformed body is a 400 in `problem`, here and below.
Multipart *multipart_open(const char *content_type, PartHandler handler, Problem *problem);
bool multipart_feed(Multipart *multipart, const char *bytes, size_t size, Problem *problem);
bool multipart_finish(const Multipart *multipart, Problem *problem);
void multipart_free(Multipart *multipart);
