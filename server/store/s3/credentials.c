// There is no thread that renews the keys. The first caller to find that renewal is due does it. Meanwhile
// the others go on with the old keys, or wait for the new ones if the old ones are no longer good.
#include "server/store/s3/credentials.h"

#include "api/io/allocate.h"
#include "server/store/s3/environment.h"
#include "server/store/s3/profile_read.h"
#include "server/store/s3/web_identity.h"
#include "server/system/clock.h"

#include <math.h>

// Keys that come with no lifetime are read again this often, since their file may have been renewed.
#define REREAD_SECONDS 1.0
// After a failed renewal the source is left alone for this long, or longer while the old keys are good.
#define RETRY_SECONDS 1.0
#define UNHURRIED_RETRY_SECONDS 30.0
// If our clock is ahead, new keys may seem to have expired already. S3 is the judge of that.
#define LEAST_LIFETIME_SECONDS 2.0

struct Credentials {
    AwsConnections *connections;
    pthread_mutex_t mutex; // guards the rest
    pthread_cond_t renewed;
    bool is_renewing;
    AwsKeys keys;
    double renew_at, good_until; // by clock_steady
    BlobFailure failure;         // of the last renewal
};

static bool read_variables(AwsKeys *keys) {
    snprintf(keys->id, sizeof keys->id, "%s", aws_variable("AWS_ACCESS_KEY_ID", ""));
    snprintf(keys->secret, sizeof keys->secret, "%s", aws_variable("AWS_SECRET_ACCESS_KEY", ""));
    snprintf(keys->token, sizeof keys->token, "%s", aws_variable("AWS_SESSION_TOKEN", ""));
    return keys->secret[0] != '\0';
}

// Leaves `lifetime` as it is if the source gives none.
static bool fetch_keys(AwsConnections *connections, AwsKeys *keys, double *lifetime, BlobFailure *failure) {
    if (aws_variable("AWS_ACCESS_KEY_ID", NULL))
        return read_variables(keys) ||
               blob_fail(failure, BLOB_STORE_FAILING,
                         "AWS_ACCESS_KEY_ID is set, but AWS_SECRET_ACCESS_KEY is not");
    if (web_identity_is_configured())
        return web_identity_fetch_keys(connections, keys, lifetime, failure);
    return profile_read_keys(keys, failure);
}

// Called with the mutex held, which it lets go of while it fetches.
static void renew(Credentials *credentials) {
    AwsKeys keys = {0};
    BlobFailure failure = {0};
    double lifetime = INFINITY;
    credentials->is_renewing = true;
    pthread_mutex_unlock(&credentials->mutex);
    bool is_fetched = fetch_keys(credentials->connections, &keys, &lifetime, &failure);
    pthread_mutex_lock(&credentials->mutex);
    double now = clock_steady();
    if (is_fetched) {
        lifetime = fmax(lifetime, LEAST_LIFETIME_SECONDS);
        credentials->keys = keys;
        credentials->good_until = now + lifetime;
        credentials->renew_at = now + (isinf(lifetime) ? REREAD_SECONDS : lifetime / 2);
    } else {
        double left = credentials->good_until - now;
        credentials->failure = failure;
        credentials->renew_at = now + fmax(RETRY_SECONDS, fmin(left / 2, UNHURRIED_RETRY_SECONDS));
    }
    credentials->is_renewing = false;
    pthread_cond_broadcast(&credentials->renewed);
}

static bool has_good_keys(const Credentials *credentials) {
    return clock_steady() < credentials->good_until;
}

bool credentials_get(Credentials *credentials, AwsKeys *keys, BlobFailure *failure) {
    pthread_mutex_lock(&credentials->mutex);
    while (credentials->is_renewing && !has_good_keys(credentials))
        pthread_cond_wait(&credentials->renewed, &credentials->mutex);
    if (!credentials->is_renewing && clock_steady() >= credentials->renew_at)
        renew(credentials);
    bool has_keys = has_good_keys(credentials);
    if (has_keys)
        *keys = credentials->keys;
    else
        *failure = credentials->failure;
    pthread_mutex_unlock(&credentials->mutex);
    return has_keys;
}

void credentials_discard(Credentials *credentials, const AwsKeys *refused) {
    pthread_mutex_lock(&credentials->mutex);
    // Another caller may have had them replaced already.
    if (has_good_keys(credentials) && memcmp(&credentials->keys, refused, sizeof *refused) == 0)
        credentials->renew_at = credentials->good_until = 0;
    pthread_mutex_unlock(&credentials->mutex);
}

Credentials *credentials_open(AwsConnections *connections) {
    Credentials *credentials = allocate(sizeof *credentials);
    credentials->connections = connections;
    pthread_mutex_init(&credentials->mutex, NULL);
    pthread_cond_init(&credentials->renewed, NULL);
    return credentials;
}

void credentials_close(Credentials *credentials) {
    free(credentials);
}
