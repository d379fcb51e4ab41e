#include "server/http/request_log.h"

#include "api/io/json.h"
#include "server/system/log.h"
#include "server/system/metrics.h"

#include <math.h>
#include <netdb.h>

#define CLIENT_LEFT 499 // as nginx logs it

static json_t *client_address(const Exchange *exchange) {
    char address[NI_MAXHOST] = "";
    const struct sockaddr *client =
        MHD_get_connection_info(exchange->handle, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    socklen_t size = client->sa_family == AF_INET ? sizeof(struct sockaddr_in) : sizeof(struct sockaddr_in6);
    getnameinfo(client, size, address, sizeof address, NULL, 0, NI_NUMERICHOST);
    return json_string(address);
}

void request_log(const Exchange *exchange) {
    int status = exchange->status ? exchange->status : CLIENT_LEFT;
    double ms = clock_ms() - exchange->began_ms;
    metrics_add(METRIC_REQUESTS, 1, "route=\"%s\",method=\"%s\",status=\"%d\"", exchange->route,
                exchange->method, status);
    metrics_add(METRIC_REQUEST_SECONDS, ms / 1000, "route=\"%s\"", exchange->route);

    // A link put together wrongly can have its token in the path.
    char path[200], key[9];
    snprintf(path, sizeof path, "%s", exchange->path);
    char *token = strstr(path, "token");
    if (token)
        *token = '\0';
    snprintf(key, sizeof key, "%.8s", exchange->owner);
    const char *subject = strncmp(exchange->route, "/v1/files", 9) == 0 ? "file" : "job";
    log_event(status >= 500 ? "warn" : "info", "request",
              json_pack("{ss ss so si sf so ss* ss* ss*}", "request", exchange->request_id, "method",
                        exchange->method, "path", json_lossy_string(path), "status", status, "ms",
                        round(ms * 1000) / 1000, "client", client_address(exchange), "owner",
                        key[0] ? key : NULL, subject, exchange->id[0] ? exchange->id : NULL, "code",
                        exchange->problem.code));
}
