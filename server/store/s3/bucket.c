#include "server/store/s3/bucket.h"

#include "api/io/allocate.h"
#include "kernels/math/math.h"
#include "server/store/s3/credentials.h"
#include "server/store/s3/environment.h"
#include "server/system/log.h"

#include <curl/curl.h>

#define URL_SIZE 2048
#define MAX_LOCATION 512
#define PATH_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._/"
// Earlier releases ignore the header x-amz-content-sha256 when they sign, so S3 refuses the signature.
#define FIRST_CURL_THAT_SIGNS CURL_VERSION_BITS(7, 87, 0)
#define HTTP_FORBIDDEN 403

struct Bucket {
    char url[URL_SIZE];
    char prefix[MAX_LOCATION + 2]; // empty, or with a closing slash
    AwsConnections *connections;
    Credentials *credentials;
};

static bool call_once(Bucket *bucket, AwsCall *call, AwsKeys *keys, BlobFailure *failure) {
    call->answer.code[0] = '\0';
    return credentials_get(bucket->credentials, keys, failure) &&
           aws_call(bucket->connections, call, failure);
}

static bool blames_the_keys(const AwsAnswer *answer) {
    static const char *const codes[] = {"ExpiredToken",   "TokenRefreshRequired", "InvalidToken",
                                        "InvalidTokenId", "InvalidAccessKeyId",   "SignatureDoesNotMatch"};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        if (strcmp(answer->code, codes[i]) == 0)
            return true;
    return false;
}

bool bucket_call(Bucket *bucket, const char *key, const char *query, AwsCall *call, BlobFailure *failure) {
    char *url;
    if (asprintf(&url, "%s/%s%s%s%s", bucket->url, key ? bucket->prefix : "", key ? key : "",
                 query ? "?" : "", query ? query : "") < 0)
        out_of_memory();
    AwsKeys keys;
    call->service = "S3";
    call->url = url;
    call->keys = &keys;
    bool is_done = call_once(bucket, call, &keys, failure);
    if (!is_done && blames_the_keys(&call->answer)) {
        credentials_discard(bucket->credentials, &keys);
        is_done = call_once(bucket, call, &keys, failure);
    }
    call->url = NULL;
    call->keys = NULL;
    free(url);
    return is_done;
}

static const char *slash_after(const char *text) {
    return *text && text[strlen(text) - 1] != '/' ? "/" : "";
}

// Amazon prefers the bucket's name in the host. It goes in the path for any other endpoint, and also if it
// has a dot, since the host would then not match Amazon's certificate.
static bool read_location(Bucket *bucket, const char *location) {
    int length = (int)strcspn(location, "/");
    if (length == 0 || location[strspn(location, PATH_CHARACTERS)] || strlen(location) > MAX_LOCATION)
        return false;
    const char *prefix = location + length + (location[length] == '/');
    snprintf(bucket->prefix, sizeof bucket->prefix, "%s%s", prefix, slash_after(prefix));
    const char *endpoint = aws_endpoint("AWS_ENDPOINT_URL_S3");
    if (endpoint)
        snprintf(bucket->url, URL_SIZE, "%s%s%.*s", endpoint, slash_after(endpoint), length, location);
    else if (memchr(location, '.', (size_t)length))
        snprintf(bucket->url, URL_SIZE, "https://s3.%s.amazonaws.com/%.*s", aws_region(), length, location);
    else
        snprintf(bucket->url, URL_SIZE, "https://%.*s.s3.%s.amazonaws.com", length, location, aws_region());
    return true;
}

static bool check_credentials(Bucket *bucket) {
    AwsKeys keys;
    BlobFailure failure;
    if (credentials_get(bucket->credentials, &keys, &failure))
        return true;
    log_message("error", "start",
                "--blobs on S3 needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, a web identity or a "
                "credentials file: %s",
                failure.reason);
    return false;
}

// It asks for a listing, because the answer to a HEAD would have no body to give the reason for a refusal.
static bool check_access(Bucket *bucket) {
    AwsCall call = {.method = "GET"};
    BlobFailure failure;
    if (bucket_call(bucket, NULL, "max-keys=1", &call, &failure))
        return true;
    const curl_version_info_data *curl = curl_version_info(CURLVERSION_NOW);
    if (call.answer.status == HTTP_FORBIDDEN && curl->version_num < FIRST_CURL_THAT_SIGNS)
        log_message("error", "start",
                    "cannot use the bucket %s: libcurl %s cannot sign requests for S3, which takes 7.87 or "
                    "later; upgrade it, or give --blobs a shared folder",
                    bucket->url, curl->version);
    else
        log_message("error", "start", "cannot use the bucket %s in the region %s: %s", bucket->url,
                    aws_region(), failure.reason);
    return false;
}

Bucket *bucket_open(const char *location) {
    Bucket *bucket = allocate(sizeof *bucket);
    bucket->connections = aws_connections_open();
    bucket->credentials = credentials_open(bucket->connections);
    if (!read_location(bucket, location))
        log_message("error", "start", "--blobs must be s3://BUCKET/PREFIX, in letters, digits and - . _ /");
    else if (check_credentials(bucket) && check_access(bucket))
        return bucket;
    bucket_close(bucket);
    return NULL;
}

void bucket_close(Bucket *bucket) {
    credentials_close(bucket->credentials);
    aws_connections_close(bucket->connections);
    free(bucket);
}
