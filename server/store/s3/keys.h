// The keys that sign a request to AWS.
#pragma once

#define AWS_KEY_SIZE 1024
#define AWS_TOKEN_SIZE 16384

typedef struct {
    char id[AWS_KEY_SIZE], secret[AWS_KEY_SIZE];
    char token[AWS_TOKEN_SIZE]; // empty unless the keys are temporary
} AwsKeys;
