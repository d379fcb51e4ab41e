// Who may do what: API keys, the tokens in a job's links, and the origins and hosts of requests.
#pragma once

#include "server/system/id.h"
#include "server/system/settings.h"

#define TOKEN_SIZE 33

// What a caller may do with a job. Each grant includes the ones before it.
typedef enum {
    GRANT_NONE,
    GRANT_READ,   // one job, its events and its results
    GRANT_CANCEL, // and stopping it
    GRANT_OWNER,
} Grant;

typedef struct Access Access;

// Reads the keys and checks the settings that bear on access. NULL after saying what is wrong.
Access *access_create(const Settings *settings, bool listens_on_loopback);
void access_destroy(Access *access);

// Owners and tokens derive from the store's secret, so they hold across restarts and replicas.
void access_set_secret(Access *access, const char *secret);

int access_key_count(const Access *access);

// The --public-url without a final slash, and its path; both "" if there is none.
const char *access_public_url(const Access *access);
const char *access_public_path(const Access *access);

// Finds the owner of the key in an Authorization header, which may be NULL. On a server without keys, every
// caller is the same owner.
bool access_identify(const Access *access, const char *authorization, char owner[OWNER_SIZE]);

// Empty on a server without keys.
void access_make_token(const Access *access, const char *job, Grant grant, char token[TOKEN_SIZE]);
Grant access_check_token(const Access *access, const char *job, const char *token);

// `host` is the Host header, or NULL.
bool access_allows_host(const Access *access, const char *host);
bool access_allows_origin(const Access *access, const char *origin, const char *host);
