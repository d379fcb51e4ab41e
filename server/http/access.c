#include "server/http/access.h"

#include "api/io/allocate.h"
#include "api/io/slice.h"

#include <arpa/inet.h>
#include <nettle/hmac.h>
#include <nettle/memops.h>
#include <strings.h>

#define CODE_BYTES 16
#define HOST_SIZE 256

typedef struct {
    uint8_t bytes[CODE_BYTES];
} Code;

struct Access {
    TextList keys;
    Code *key_codes;
    struct hmac_sha256_ctx keyed;
    const TextList *origins;
    char *public_url;
    const char *public_path;
    bool guards_host;
};

// What follows "scheme://", or NULL.
static const char *authority_of(const char *url) {
    const char *mark = strstr(url, "://");
    return mark && mark > url ? mark + 3 : NULL;
}

static bool read_key_file(TextList *keys, const char *path) {
    FILE *file = fopen(path, "re");
    if (!file) {
        fprintf(stderr, "sprawl: cannot read --api-key-file %s: %m\n", path);
        return false;
    }
    int before = keys->count;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) > 0) {
        const char *text = slice_without_mark(slice_of(line)).at;
        text += strspn(text, " \t");
        // Cut off a comment that follows a key, or its words would be read as more keys.
        char *comment = strstr(text, " #");
        comment = comment ? comment : strstr(text, "\t#");
        if (comment)
            *comment = '\0';
        if (text[0] != '#')
            text_list_split(keys, text);
    }
    free(line);
    fclose(file);
    if (keys->count == before)
        fprintf(stderr, "sprawl: --api-key-file %s holds no key\n", path);
    return keys->count > before;
}

static bool is_printable_ascii(const char *text) {
    for (; *text; text++)
        if (*text <= ' ' || *text > '~')
            return false;
    return true;
}

static bool add_keys(Access *access, const TextList *keys) {
    for (int i = 0; i < keys->count; i++) {
        if (!is_printable_ascii(keys->items[i])) {
            fputs("sprawl: an API key must be printable ASCII (and a key file UTF-8)\n", stderr);
            return false;
        }
        bool known = false;
        for (int j = 0; j < access->keys.count; j++)
            known |= strcmp(access->keys.items[j], keys->items[i]) == 0;
        if (!known)
            text_list_add(&access->keys, keys->items[i], strlen(keys->items[i]));
    }
    return true;
}

static bool read_keys(Access *access, const Settings *settings) {
    TextList from_file = {0};
    bool valid = (!settings->api_key_file || read_key_file(&from_file, settings->api_key_file)) &&
                 add_keys(access, &settings->api_keys) && add_keys(access, &from_file);
    text_list_free(&from_file);
    return valid;
}

// The URL goes into JSON, HTML and headers as it is, so it may hold nothing that they would escape.
static bool read_public_url(Access *access, const char *url) {
    access->public_url = copy_text(url ? url : "");
    for (char *end = strchr(access->public_url, '\0'); end > access->public_url && end[-1] == '/';)
        *--end = '\0';
    const char *authority = authority_of(access->public_url);
    access->public_path = authority ? strchrnul(authority, '/') : "";
    if (!url || (authority && (strncmp(url, "http://", 7) == 0 || strncmp(url, "https://", 8) == 0) &&
                 is_printable_ascii(url) && !strpbrk(url, "\"'<>\\&?#{}") && strlen(url) < 1024))
        return true;
    fprintf(stderr, "sprawl: --public-url cannot be \"%s\": expected one like https://example.com/sprawl\n",
            url);
    return false;
}

static bool check_origins(const TextList *origins) {
    for (int i = 0; i < origins->count; i++) {
        const char *origin = origins->items[i], *authority = authority_of(origin);
        if (strcmp(origin, "*") == 0 || strcmp(origin, "null") == 0 ||
            (authority && !strchr(origin, '*') && strlen(strchrnul(authority, '/')) <= 1))
            continue;
        fprintf(stderr,
                "sprawl: --cors-origin cannot be \"%s\": expected * or one like https://app.example.com\n",
                origin);
        return false;
    }
    return true;
}

static bool check_exposure(const Access *access, const Settings *settings, bool listens_on_loopback) {
    if (access->keys.count > 0 || listens_on_loopback || settings->no_auth)
        return true;
    fprintf(
        stderr,
        "sprawl: anyone who can reach %s could use this server: set --api-key or --api-key-file, or allow "
        "it with --no-auth\n",
        settings->host);
    return false;
}

Access *access_create(const Settings *settings, bool listens_on_loopback) {
    Access *access = allocate(sizeof *access);
    access->origins = &settings->cors_origins;
    if (read_keys(access, settings) && read_public_url(access, settings->public_url) &&
        check_origins(access->origins) && check_exposure(access, settings, listens_on_loopback)) {
        access->guards_host = listens_on_loopback && access->keys.count == 0;
        access->key_codes = allocate((size_t)access->keys.count * sizeof(Code));
        return access;
    }
    access_destroy(access);
    return NULL;
}

void access_destroy(Access *access) {
    if (!access)
        return;
    text_list_free(&access->keys);
    free(access->key_codes);
    free(access->public_url);
    free(access);
}

// Returns the text's HMAC. Secrets are compared by their HMACs, which all have the same length, so the time
// that a comparison takes reveals nothing about them.
static Code code_of(const Access *access, const char *purpose, const char *text, size_t length) {
    struct hmac_sha256_ctx hmac = access->keyed;
    hmac_sha256_update(&hmac, strlen(purpose) + 1, (const uint8_t *)purpose);
    hmac_sha256_update(&hmac, length, (const uint8_t *)text);
    Code code;
    hmac_sha256_digest(&hmac, CODE_BYTES, code.bytes);
    return code;
}

void access_set_secret(Access *access, const char *secret) {
    hmac_sha256_set_key(&access->keyed, strlen(secret), (const uint8_t *)secret);
    for (int i = 0; i < access->keys.count; i++)
        access->key_codes[i] = code_of(access, "key", access->keys.items[i], strlen(access->keys.items[i]));
}

int access_key_count(const Access *access) {
    return access->keys.count;
}

const char *access_public_url(const Access *access) {
    return access->public_url;
}

const char *access_public_path(const Access *access) {
    return access->public_path;
}

bool access_identify(const Access *access, const char *authorization, char owner[OWNER_SIZE]) {
    owner[0] = '\0';
    if (access->keys.count == 0)
        return true;
    if (!authorization || strncasecmp(authorization, "Bearer ", 7) != 0)
        return false;
    const char *key = authorization + 7 + strspn(authorization + 7, " ");
    Code code = code_of(access, "key", key, strcspn(key, " \t"));
    int known = 0;
    for (int i = 0; i < access->keys.count; i++)
        known |= memeql_sec(code.bytes, access->key_codes[i].bytes, CODE_BYTES);
    if (known)
        hex_encode(code.bytes, CODE_BYTES, owner);
    return known;
}

void access_make_token(const Access *access, const char *job, Grant grant, char token[TOKEN_SIZE]) {
    token[0] = '\0';
    if (access->keys.count > 0) {
        Code code = code_of(access, grant == GRANT_READ ? "read" : "cancel", job, strlen(job));
        hex_encode(code.bytes, CODE_BYTES, token);
    }
}

Grant access_check_token(const Access *access, const char *job, const char *token) {
    if (access->keys.count == 0 || !token || strlen(token) != TOKEN_SIZE - 1)
        return GRANT_NONE;
    for (Grant grant = GRANT_READ; grant <= GRANT_CANCEL; grant++) {
        char expected[TOKEN_SIZE];
        access_make_token(access, job, grant, expected);
        if (memeql_sec(expected, token, TOKEN_SIZE - 1))
            return grant;
    }
    return GRANT_NONE;
}

// The name in "name:port/path", or the address in "[address]:port/path".
static void host_name(const char *authority, char name[HOST_SIZE]) {
    bool bracketed = authority[0] == '[';
    authority += bracketed;
    size_t length = strcspn(authority, bracketed ? "]" : ":/");
    snprintf(name, HOST_SIZE, "%.*s", length < HOST_SIZE ? (int)length : 0, authority);
}

static bool is_local(const char *authority) {
    char name[HOST_SIZE];
    host_name(authority, name);
    const char *dot = strrchr(name, '.');
    uint8_t address[16];
    if (inet_pton(AF_INET, name, address) == 1)
        return address[0] == 127;
    if (inet_pton(AF_INET6, name, address) == 1)
        return memcmp(address, &in6addr_loopback, sizeof address) == 0;
    return strcasecmp(dot ? dot + 1 : name, "localhost") == 0;
}

// Guards against DNS rebinding. Another site can point its own name at 127.0.0.1, and the browser then treats
// this server as that site's origin. Only the Host header reveals this.
bool access_allows_host(const Access *access, const char *host) {
    if (!access->guards_host || !host || is_local(host))
        return true;
    const char *public = authority_of(access->public_url);
    char name[HOST_SIZE], public_name[HOST_SIZE];
    host_name(host, name);
    host_name(public ? public : "", public_name);
    return public && strcasecmp(name, public_name) == 0;
}

// The length of "scheme://host:port" in a URL, less the port if it is the scheme's own.
static size_t origin_length(const char *url) {
    const char *authority = authority_of(url);
    size_t length = (size_t)(strchrnul(authority ? authority : url, '/') - url);
    const char *port = strncasecmp(url, "https:", 6) == 0 ? ":443" : ":80";
    bool has_port = length > strlen(port) && strncmp(url + length - strlen(port), port, strlen(port)) == 0;
    return has_port ? length - strlen(port) : length;
}

static bool same_origin(const char *a, const char *b) {
    size_t length = origin_length(a);
    return length > 0 && length == origin_length(b) && strncasecmp(a, b, length) == 0;
}

bool access_allows_origin(const Access *access, const char *origin, const char *host) {
    const char *authority = authority_of(origin);
    if (authority && (is_local(authority) || (host && strcasecmp(authority, host) == 0)))
        return true;
    for (int i = 0; i < access->origins->count; i++)
        if (strcmp(access->origins->items[i], "*") == 0 || same_origin(origin, access->origins->items[i]))
            return true;
    return same_origin(origin, access->public_url);
}
