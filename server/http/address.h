// The address that --host and --port name.
#pragma once

#include <netdb.h>
#include <stdbool.h>

typedef struct {
    struct sockaddr_storage storage;
    socklen_t size;
} Address;

// Says why on standard error if it cannot.
bool address_resolve(Address *address, const char *host, int port);
bool address_is_loopback(const Address *address);

// Each returns a socket, or -1 with errno set.
int address_listen(const Address *address, int *port);
int address_connect(const Address *address, int timeout_seconds);
