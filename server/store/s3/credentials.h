// Keeps the keys for S3 fresh. As in AWS's own tools, they come from the first of these that is set up:
// AWS_ACCESS_KEY_ID with its secret and token, a web identity, or the shared credentials file.
#pragma once

#include "server/store/s3/call.h"

// Any number of threads may share it.
typedef struct Credentials Credentials;

Credentials *credentials_open(AwsConnections *connections);
void credentials_close(Credentials *credentials);

// Copies the current keys, after renewing them if that is due.
bool credentials_get(Credentials *credentials, AwsKeys *keys, BlobFailure *failure);

// Reports that S3 refused these keys, so that the next credentials_get fetches new ones.
void credentials_discard(Credentials *credentials, const AwsKeys *refused);
