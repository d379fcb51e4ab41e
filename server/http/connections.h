// The state of every connection, and the watchdog that keeps slow, idle and vanished clients from
// crowding out the rest. Routes reach it through exchange.h.
#pragma once

#include <microhttpd.h>
#include <stdbool.h>

typedef struct Connection Connection;
typedef struct Connections Connections;

typedef enum {
    WATCH_END,    // the end of a job; the client could poll for it instead
    WATCH_ALL,    // every change of a job; the client could poll for these too
    WATCH_NEEDED, // the end of a write, without which there is no answer
} Watch;

typedef struct {
    int connections, requests, waiting;
} HttpCounts;

Connections *connections_create(int max_connections); // NULL if the watchdog cannot start
void connections_destroy(Connections *connections);

Connection *connection_open(Connections *connections, struct MHD_Connection *handle);
void connection_close(Connection *connection);
void connection_begin_request(Connection *connection);
void connection_note_body(Connection *connection, size_t bytes); // that have just arrived
void connection_begin_answer(Connection *connection);
void connection_end_request(Connection *connection);

// For a connection that is about to be closed with a body unread: see lingerers.h.
void connection_linger(Connection *connection);
int connection_socket(const Connection *connection);

bool connection_watch(Connection *connection, const char *topic, Watch watch);
void connections_notify(Connections *connections, const char *topic, bool is_final);

// Suspends the connection until it is released. False if the server is stopping.
bool connection_hold(Connection *connection);
// From any thread. Unless `sleep_seconds` is negative, it first sleeps for that long, or until there is news.
void connection_release(Connection *connection, double sleep_seconds);

bool connection_is_abandoned(const Connection *connection);

void connections_end_waits(Connections *connections);
bool connections_may_wait(const Connections *connections);
// Abandons every request, and returns once none is suspended.
void connections_abandon_all(Connections *connections);

HttpCounts connections_count(Connections *connections);
