// Checks at the start for set-ups of PostgreSQL that would seem to work, and then fail now and then.
#pragma once

#include <stdbool.h>

// Logs the cause and returns false if the database cannot be reached, or is not fit for use.
bool postgres_is_fit(const char *url);
