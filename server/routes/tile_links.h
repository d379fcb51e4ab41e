// The URLs that a job's tile documents name. Map libraries need them absolute.
#pragma once

#include "api/types/format.h"
#include "server/http/exchange.h"

// They begin with --public-url, or else with the address that the request was sent to. The caller frees both
// texts.
bool tile_links_find(const Access *access, Exchange *exchange, TileLinks *links);
