#include "server/store/s3/web_identity.h"

#include "api/io/allocate.h"
#include "kernels/math/math.h"
#include "server/store/s3/environment.h"
#include "server/store/s3/xml_read.h"
#include "server/system/clock.h"

#include <time.h>

#define TOKEN_FILE_VARIABLE "AWS_WEB_IDENTITY_TOKEN_FILE"
#define MAX_IDENTITY_TOKEN 20000 // characters, which is STS's own limit

bool web_identity_is_configured(void) {
    return aws_variable(TOKEN_FILE_VARIABLE, NULL) != NULL;
}

// Kubernetes replaces the token well before it expires, so the file is read each time.
static bool read_token(char token[MAX_IDENTITY_TOKEN + 1], BlobFailure *failure) {
    FILE *file = fopen(aws_variable(TOKEN_FILE_VARIABLE, ""), "re");
    if (!file)
        return blob_fail(failure, BLOB_STORE_FAILING, TOKEN_FILE_VARIABLE " cannot be read: %m");
    token[fread(token, 1, MAX_IDENTITY_TOKEN, file)] = '\0';
    token[strcspn(token, "\r\n")] = '\0';
    fclose(file);
    return true;
}

// The caller frees the form.
static char *make_form(const char *role, const char *token) {
    char *values[] = {aws_escape(role), aws_escape(aws_variable("AWS_ROLE_SESSION_NAME", "sprawl")),
                      aws_escape(token)};
    char *form;
    if (asprintf(&form,
                 "Action=AssumeRoleWithWebIdentity&Version=2011-06-15"
                 "&RoleArn=%s&RoleSessionName=%s&WebIdentityToken=%s",
                 values[0], values[1], values[2]) < 0)
        out_of_memory();
    for (size_t i = 0; i < COUNT_OF(values); i++)
        free(values[i]);
    return form;
}

static bool read_answer(const char *answer, AwsKeys *keys, double *lifetime) {
    char expiration[TIMESTAMP_SIZE];
    struct tm end = {0};
    bool is_whole = xml_find_text(answer, "AccessKeyId", keys->id, sizeof keys->id) &&
                    xml_find_text(answer, "SecretAccessKey", keys->secret, sizeof keys->secret) &&
                    xml_find_text(answer, "SessionToken", keys->token, sizeof keys->token) &&
                    xml_find_text(answer, "Expiration", expiration, sizeof expiration) &&
                    strptime(expiration, "%Y-%m-%dT%H:%M:%S", &end);
    *lifetime = (double)timegm(&end) - (double)clock_now() / MICROSECONDS;
    return is_whole;
}

bool web_identity_fetch_keys(AwsConnections *connections, AwsKeys *keys, double *lifetime,
                             BlobFailure *failure) {
    const char *role = aws_variable("AWS_ROLE_ARN", NULL);
    if (!role)
        return blob_fail(failure, BLOB_STORE_FAILING, TOKEN_FILE_VARIABLE " is set, but AWS_ROLE_ARN is not");
    char token[MAX_IDENTITY_TOKEN + 1];
    if (!read_token(token, failure))
        return false;
    char amazon[128];
    snprintf(amazon, sizeof amazon, "https://sts.%s.amazonaws.com", aws_region());
    const char *endpoint = aws_endpoint("AWS_ENDPOINT_URL_STS");
    char *form = make_form(role, token);
    AwsCall call = {"STS", "POST", endpoint ? endpoint : amazon, .text = form,
                    .content_type = "application/x-www-form-urlencoded"};
    bool is_answered = aws_call(connections, &call, failure);
    free(form);
    return is_answered && (read_answer(call.answer.text, keys, lifetime) ||
                           blob_fail(failure, BLOB_STORE_FAILING, "STS answered without credentials"));
}
