// A connection to PostgreSQL on which no wait is without a limit. The SQL driver and the changes share it.
#pragma once

#include <libpq-fe.h>
#include <stdbool.h>

// Connects to whichever of the URL's hosts takes writes. On failure it logs the cause and returns NULL.
// Neither the URL nor its password is ever logged.
PGconn *postgres_connect(const char *url);

// The same without Sprawl's session settings, which a pooler might pass on to its other clients.
PGconn *postgres_connect_plainly(const char *url);

// Waits for the last result of what was sent, which the caller clears. Returns NULL if the connection is
// lost or stays silent.
PGresult *postgres_await(PGconn *connection);
PGresult *postgres_await_for(PGconn *connection, double seconds);

// Runs statements that take no values.
bool postgres_execute(PGconn *connection, const char *statements);

// Returns whether the result is a success, and logs the cause if it is not.
bool postgres_check(PGconn *connection, const PGresult *result);

// Returns false, and logs it, if the server said with its last answer that it no longer takes writes.
// A failover may leave the old primary like that, with its connections open and its rows out of date.
bool postgres_check_primary(PGconn *connection);
