// Blobs as objects in an S3 bucket, through libcurl's request signing. An object appears whole or not at
// all. One that is opened is downloaded to a scratch file with no name, which goes when it is closed.
#include "server/blobs.h"

#include "api/allocate.h"
#include "server/log.h"

#include <curl/curl.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#define URL_SIZE 2048
#define MAX_IDLE 32
#define MAX_OBJECT ((off_t)5 << 30) // in one PUT
#define PATH_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._/"

typedef struct {
    Blobs base;
    char bucket_url[URL_SIZE], prefix[URL_SIZE / 2], signing[128];
    char *scratch_folder;
    const char *key_id, *secret;
    struct curl_slist *headers;

    pthread_mutex_t mutex;
    CURL *idle[MAX_IDLE]; // each keeps its connection open
    int idle_count;
} S3;

typedef struct {
    const char *method;
    const char *key; // NULL for the bucket itself
    int file;        // that a PUT reads or a GET fills
    off_t size, done;
    CURL *curl;
    long status;
    char answer[512]; // the start of an error's document
    size_t answer_size;
} Call;

static const char *variable(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

static size_t on_upload(char *buffer, size_t size, size_t count, void *user) {
    Call *call = user;
    ssize_t read = pread(call->file, buffer, size * count, call->done);
    call->done += read;
    return read < 0 ? CURL_READFUNC_ABORT : (size_t)read;
}

// libcurl starts again if a connection that it kept turns out to be dead.
static int on_rewind(void *user, curl_off_t offset, int origin) {
    ((Call *)user)->done = offset;
    return CURL_SEEKFUNC_OK;
}

static size_t on_download(char *bytes, size_t size, size_t count, void *user) {
    Call *call = user;
    curl_easy_getinfo(call->curl, CURLINFO_RESPONSE_CODE, &call->status);
    if (call->status == 200 && strcmp(call->method, "GET") == 0) {
        ssize_t written = pwrite(call->file, bytes, size * count, call->done);
        call->done += written;
        return written < 0 ? 0 : (size_t)written;
    }
    for (size_t i = 0; i < size * count && call->answer_size + 1 < sizeof call->answer; i++)
        call->answer[call->answer_size++] = bytes[i];
    return size * count;
}

static CURL *take_handle(S3 *s3) {
    pthread_mutex_lock(&s3->mutex);
    CURL *curl = s3->idle_count > 0 ? s3->idle[--s3->idle_count] : curl_easy_init();
    pthread_mutex_unlock(&s3->mutex);
    if (!curl)
        out_of_memory();
    return curl;
}

static void return_handle(S3 *s3, CURL *curl) {
    curl_easy_reset(curl);
    pthread_mutex_lock(&s3->mutex);
    if (s3->idle_count < MAX_IDLE)
        s3->idle[s3->idle_count++] = curl;
    else
        curl_easy_cleanup(curl);
    pthread_mutex_unlock(&s3->mutex);
}

static void set_up(const S3 *s3, Call *call) {
    CURL *curl = call->curl;
    char url[2 * URL_SIZE];
    snprintf(url, sizeof url, "%s/%s%s", s3->bucket_url, call->key ? s3->prefix : "",
             call->key ? call->key : "");
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, call->method);
    curl_easy_setopt(curl, CURLOPT_NOBODY, (long)(strcmp(call->method, "HEAD") == 0));
    curl_easy_setopt(curl, CURLOPT_AWS_SIGV4, s3->signing);
    curl_easy_setopt(curl, CURLOPT_USERNAME, s3->key_id);
    curl_easy_setopt(curl, CURLOPT_PASSWORD, s3->secret);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, s3->headers);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, 5L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1024L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, 15L);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_download);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, call);
    if (variable("AWS_CA_BUNDLE", NULL))
        curl_easy_setopt(curl, CURLOPT_CAINFO, variable("AWS_CA_BUNDLE", NULL));
    if (strcmp(call->method, "PUT") != 0)
        return;
    curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
    curl_easy_setopt(curl, CURLOPT_INFILESIZE_LARGE, (curl_off_t)call->size);
    curl_easy_setopt(curl, CURLOPT_READFUNCTION, on_upload);
    curl_easy_setopt(curl, CURLOPT_READDATA, call);
    curl_easy_setopt(curl, CURLOPT_SEEKFUNCTION, on_rewind);
    curl_easy_setopt(curl, CURLOPT_SEEKDATA, call);
}

// Sets errno on failure: ENOENT only if the object is certainly not there.
static bool perform(S3 *s3, Call call) {
    call.curl = take_handle(s3);
    set_up(s3, &call);
    CURLcode outcome = curl_easy_perform(call.curl);
    curl_easy_getinfo(call.curl, CURLINFO_RESPONSE_CODE, &call.status);
    return_handle(s3, call.curl);
    if (outcome == CURLE_OK && call.status / 100 == 2)
        return true;
    const char *code = strstr(call.answer, "<Code>");
    code = code ? code + strlen("<Code>") : "";
    bool is_missing = call.status == 404 && strncmp(code, "NoSuchKey<", strlen("NoSuchKey<")) == 0;
    if (outcome != CURLE_OK)
        log_message("error", "blobs", "%s failed: %s", call.method, curl_easy_strerror(outcome));
    else if (!is_missing)
        log_message("error", "blobs", "%s got %ld %.*s", call.method, call.status, (int)strcspn(code, "<"),
                    code);
    errno = is_missing ? ENOENT : call.status == 507 ? ENOSPC : call.status == 403 ? EACCES : EIO;
    return false;
}

static bool s3_put(Blobs *blobs, const char *key, int file, const char *path) {
    struct stat status;
    if (fstat(file, &status) != 0)
        return false;
    errno = EFBIG;
    return status.st_size <= MAX_OBJECT &&
           perform((S3 *)blobs, (Call){"PUT", key, file, .size = status.st_size});
}

static int s3_open(Blobs *blobs, const char *key) {
    S3 *s3 = (S3 *)blobs;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/download-XXXXXX", s3->scratch_folder);
    int file = mkostemp(path, O_CLOEXEC);
    if (file < 0) {
        errno = EIO; // whatever it was, it does not say that the blob is gone
        return -1;
    }
    unlink(path);
    if (perform(s3, (Call){"GET", key, .file = file}))
        return file;
    int cause = errno;
    close(file);
    errno = cause;
    return -1;
}

static bool s3_remove(Blobs *blobs, const char *key) {
    return perform((S3 *)blobs, (Call){"DELETE", .key = key}) || errno == ENOENT;
}

static void s3_close(Blobs *blobs) {
    S3 *s3 = (S3 *)blobs;
    while (s3->idle_count > 0)
        curl_easy_cleanup(s3->idle[--s3->idle_count]);
    curl_slist_free_all(s3->headers);
    free(s3->scratch_folder);
    free(s3);
    curl_global_cleanup();
}

// Another endpoint takes the bucket in the path, and so must AWS if a dot in its name would not match
// the certificate.
static bool read_location(S3 *s3, const char *location, const char *region) {
    int bucket = (int)strcspn(location, "/");
    const char *prefix = location + bucket + (location[bucket] == '/');
    if (bucket == 0 || location[strspn(location, PATH_CHARACTERS)] || strlen(location) > URL_SIZE / 4)
        return false;
    snprintf(s3->prefix, sizeof s3->prefix, "%s%s", prefix,
             *prefix && prefix[strlen(prefix) - 1] != '/' ? "/" : "");
    const char *endpoint = variable("AWS_ENDPOINT_URL_S3", variable("AWS_ENDPOINT_URL", NULL));
    if (endpoint)
        snprintf(s3->bucket_url, URL_SIZE, "%s%s%.*s", endpoint,
                 endpoint[strlen(endpoint) - 1] == '/' ? "" : "/", bucket, location);
    else if (memchr(location, '.', (size_t)bucket))
        snprintf(s3->bucket_url, URL_SIZE, "https://s3.%s.amazonaws.com/%.*s", region, bucket, location);
    else
        snprintf(s3->bucket_url, URL_SIZE, "https://%.*s.s3.%s.amazonaws.com", bucket, location, region);
    return true;
}

static void read_credentials(S3 *s3, const char *region) {
    snprintf(s3->signing, sizeof s3->signing, "aws:amz:%s:s3", region);
    s3->key_id = variable("AWS_ACCESS_KEY_ID", NULL);
    s3->secret = variable("AWS_SECRET_ACCESS_KEY", NULL);
    s3->headers = curl_slist_append(NULL, "x-amz-content-sha256: UNSIGNED-PAYLOAD");
    char *token;
    if (variable("AWS_SESSION_TOKEN", NULL) &&
        asprintf(&token, "x-amz-security-token: %s", variable("AWS_SESSION_TOKEN", "")) > 0) {
        s3->headers = curl_slist_append(s3->headers, token);
        free(token);
    }
}

Blobs *blobs_in_s3(const char *location, const char *scratch_folder) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    S3 *s3 = allocate(sizeof *s3);
    s3->base = (Blobs){s3_put, s3_open, s3_remove, s3_close};
    s3->scratch_folder = copy_text(scratch_folder);
    pthread_mutex_init(&s3->mutex, NULL);
    const char *region = variable("AWS_REGION", variable("AWS_DEFAULT_REGION", "us-east-1"));
    read_credentials(s3, region);
    if (!read_location(s3, location, region))
        log_message("error", "start", "--blobs must be s3://BUCKET/PREFIX, in letters, digits and - . _ /");
    else if (!s3->key_id || !s3->secret)
        log_message("error", "start", "--blobs on S3 needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY");
    else if (!perform(s3, (Call){.method = "HEAD"}))
        log_message("error", "start",
                    "cannot use the bucket %s: check that it exists, its region, and the credentials",
                    s3->bucket_url);
    else
        return &s3->base;
    s3_close(&s3->base);
    return NULL;
}
