#include "server/store/s3/call.h"

#include "api/io/allocate.h"
#include "kernels/math/math.h"
#include "server/store/s3/environment.h"
#include "server/store/s3/xml_read.h"
#include "server/system/clock.h"

#include <curl/curl.h>
#include <errno.h>
#include <strings.h>
#include <unistd.h>

#define MAX_IDLE 32
#define MAX_ATTEMPTS 5
#define FIRST_PAUSE_SECONDS 0.1 // it doubles after each attempt, so the pauses add up to 1.5 s at most
#define CONNECT_SECONDS 5L
// A transfer is given up when it has moved less than this many bytes a second for this long.
#define STALL_BYTES 1024L
#define STALL_SECONDS 15L
#define SLOW_CALL_SECONDS 300L
#define HTTP_OK 200
#define HTTP_INSUFFICIENT_STORAGE 507

struct AwsConnections {
    pthread_mutex_t mutex;
    CURL *idle[MAX_IDLE]; // each handle keeps its connection open
    int idle_count;
};

// One attempt at a call.
typedef struct {
    AwsCall *call;
    CURL *curl;
    CURLcode outcome;
    off_t sent, received; // bytes of the two bodies
    int file_error;       // the errno of a local file that could not be read or written
} AwsAttempt;

AwsConnections *aws_connections_open(void) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    AwsConnections *connections = allocate(sizeof *connections);
    pthread_mutex_init(&connections->mutex, NULL);
    return connections;
}

void aws_connections_close(AwsConnections *connections) {
    while (connections->idle_count > 0)
        curl_easy_cleanup(connections->idle[--connections->idle_count]);
    free(connections);
    curl_global_cleanup();
}

static CURL *take_handle(AwsConnections *connections) {
    pthread_mutex_lock(&connections->mutex);
    CURL *curl =
        connections->idle_count > 0 ? connections->idle[--connections->idle_count] : curl_easy_init();
    pthread_mutex_unlock(&connections->mutex);
    if (!curl)
        out_of_memory();
    return curl;
}

static void return_handle(AwsConnections *connections, CURL *curl) {
    curl_easy_reset(curl);
    pthread_mutex_lock(&connections->mutex);
    if (connections->idle_count < MAX_IDLE)
        connections->idle[connections->idle_count++] = curl;
    else
        curl_easy_cleanup(curl);
    pthread_mutex_unlock(&connections->mutex);
}

static size_t on_upload(char *buffer, size_t size, size_t count, void *user) {
    AwsAttempt *attempt = user;
    const FileRange *range = attempt->call->upload;
    size_t wanted = MIN(size * count, (size_t)(range->size - attempt->sent));
    ssize_t read = pread(range->file, buffer, wanted, range->start + attempt->sent);
    if (read < 0) {
        attempt->file_error = errno;
        return CURL_READFUNC_ABORT;
    }
    attempt->sent += read;
    return (size_t)read;
}

// libcurl starts again by itself if a connection that it kept turns out to be dead.
static int on_rewind(void *user, curl_off_t offset, int origin) {
    ((AwsAttempt *)user)->sent = offset;
    return CURL_SEEKFUNC_OK;
}

static size_t write_download(AwsAttempt *attempt, const char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(*attempt->call->download, bytes + done, size - done, attempt->received);
        if (written < 0) {
            attempt->file_error = errno;
            return 0;
        }
        done += (size_t)written;
        attempt->received += written;
    }
    return size;
}

static size_t on_body(char *bytes, size_t size, size_t count, void *user) {
    AwsAttempt *attempt = user;
    AwsAnswer *answer = &attempt->call->answer;
    curl_easy_getinfo(attempt->curl, CURLINFO_RESPONSE_CODE, &answer->status);
    if (attempt->call->download && answer->status == HTTP_OK)
        return write_download(attempt, bytes, size * count);
    size_t kept = MIN(size * count, sizeof answer->text - 1 - (size_t)attempt->received);
    memcpy(answer->text + attempt->received, bytes, kept);
    attempt->received += (off_t)kept;
    return size * count;
}

static size_t on_header(char *bytes, size_t size, size_t count, void *user) {
    static const char name[] = "etag:";
    char line[AWS_ETAG_SIZE];
    snprintf(line, sizeof line, "%.*s", (int)(size * count), bytes);
    if (strncasecmp(line, name, strlen(name)) == 0) {
        const char *value = line + strlen(name) + strspn(line + strlen(name), " \t");
        snprintf(((AwsAnswer *)user)->etag, AWS_ETAG_SIZE, "%.*s", (int)strcspn(value, "\r\n"), value);
    }
    return size * count;
}

static void add_header(struct curl_slist **headers, const char *name, const char *value) {
    char *line;
    if (asprintf(&line, "%s: %s", name, value) < 0 || !(*headers = curl_slist_append(*headers, line)))
        out_of_memory();
    free(line);
}

static void set_signature(CURL *curl, const AwsKeys *keys, struct curl_slist **headers) {
    char scope[128];
    snprintf(scope, sizeof scope, "aws:amz:%s:s3", aws_region());
    curl_easy_setopt(curl, CURLOPT_AWS_SIGV4, scope);
    curl_easy_setopt(curl, CURLOPT_USERNAME, keys->id);
    curl_easy_setopt(curl, CURLOPT_PASSWORD, keys->secret);
    add_header(headers, "x-amz-content-sha256", "UNSIGNED-PAYLOAD");
    if (keys->token[0])
        add_header(headers, "x-amz-security-token", keys->token);
}

static void set_body(AwsAttempt *attempt, struct curl_slist **headers) {
    const AwsCall *call = attempt->call;
    CURL *curl = attempt->curl;
    if (call->text) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, call->text);
        add_header(headers, "content-type", call->content_type);
    } else if (call->upload) {
        curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
        curl_easy_setopt(curl, CURLOPT_INFILESIZE_LARGE, (curl_off_t)call->upload->size);
        curl_easy_setopt(curl, CURLOPT_READFUNCTION, on_upload);
        curl_easy_setopt(curl, CURLOPT_READDATA, attempt);
        curl_easy_setopt(curl, CURLOPT_SEEKFUNCTION, on_rewind);
        curl_easy_setopt(curl, CURLOPT_SEEKDATA, attempt);
    }
}

static void set_transfer(AwsAttempt *attempt) {
    AwsCall *call = attempt->call;
    CURL *curl = attempt->curl;
    curl_easy_setopt(curl, CURLOPT_URL, call->url);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, call->method);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, STALL_BYTES);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, call->is_slow ? SLOW_CALL_SECONDS : STALL_SECONDS);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, attempt);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, &call->answer);
    const char *authorities = aws_variable("AWS_CA_BUNDLE", NULL);
    if (authorities)
        curl_easy_setopt(curl, CURLOPT_CAINFO, authorities);
}

static AwsAttempt attempt_call(AwsConnections *connections, AwsCall *call) {
    AwsAttempt attempt = {.call = call, .curl = take_handle(connections)};
    AwsAnswer *answer = &call->answer;
    *answer = (AwsAnswer){0};
    struct curl_slist *headers = NULL;
    set_transfer(&attempt);
    set_body(&attempt, &headers);
    if (call->keys)
        set_signature(attempt.curl, call->keys, &headers);
    curl_easy_setopt(attempt.curl, CURLOPT_HTTPHEADER, headers);
    attempt.outcome = curl_easy_perform(attempt.curl);
    curl_easy_getinfo(attempt.curl, CURLINFO_RESPONSE_CODE, &answer->status);
    return_handle(connections, attempt.curl);
    curl_slist_free_all(headers);
    if (answer->text[0])
        xml_find_text(answer->text, "Code", answer->code, sizeof answer->code);
    return attempt;
}

// A slow call is answered with 200 at once, so its failure shows only as a code in the body.
static bool has_succeeded(const AwsAttempt *attempt) {
    const AwsAnswer *answer = &attempt->call->answer;
    return attempt->outcome == CURLE_OK && answer->status / 100 == 2 && !answer->code[0];
}

// A time-out is left out: the caller has waited long enough by then.
static bool is_worth_repeating(const AwsAttempt *attempt) {
    static const CURLcode broken_connections[] = {
        CURLE_COULDNT_RESOLVE_HOST, CURLE_COULDNT_CONNECT, CURLE_SSL_CONNECT_ERROR,
        CURLE_SEND_ERROR,           CURLE_RECV_ERROR,      CURLE_GOT_NOTHING,
        CURLE_PARTIAL_FILE,         CURLE_HTTP2,           CURLE_HTTP2_STREAM};
    static const long busy_statuses[] = {408, 429, 500, 502, 503, 504};
    static const char *const busy_codes[] = {"InternalError", "SlowDown", "RequestTimeout", "Throttling",
                                             "IDPCommunicationError"};
    const AwsAnswer *answer = &attempt->call->answer;
    bool is_transient = false;
    for (size_t i = 0; i < COUNT_OF(broken_connections); i++)
        is_transient |= attempt->outcome == broken_connections[i];
    for (size_t i = 0; i < COUNT_OF(busy_statuses); i++)
        is_transient |= answer->status == busy_statuses[i];
    for (size_t i = 0; i < COUNT_OF(busy_codes); i++)
        is_transient |= strcmp(answer->code, busy_codes[i]) == 0;
    return is_transient;
}

// Each pause is cut by a random share of up to a half, so that callers who failed together do not all try
// again at once.
static void pause_after(int attempts) {
    double share = (double)(clock_now() % 1000) / 1000;
    clock_sleep(FIRST_PAUSE_SECONDS * (1 << (attempts - 1)) * (1 - share / 2));
}

static bool report_failure(const AwsAttempt *attempt, BlobFailure *failure) {
    const AwsCall *call = attempt->call;
    const AwsAnswer *answer = &call->answer;
    if (attempt->file_error) {
        errno = attempt->file_error;
        return blob_fail(failure, BLOB_STORE_FAILING, "the local file of a transfer with %s failed: %m",
                         call->service);
    }
    if (attempt->outcome != CURLE_OK)
        return blob_fail(failure, BLOB_STORE_FAILING, "the connection to %s failed: %s", call->service,
                         curl_easy_strerror(attempt->outcome));
    BlobFailureKind kind = BLOB_STORE_FAILING;
    if (strcmp(answer->code, "NoSuchKey") == 0)
        kind = BLOB_MISSING;
    else if (answer->status == HTTP_INSUFFICIENT_STORAGE)
        kind = BLOB_STORE_FULL;
    char message[BLOB_REASON_SIZE];
    bool has_message = xml_find_text(answer->text, "Message", message, sizeof message);
    return blob_fail(failure, kind, "%s answered %ld%s%s%s%s", call->service, answer->status,
                     answer->code[0] ? " " : "", answer->code, has_message ? ": " : "", message);
}

// An object never changes, so a download that is repeated simply overwrites the part that had come.
bool aws_call(AwsConnections *connections, AwsCall *call, BlobFailure *failure) {
    for (int attempts = 1;; attempts++) {
        AwsAttempt attempt = attempt_call(connections, call);
        if (has_succeeded(&attempt))
            return true;
        if (attempts == MAX_ATTEMPTS || !is_worth_repeating(&attempt))
            return report_failure(&attempt, failure);
        pause_after(attempts);
    }
}

char *aws_escape(const char *value) {
    char *escaped = curl_easy_escape(NULL, value, 0);
    if (!escaped)
        out_of_memory();
    char *copy = copy_text(escaped);
    curl_free(escaped);
    return copy;
}
