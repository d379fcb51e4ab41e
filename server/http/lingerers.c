#include "server/http/lingerers.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <sys/socket.h>
#include <unistd.h>

#define LINGER_IDLE_MS 2000
#define LINGER_MS 30000
#define DISCARD_BYTES (4 << 20) // at a time

void lingerers_add(Lingerers *lingerers, int socket, double now) {
    int copy = lingerers->count < MAX_LINGERING ? fcntl(socket, F_DUPFD_CLOEXEC, 0) : -1;
    if (copy >= 0)
        lingerers->list[lingerers->count++] = (Lingerer){copy, now, now};
}

// Returns false once the client has closed, gone quiet, or had long enough.
static bool discard_input(Lingerer *lingerer, double now) {
    ssize_t size = recv(lingerer->socket, NULL, DISCARD_BYTES, MSG_DONTWAIT | MSG_TRUNC);
    if (size > 0)
        lingerer->heard_ms = now;
    bool is_open = size > 0 || (size < 0 && errno == EAGAIN);
    return is_open && now < lingerer->heard_ms + LINGER_IDLE_MS && now < lingerer->began_ms + LINGER_MS;
}

nfds_t lingerers_serve(Lingerers *lingerers, double now, struct pollfd watched[MAX_LINGERING]) {
    int kept = 0;
    for (Lingerer *lingerer = lingerers->list; lingerer < lingerers->list + lingerers->count; lingerer++) {
        if (discard_input(lingerer, now)) {
            watched[kept] = (struct pollfd){.fd = lingerer->socket, .events = POLLIN};
            lingerers->list[kept++] = *lingerer;
        } else {
            close(lingerer->socket);
        }
    }
    lingerers->count = kept;
    return (nfds_t)kept;
}

void lingerers_close(Lingerers *lingerers) {
    while (lingerers->count > 0)
        close(lingerers->list[--lingerers->count].socket);
}
