#include "server/routes/tile_links.h"

#include "api/io/text.h"

#include <strings.h>

#define MAX_HOST 260 // a name of 253 characters, and a port
#define HOST_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._:[]"

static bool is_host(const char *host) {
    return host && *host && strlen(host) <= MAX_HOST && !host[strspn(host, HOST_CHARACTERS)];
}

// A false header misleads only the client that sends it, since a document is cached by the URLs in it.
static const char *scheme_of(const Exchange *exchange) {
    const char *scheme = exchange_header(exchange, "X-Forwarded-Proto");
    return scheme && strncasecmp(scheme, "https", strlen("https")) == 0 ? "https" : "http";
}

bool tile_links_find(const Access *access, Exchange *exchange, TileLinks *links) {
    const char *public_url = access_public_url(access), *host = exchange_header(exchange, "Host");
    if (!*public_url && !is_host(host))
        return problem_set(&exchange->problem, 400, "bad_host",
                           "this document names URLs, so it needs a valid Host header, or --public-url");
    Text text;
    Sink *sink = text_open(&text);
    if (!*public_url)
        sink_printf(sink, "%s://%s", scheme_of(exchange), host);
    sink_printf(sink, "%s/v1/jobs/%s/tiles/", public_url, exchange->id);
    char token[TOKEN_SIZE];
    access_make_token(access, exchange->id, GRANT_READ, token);
    *links = (TileLinks){text_close(&text), copy_text(token)};
    return true;
}
