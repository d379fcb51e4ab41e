// Trades the token that Kubernetes gives a pod for temporary keys, by STS's AssumeRoleWithWebIdentity.
#pragma once

#include "server/store/s3/call.h"

bool web_identity_is_configured(void);

// `lifetime` gets the number of seconds for which the keys are good.
bool web_identity_fetch_keys(AwsConnections *connections, AwsKeys *keys, double *lifetime,
                             BlobFailure *failure);
