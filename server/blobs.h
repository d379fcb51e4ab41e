// The seam to wherever uploads and results are kept. A blob is written once, whole, under a key that the
// server makes up from letters, digits and hyphens. Functions that fail set errno.
#pragma once

#include <stdbool.h>

#define BLOB_KEY_SIZE 48

typedef struct Blobs Blobs;

struct Blobs {
    // Makes the finished local file `path`, open as `file`, into the blob, durably. The caller closes
    // the file and removes the path if it is still there.
    bool (*put)(Blobs *blobs, const char *key, int file, const char *path);
    // A descriptor of a local file with the blob's bytes, which stays good if the blob is removed; or -1.
    int (*open)(Blobs *blobs, const char *key);
    // True also if there is no such blob.
    bool (*remove)(Blobs *blobs, const char *key);
    void (*close)(Blobs *blobs);
};

// Blobs as objects under `location`, which is BUCKET/PREFIX. Logs the cause and returns NULL on failure.
Blobs *blobs_in_s3(const char *location, const char *scratch_folder);

// Blobs as files in the folder at `path`, which several servers may share.
Blobs *blobs_in_folder(const char *path);
