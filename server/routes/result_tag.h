// The ETag of a result. It follows from the release, the job's type and parameters, the content of its
// inputs, its digest, and the view. So equal requests share it, and it is known without writing the bytes.
#pragma once

#include "api/request/view.h"
#include "server/store/store.h"

// Reads the hashes of the job's inputs from the store, and fails as holdings_find does.
bool result_tag(Store *store, const Job *job, const View *view, bool is_gzipped, char tag[HASH_SIZE],
                Problem *problem);
