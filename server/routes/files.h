// The routes that upload, read and delete files.
#pragma once

#include "server/http/reply.h"
#include "server/store/store.h"

typedef struct {
    const Access *access;
    Store *store;
    Pool *readers, *committers, *fetchers;
} FileRoutes;

Step upload_begin; // sees the headers, before the body
Step file_get, file_get_content, file_delete;
