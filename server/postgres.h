// A connection to PostgreSQL that never waits without a limit, for the store and for its changes.
#pragma once

#include <libpq-fe.h>
#include <stdbool.h>

// Logs the cause and returns NULL if it cannot connect. Neither the URL nor its password is logged.
PGconn *postgres_connect(const char *url);

// The last result of what was sent, which the caller clears; NULL if the connection is lost or silent.
PGresult *postgres_await(PGconn *connection);

// Runs statements that take no values.
bool postgres_execute(PGconn *connection, const char *statements);

// Logs and returns false unless the result is a success.
bool postgres_check(PGconn *connection, const PGresult *result);
