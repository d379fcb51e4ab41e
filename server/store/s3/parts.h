// Uploads a large object in parts. S3 takes no more than 5 GiB in one piece, and a connection that breaks
// then costs only the part that it was carrying.
#pragma once

#include "server/store/s3/bucket.h"

#define S3_PART_SIZE ((off_t)64 << 20)

// On failure the upload is aborted, so that S3 does not keep its parts.
bool s3_put_in_parts(Bucket *bucket, const char *key, int file, off_t size, BlobFailure *failure);
