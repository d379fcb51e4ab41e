// Writes a job's result to a spool, as the file that is stored.
#pragma once

#include "api/request/run.h"
#include "server/store/spool.h"

// Also gives the run its digest. It uses two threads if `threads` allows.
bool result_spool_write(Spool *spool, Run *run, int threads, Problem *problem);
