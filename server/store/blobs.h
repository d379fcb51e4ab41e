// The interface to wherever uploads and results are kept. A blob is written once, whole, under a key that
// the server makes up from letters, digits and hyphens.
#pragma once

#include "server/store/blob_failure.h"

#define BLOB_KEY_SIZE 48

typedef struct Blobs Blobs;

// Any thread may call these, and they may block for seconds. One that fails fills in `failure`, and has
// logged it unless the blob was merely missing.
struct Blobs {
    // Durably stores the finished local file `path`, which is open as `file`. The caller closes the file,
    // and removes the path if it is still there.
    bool (*put)(Blobs *blobs, const char *key, int file, const char *path, BlobFailure *failure);
    // Returns the descriptor of a local file with the blob's bytes, or -1. The file stays readable if the
    // blob is removed.
    int (*open)(Blobs *blobs, const char *key, BlobFailure *failure);
    // Also succeeds if there is no such blob.
    bool (*remove)(Blobs *blobs, const char *key, BlobFailure *failure);
    void (*close)(Blobs *blobs);
    bool flushes_files; // whether `put` waits for the local file to reach the disk
};

// Keeps blobs as objects under `location`, which is BUCKET/PREFIX. On failure it logs the cause and returns
// NULL.
Blobs *blobs_in_s3(const char *location, const char *scratch_folder);

// Keeps blobs as files in the folder at `path`, which several servers may share. On failure it sets errno
// and returns NULL.
Blobs *blobs_in_folder(const char *path);
