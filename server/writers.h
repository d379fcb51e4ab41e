// Turns stored results into formats, on a few threads and the CPU. Requests for the same bytes share
// one write, whose file then goes to the cache.
#pragma once

#include "api/view.h"
#include "server/service.h"

typedef struct Writers Writers;
typedef struct Write Write;

Writers *writers_create(Service *service);
void writers_destroy(Writers *writers);

// Joins or starts the write that makes the cache entry `name`; its end is notified under that name.
// May take over `job` and `view`, leaving them empty. NULL comes with a 429.
Write *writers_request(Writers *writers, const char *name, Job *job, View *view, bool gzip, Problem *problem);

// False while the write goes on. Then `file` is a descriptor for the caller, or -1 with a problem.
bool write_result(Write *write, int *file, Problem *problem);
void write_release(Write *write); // takes NULL

// Stops the job's writes and evicts its formats; with NULL, stops every write.
void writers_forget_job(Writers *writers, const char *job);
