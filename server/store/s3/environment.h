// The environment variables that all of AWS's tools share.
#pragma once

#include <stdlib.h>

// An empty variable counts as one that is not set.
static inline const char *aws_variable(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

static inline const char *aws_region(void) {
    return aws_variable("AWS_REGION", aws_variable("AWS_DEFAULT_REGION", "us-east-1"));
}

// Where a service is, by its own variable or else by the common one. NULL means Amazon's own address.
static inline const char *aws_endpoint(const char *own_variable) {
    return aws_variable(own_variable, aws_variable("AWS_ENDPOINT_URL", NULL));
}
