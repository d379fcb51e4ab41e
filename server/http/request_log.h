// Counts a request that has ended, and logs it. The query is left out, because it may hold a token.
#pragma once

#include "server/http/exchange.h"

void request_log(const Exchange *exchange);
