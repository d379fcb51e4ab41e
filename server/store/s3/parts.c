#include "server/store/s3/parts.h"

#include "api/io/text.h"
#include "kernels/math/math.h"
#include "server/store/s3/xml_read.h"

#define MAX_PARTS 10000 // S3's limit
#define UPLOAD_ID_SIZE 2048
#define ID_QUERY_SIZE (3 * UPLOAD_ID_SIZE + 16) // every character of the id may need escaping

typedef struct {
    Bucket *bucket;
    const char *key;
    char id_query[ID_QUERY_SIZE]; // "uploadId=..."
    BlobFailure *failure;
} PartedUpload;

static bool begin_upload(PartedUpload *upload) {
    AwsCall call = {.method = "POST", .text = "", .content_type = "application/octet-stream"};
    if (!bucket_call(upload->bucket, upload->key, "uploads=", &call, upload->failure))
        return false;
    char id[UPLOAD_ID_SIZE];
    if (!xml_find_text(call.answer.text, "UploadId", id, sizeof id))
        return blob_fail(upload->failure, BLOB_STORE_FAILING, "S3 gave no id for an upload in parts");
    char *escaped = aws_escape(id);
    snprintf(upload->id_query, sizeof upload->id_query, "uploadId=%s", escaped);
    free(escaped);
    return true;
}

// Sends a part, and adds it to `list`. Parts are numbered from 1.
static bool send_part(PartedUpload *upload, int number, FileRange range, Sink *list) {
    char query[ID_QUERY_SIZE + 32];
    snprintf(query, sizeof query, "partNumber=%d&%s", number, upload->id_query);
    AwsCall call = {.method = "PUT", .upload = &range};
    if (!bucket_call(upload->bucket, upload->key, query, &call, upload->failure))
        return false;
    sink_printf(list, "<Part><PartNumber>%d</PartNumber><ETag>", number);
    sink_xml_text(list, call.answer.etag);
    sink_text(list, "</ETag></Part>");
    return true;
}

static bool send_parts(PartedUpload *upload, int file, off_t size, Sink *list) {
    off_t part_size = MAX(S3_PART_SIZE, size / MAX_PARTS + 1);
    sink_text(list, "<CompleteMultipartUpload xmlns=\"http://s3.amazonaws.com/doc/2006-03-01/\">");
    for (off_t start = 0; start < size; start += part_size) {
        FileRange range = {file, start, MIN(part_size, size - start)};
        if (!send_part(upload, (int)(start / part_size) + 1, range, list))
            return false;
    }
    sink_text(list, "</CompleteMultipartUpload>");
    return true;
}

static bool complete_upload(PartedUpload *upload, const char *list) {
    AwsCall call = {.method = "POST", .text = list, .content_type = "application/xml", .is_slow = true};
    if (!bucket_call(upload->bucket, upload->key, upload->id_query, &call, upload->failure))
        return false;
    // The status is sent before the work is done, so only the body says that the object exists.
    char etag[AWS_ETAG_SIZE];
    return xml_find_text(call.answer.text, "ETag", etag, sizeof etag) ||
           blob_fail(upload->failure, BLOB_STORE_FAILING, "S3 did not confirm an upload in parts");
}

// If this fails too it is only logged, since the caller wants the first failure.
static void abort_upload(PartedUpload *upload) {
    bucket_call(upload->bucket, upload->key, upload->id_query, &(AwsCall){.method = "DELETE"},
                &(BlobFailure){0});
}

bool s3_put_in_parts(Bucket *bucket, const char *key, int file, off_t size, BlobFailure *failure) {
    PartedUpload upload = {.bucket = bucket, .key = key, .failure = failure};
    if (!begin_upload(&upload))
        return false;
    Text text;
    bool is_sent = send_parts(&upload, file, size, text_open(&text));
    char *list = text_close(&text);
    bool is_stored = is_sent && complete_upload(&upload, list);
    free(list);
    if (!is_stored)
        abort_upload(&upload);
    return is_stored;
}
