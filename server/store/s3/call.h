// One HTTP call to S3 or STS, through libcurl. A call that fails for a reason that may soon pass is made
// again.
#pragma once

#include "server/store/blob_failure.h"
#include "server/store/s3/keys.h"

#include <sys/types.h>

#define AWS_ANSWER_SIZE 32768
#define AWS_ETAG_SIZE 256
#define AWS_CODE_SIZE 64

// Keeps connections open between calls. Any number of threads may share it.
typedef struct AwsConnections AwsConnections;

AwsConnections *aws_connections_open(void);
void aws_connections_close(AwsConnections *connections);

typedef struct {
    int file;
    off_t start, size;
} FileRange;

typedef struct {
    long status;                // 0 if no answer came
    char code[AWS_CODE_SIZE];   // of an error, such as "SlowDown"; otherwise empty
    char etag[AWS_ETAG_SIZE];   // with its quotes
    char text[AWS_ANSWER_SIZE]; // the start of the body, unless that was downloaded
} AwsAnswer;

typedef struct {
    const char *service; // "S3" or "STS", for messages
    const char *method, *url;
    const AwsKeys *keys;             // that sign it for S3; NULL leaves it unsigned
    const char *text, *content_type; // a body from memory, or NULL
    const FileRange *upload;         // a body from a file, or NULL
    const int *download;             // the file that a successful answer is written to, or NULL
    bool is_slow;                    // the service may think for minutes before it answers
    AwsAnswer answer;                // filled in by aws_call
} AwsCall;

// Returns whether the service did as it was asked.
bool aws_call(AwsConnections *connections, AwsCall *call, BlobFailure *failure);

// Percent-encodes a value for a query or a form. The caller frees it.
char *aws_escape(const char *value);
