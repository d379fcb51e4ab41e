// Blobs as objects in an S3 bucket. An object appears whole or not at all. To open one is to download it
// to a scratch file that has no name, and so disappears when it is closed.
#include "server/store/blobs.h"

#include "api/io/allocate.h"
#include "server/store/s3/bucket.h"
#include "server/store/s3/parts.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Blobs base;
    Bucket *bucket;
    char *scratch_folder;
} S3Blobs;

static bool s3_put(Blobs *blobs, const char *key, int file, const char *path, BlobFailure *failure) {
    Bucket *bucket = ((S3Blobs *)blobs)->bucket;
    struct stat status;
    if (fstat(file, &status) != 0)
        return blob_fail(failure, BLOB_STORE_FAILING, "the file to send to S3 cannot be read: %m");
    if (status.st_size > S3_PART_SIZE)
        return s3_put_in_parts(bucket, key, file, status.st_size, failure);
    AwsCall call = {.method = "PUT", .upload = &(FileRange){file, 0, status.st_size}};
    return bucket_call(bucket, key, NULL, &call, failure);
}

static int s3_open(Blobs *blobs, const char *key, BlobFailure *failure) {
    S3Blobs *s3 = (S3Blobs *)blobs;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/download-XXXXXX", s3->scratch_folder);
    int file = mkostemp(path, O_CLOEXEC);
    if (file < 0) {
        blob_fail(failure, BLOB_STORE_FAILING, "no scratch file can be made for a download from S3: %m");
        return -1;
    }
    unlink(path);
    if (bucket_call(s3->bucket, key, NULL, &(AwsCall){.method = "GET", .download = &file}, failure))
        return file;
    close(file);
    return -1;
}

static bool s3_remove(Blobs *blobs, const char *key, BlobFailure *failure) {
    return bucket_call(((S3Blobs *)blobs)->bucket, key, NULL, &(AwsCall){.method = "DELETE"}, failure) ||
           failure->kind == BLOB_MISSING;
}

static void s3_close(Blobs *blobs) {
    S3Blobs *s3 = (S3Blobs *)blobs;
    bucket_close(s3->bucket);
    free(s3->scratch_folder);
    free(s3);
}

Blobs *blobs_in_s3(const char *location, const char *scratch_folder) {
    Bucket *bucket = bucket_open(location);
    if (!bucket)
        return NULL;
    S3Blobs *s3 = allocate(sizeof *s3);
    *s3 = (S3Blobs){{s3_put, s3_open, s3_remove, s3_close}, bucket, copy_text(scratch_folder)};
    return &s3->base;
}
