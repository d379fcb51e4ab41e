// The HTTP server, on libmicrohttpd. It makes an Exchange of each request, and hands that to the router.
#pragma once

#include "server/http/exchange.h"

typedef struct Http Http;

typedef struct {
    int socket; // listening; the server takes it over
    int max_connections;
    size_t max_reserved; // for all large answers together
    // Called on an event thread with a request's headers, before its body.
    void (*route)(const void *routes, Exchange *exchange);
    const void *routes;
} HttpSetup;

Http *http_create(const HttpSetup *setup);
bool http_start(Http *http);

// Ends every wait and stream, now and later, so that the requests in hand can finish.
void http_end_waits(Http *http);
// Drops whatever is left.
void http_stop(Http *http);
void http_destroy(Http *http);

HttpCounts http_count(Http *http);

// Wakes the exchanges that watch `topic`: all if `is_final`, else those that follow every change.
void http_notify(Http *http, const char *topic, bool is_final);
