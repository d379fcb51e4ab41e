#include "server/routes/routes.h"

#include "kernels/math/math.h"

#include <stdio.h>

typedef struct {
    const char *method; // GET answers HEAD too
    const char *pattern;
    Grant needs;
    Step *step;
    size_t parts;    // where its group is in the Router
    bool takes_body; // then `step` runs before the body, not after it
    bool is_on_workers;
} Route;

#define PARTS(group) offsetof(Router, group)

static const Route routes[] = {
    {"GET", "/v1/jobs/{id}", GRANT_READ, job_get, PARTS(jobs)},
    {"DELETE", "/v1/jobs/{id}", GRANT_OWNER, job_delete, PARTS(jobs)},
    {"POST", "/v1/jobs", GRANT_OWNER, submit_begin, PARTS(submit), .takes_body = true},
    {"GET", "/v1/jobs", GRANT_OWNER, job_list, PARTS(jobs)},
    {"GET", "/v1/jobs/{id}/result.{format}", GRANT_READ, job_result, PARTS(results)},
    {"GET", "/v1/jobs/{id}/tiles/{path}", GRANT_READ, job_tile, PARTS(results)},
    {"GET", "/v1/jobs/{id}/events", GRANT_READ, job_events, PARTS(events)},
    {"POST", "/v1/jobs/{id}/cancel", GRANT_CANCEL, job_cancel, PARTS(jobs)},
    {"POST", "/v1/files", GRANT_OWNER, upload_begin, PARTS(files), .takes_body = true},
    {"GET", "/v1/files/{id}", GRANT_OWNER, file_get, PARTS(files)},
    {"DELETE", "/v1/files/{id}", GRANT_OWNER, file_delete, PARTS(files)},
    {"GET", "/v1/files/{id}/content", GRANT_OWNER, file_get_content, PARTS(files)},
    {"GET", "/v1/types", GRANT_NONE, serve_types, PARTS(about)},
    {"GET", "/openapi.json", GRANT_NONE, serve_openapi, PARTS(about)},
    {"GET", "/healthz", GRANT_NONE, serve_health, PARTS(about), .is_on_workers = true},
    {"GET", "/readyz", GRANT_NONE, serve_ready, PARTS(about), .is_on_workers = true},
    {"GET", "/metrics", GRANT_OWNER, serve_metrics, PARTS(about), .is_on_workers = true},
    {"GET", "/", GRANT_NONE, serve_page, PARTS(pages)},
    {"GET", "/sprawl.js", GRANT_NONE, serve_client, PARTS(pages)},
    {"GET", "/playground/{name}", GRANT_NONE, serve_page_file, PARTS(pages)},
};

// Fills in the exchange's `id` and `name` only if all of the path matches. A {path} takes all the rest.
static bool match_path(Exchange *exchange, const char *pattern, const char *path) {
    char id[2 * ID_SIZE] = "", name[sizeof exchange->name] = "";
    while (*pattern) {
        if (*pattern != '{') {
            if (*pattern++ != *path++)
                return false;
            continue;
        }
        int length = (int)strcspn(path, strcmp(pattern, "{path}") == 0 ? "" : "/");
        if (length == 0)
            return false;
        if (strncmp(pattern, "{id}", 4) == 0)
            snprintf(id, sizeof id, "%.*s", length, path);
        else
            snprintf(name, sizeof name, "%.*s", length, path);
        pattern = strchr(pattern, '}') + 1;
        path += length;
    }
    if (*path && strcmp(path, "/") != 0)
        return false;
    if (id_is_valid(id))
        memcpy(exchange->id, id, ID_SIZE);
    memcpy(exchange->name, name, sizeof name);
    return true;
}

// If the path exists but does not take the request's method, lists the methods that it does take in `allow`.
static const Route *find_route(Exchange *exchange, const char *path) {
    const char *method = strcmp(exchange->method, "HEAD") == 0 ? "GET" : exchange->method;
    for (const Route *route = routes; route < routes + COUNT_OF(routes); route++) {
        if (!match_path(exchange, route->pattern, path))
            continue;
        exchange->route = route->pattern;
        if (strcmp(route->method, method) == 0)
            return route;
        size_t used = strlen(exchange->allow);
        snprintf(exchange->allow + used, sizeof exchange->allow - used, "%s, ",
                 strcmp(route->method, "GET") == 0 ? "GET, HEAD" : route->method);
    }
    if (exchange->allow[0])
        strncat(exchange->allow, "OPTIONS", sizeof exchange->allow - strlen(exchange->allow) - 1);
    return NULL;
}

// A proxy may strip the public path's prefix or pass it on.
static const Route *find_route_behind_proxy(const Access *access, Exchange *exchange) {
    const Route *route = find_route(exchange, exchange->path);
    const char *prefix = access_public_path(access);
    size_t length = strlen(prefix);
    if (route || exchange->allow[0] || length == 0 || strncmp(exchange->path, prefix, length) != 0)
        return route;
    return find_route(exchange, exchange->path[length] ? exchange->path + length : "/");
}

static bool check_origin(const Access *access, Exchange *exchange) {
    const char *host = exchange_header(exchange, "Host"), *origin = exchange_header(exchange, "Origin");
    if (!access_allows_host(access, host))
        return problem_set(
            &exchange->problem, 403, "forbidden_host",
            "a server without keys answers only as localhost, not as %.200s; set --public-url or "
            "--api-key",
            host);
    if (origin && !access_allows_origin(access, origin, host))
        return problem_set(&exchange->problem, 403, "forbidden_origin",
                           "pages from %.200s may not call this server; name them in --cors-origin", origin);
    exchange->origin = origin;
    return true;
}

// It answers even for a path that does not exist, so that a page can read the 404 that follows.
static void answer_preflight(Exchange *exchange) {
    const char *headers = exchange_header_list(exchange, "Access-Control-Request-Headers");
    reply_empty(exchange, 204);
    if (exchange->allow[0])
        reply_header(exchange, "Allow", "%s", exchange->allow);
    reply_header(exchange, "Access-Control-Allow-Methods", "GET, HEAD, POST, DELETE, OPTIONS");
    reply_header(exchange, "Access-Control-Allow-Headers", "%s",
                 headers && *headers ? headers : "Authorization, Content-Type, Idempotency-Key, Prefer");
    reply_header(exchange, "Access-Control-Max-Age", "7200");
    if (exchange_header(exchange, "Access-Control-Request-Private-Network"))
        reply_header(exchange, "Access-Control-Allow-Private-Network", "true");
}

static bool check_credentials(const Access *access, Exchange *exchange, const Route *route) {
    const char *authorization = exchange_header(exchange, "Authorization"),
               *token = exchange_argument(exchange, "token");
    if (route->needs == GRANT_NONE)
        return true;
    exchange->has_key = access_identify(access, authorization, exchange->owner);
    exchange->token = access_check_token(access, exchange->id, token);
    if (exchange->has_key || exchange->token >= route->needs)
        return true;
    if (exchange->token != GRANT_NONE)
        return problem_set(
            &exchange->problem, 403, "forbidden",
            "this link's token does not allow that; only the cancel link cancels, and only a key deletes");
    return problem_set(&exchange->problem, 401, "unauthorized", "%s",
                       authorization ? "the key in Authorization is not known; the form is: Bearer KEY"
                       : token       ? "the token is not valid for this"
                                     : "this server needs a key: send the header Authorization: Bearer KEY");
}

static void begin_route(const Router *router, Exchange *exchange, const Route *route) {
    exchange->parts = (const char *)router + route->parts;
    if (route->takes_body)
        route->step(exchange);
    else
        exchange->step = route->step;
}

void route_request(const void *user, Exchange *exchange) {
    const Router *router = user;
    const Access *access = router->access;
    const Route *route = find_route_behind_proxy(access, exchange);
    if (!check_origin(access, exchange))
        return;
    if (strcmp(exchange->method, "OPTIONS") == 0)
        answer_preflight(exchange);
    else if (!route && exchange->allow[0])
        problem_set(&exchange->problem, 405, "method_not_allowed", "this route takes %s", exchange->allow);
    else if (!route)
        problem_set(&exchange->problem, 404, "not_found", "there is no such route; /openapi.json lists them");
    else if (!router->serves_api && !route->is_on_workers)
        problem_set(&exchange->problem, 404, "not_found",
                    "this server is a worker, and answers only /healthz, /readyz and /metrics");
    else if (check_credentials(access, exchange, route))
        begin_route(router, exchange, route);
}
