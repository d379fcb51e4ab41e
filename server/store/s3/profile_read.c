#include "server/store/s3/profile_read.h"

#include "server/store/s3/environment.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define VALUE_ENDS " \t\"'"

static char *trim(char *text) {
    char *end = text + strlen(text);
    while (end > text && isspace((unsigned char)end[-1]))
        *--end = '\0';
    return text + strspn(text, " \t");
}

// Reads "name = value". A comment begins with # or ;, and so matches no name.
static void read_setting(char *line, AwsKeys *keys) {
    const char *name = trim(strsep(&line, "="));
    if (!line)
        return;
    // No key has a space or a quote in it, so this drops quotes around the value and a comment after it.
    char *value = line + strspn(line, VALUE_ENDS);
    value[strcspn(value, VALUE_ENDS)] = '\0';
    if (strcasecmp(name, "aws_access_key_id") == 0)
        snprintf(keys->id, sizeof keys->id, "%s", value);
    else if (strcasecmp(name, "aws_secret_access_key") == 0)
        snprintf(keys->secret, sizeof keys->secret, "%s", value);
    else if (strcasecmp(name, "aws_session_token") == 0)
        snprintf(keys->token, sizeof keys->token, "%s", value);
}

static void read_profile(FILE *file, const char *profile, AwsKeys *keys) {
    char *buffer = NULL;
    size_t room = 0;
    bool is_in_profile = false;
    while (getline(&buffer, &room, file) >= 0) {
        char *line = trim(buffer);
        if (line[0] == '[') {
            line[strcspn(line, "]")] = '\0';
            is_in_profile = strcmp(trim(line + 1), profile) == 0;
        } else if (is_in_profile) {
            read_setting(line, keys);
        }
    }
    free(buffer);
}

bool profile_read_keys(AwsKeys *keys, BlobFailure *failure) {
    const char *given = aws_variable("AWS_SHARED_CREDENTIALS_FILE", "~/.aws/credentials");
    bool is_at_home = strncmp(given, "~/", 2) == 0;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", is_at_home ? aws_variable("HOME", "") : "", given + is_at_home);
    FILE *file = fopen(path, "re");
    if (!file)
        return blob_fail(failure, BLOB_STORE_FAILING, "the AWS credentials file cannot be read: %m");
    const char *profile = aws_variable("AWS_PROFILE", "default");
    read_profile(file, profile, keys);
    fclose(file);
    if (keys->id[0] && keys->secret[0])
        return true;
    return blob_fail(failure, BLOB_STORE_FAILING,
                     "the AWS credentials file has no aws_access_key_id and aws_secret_access_key under [%s]",
                     profile);
}
