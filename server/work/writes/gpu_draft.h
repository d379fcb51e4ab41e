// Makes a write's picture or scene on the GPU, when that is sooner than on the CPU.
#pragma once

#include "api/request/draft.h"
#include "server/work/workshop.h"

// Returns false, having done nothing, if the CPU should make it. Otherwise it blocks until the GPU has
// succeeded or failed. The draft's context must make way with gpu_worker_make_way while it is on the GPU.
bool gpu_draft_make(const Workshop *workshop, const Job *job, Draft *draft);
