// A bucket of S3, with the prefix that our objects are under and the credentials to reach them.
#pragma once

#include "server/store/s3/call.h"

typedef struct Bucket Bucket;

// `location` is BUCKET/PREFIX. If the bucket cannot be used, this logs the cause and returns NULL.
Bucket *bucket_open(const char *location);
void bucket_close(Bucket *bucket);

// Addresses `call` to the object `key`, or to the bucket itself if that is NULL, then signs and makes it.
// libcurl signs `query` as it stands, so it must be as S3 would spell it: escaped, sorted by name, and with
// a '=' after each name. It may be NULL.
bool bucket_call(Bucket *bucket, const char *key, const char *query, AwsCall *call, BlobFailure *failure);
