// Reads keys from the credentials file that AWS's tools share.
#pragma once

#include "server/store/blob_failure.h"
#include "server/store/s3/keys.h"

// The file is AWS_SHARED_CREDENTIALS_FILE or ~/.aws/credentials, and the profile AWS_PROFILE or "default".
bool profile_read_keys(AwsKeys *keys, BlobFailure *failure);
