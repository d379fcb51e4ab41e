// `sprawl health`: /readyz for a container that has no curl.
#include "server/cli/commands.h"

#include "server/http/address.h"

#include <unistd.h>

#define TIMEOUT_SECONDS 5

// A container's runtime gives a meaning of its own to status 2, so every failure is 1.
int command_health(const Settings *settings) {
    static const char request[] = "GET /readyz HTTP/1.0\r\nHost: localhost\r\n\r\n";
    Address address;
    if (!address_resolve(&address, settings->host, (int)settings->port))
        return EXIT_FAILED;
    int server = address_connect(&address, TIMEOUT_SECONDS);
    char response[4096] = "";
    ssize_t received = -1;
    if (server >= 0 && send(server, request, sizeof request - 1, MSG_NOSIGNAL) > 0)
        received = recv(server, response, sizeof response - 1, MSG_WAITALL);
    if (received <= 0)
        fprintf(stderr, "sprawl: no answer from %s port %d: %m\n", settings->host, (int)settings->port);
    if (server >= 0)
        close(server);

    const char *status = strchr(response, ' '), *body = strstr(response, "\r\n\r\n");
    if (body)
        fputs(body + 4, stdout);
    return status && strncmp(status, " 200 ", 5) == 0 ? 0 : EXIT_FAILED;
}
