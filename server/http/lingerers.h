// Sockets that have been answered while their client was still sending. What it sends is thrown away for a
// while, since closing at once would show it a reset in place of the answer. The caller does the locking.
#pragma once

#include <poll.h>

#define MAX_LINGERING 64

typedef struct {
    int socket;
    double began_ms, heard_ms;
} Lingerer;

// It starts zeroed.
typedef struct {
    Lingerer list[MAX_LINGERING];
    int count;
} Lingerers;

// Keeps a duplicate of the socket, if there is room. Times are by clock_ms.
void lingerers_add(Lingerers *lingerers, int socket, double now);

// Reads what has come, and closes the sockets that are done with. Lists the rest in `watched`, for poll, and
// returns how many they are.
nfds_t lingerers_serve(Lingerers *lingerers, double now, struct pollfd watched[MAX_LINGERING]);

void lingerers_close(Lingerers *lingerers);
