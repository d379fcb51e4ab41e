// Whether the blob store works, and whether it is the one that the database's other servers use.
#pragma once

#include "server/store/store.h"

// Notes that a call to the blob store has failed. One failure proves little, so a probe decides.
void blob_health_doubt(Store *store, const BlobFailure *failure);

// Stores, reads and removes a small blob if the store is in doubt or down. One thread calls it about once a
// second; while the store stays down, it probes less often.
void blob_health_probe(Store *store);

// Fails with a 503 that gives the store's own reason.
bool blob_health_is_up(Store *store, Problem *problem);

// The first server of a cluster leaves a small blob as a mark, and each later one must find it. Logs the
// cause and returns false if this server's --blobs are not the cluster's.
bool blob_health_check_mark(Store *store, const char *place);
