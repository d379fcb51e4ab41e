#include "server/http/address.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

bool address_resolve(Address *address, const char *host, int port) {
    char name[NI_MAXHOST], service[16];
    bool bracketed = host[0] == '[';
    snprintf(name, sizeof name, "%.*s", (int)strcspn(host + bracketed, "]"), host + bracketed);
    snprintf(service, sizeof service, "%d", port);
    struct addrinfo *found;
    int error = getaddrinfo(name, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (error != 0) {
        fprintf(stderr, "sprawl: --host cannot be \"%s\": %s\n", host, gai_strerror(error));
        return false;
    }
    // If the name has several addresses, prefer IPv4, because every client tries it.
    const struct addrinfo *chosen = found;
    for (const struct addrinfo *other = found->ai_next; other && chosen->ai_family != AF_INET;
         other = other->ai_next)
        if (other->ai_family == AF_INET)
            chosen = other;
    *address = (Address){.size = chosen->ai_addrlen};
    memcpy(&address->storage, chosen->ai_addr, chosen->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

bool address_is_loopback(const Address *address) {
    if (address->storage.ss_family == AF_INET)
        return ntohl(((const struct sockaddr_in *)&address->storage)->sin_addr.s_addr) >> 24 == 127;
    return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)&address->storage)->sin6_addr);
}

static int close_keeping_errno(int socket) {
    int error = errno;
    close(socket);
    errno = error;
    return -1;
}

int address_listen(const Address *address, int *port) {
    int listener = socket(address->storage.ss_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0)
        return -1;
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    Address bound = {.size = sizeof bound.storage};
    if (bind(listener, (const struct sockaddr *)&address->storage, address->size) != 0 ||
        listen(listener, SOMAXCONN) != 0 ||
        getsockname(listener, (struct sockaddr *)&bound.storage, &bound.size) != 0)
        return close_keeping_errno(listener);
    if (bound.storage.ss_family == AF_INET)
        *port = ntohs(((const struct sockaddr_in *)&bound.storage)->sin_port);
    else
        *port = ntohs(((const struct sockaddr_in6 *)&bound.storage)->sin6_port);
    return listener;
}

// Linux takes the wildcard address, which a server may listen on, to mean this machine.
int address_connect(const Address *address, int timeout_seconds) {
    int client = socket(address->storage.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (client < 0)
        return -1;
    struct timeval timeout = {.tv_sec = timeout_seconds};
    setsockopt(client, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    setsockopt(client, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    if (connect(client, (const struct sockaddr *)&address->storage, address->size) != 0)
        return close_keeping_errno(client);
    return client;
}
