// A hash table that finds the index of a site in a list.
#pragma once

#include "kernels/coral/neighbours.h"
#include "kernels/runtime/context.h"

// The sites are in the back end's memory, and must last as long as the table. The caller may free its
// `slots`.
SiteTable site_table_make(Context *context, const Site *sites, uint32_t count);
