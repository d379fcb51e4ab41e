#include "engine/coral/site_table.h"

SiteTable site_table_make(Context *context, const Site *sites, uint32_t count) {
    SiteTable table = {.sites = sites, .slot_bits = bits_needed(count) + 1};
    table.slots = context_alloc_filled(context, (size_t)1 << table.slot_bits, sizeof *table.slots, 0xff);
    coral_index_sites(context, count, &table);
    return table;
}
