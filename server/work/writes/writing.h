// The work of one write: it opens the stored result, reserves memory, and writes the format to a spool.
#pragma once

#include "server/store/spool.h"
#include "server/work/writes/open_results.h"
#include "server/work/writes/writes.h"

// The caller fills in the first four fields, opens `context` on the CPU, and zeroes the rest.
typedef struct {
    const Workshop *workshop;
    OpenResults *open_results;
    WriteOrder order;
    Demand demand;
    Context context;
    Work work;
    Reservation memory;
} Writing;

// Sets how large the write is. Its time roughly follows the bytes that it reads and the memory that it works
// in. The memory is known only once the result is open, so until then it is given as 0.
void writing_size_up(Demand *demand, size_t result_bytes, size_t work_bytes);

typedef enum {
    WRITING_DONE,     // with a spool, or else a problem
    WRITING_DEFERRED, // it has turned out to be larger, and must wait for a slot with its new `demand`
} WritingEnd;

// The work must be in a slot.
WritingEnd writing_run(Writing *writing, Spool **spool, Problem *problem);
