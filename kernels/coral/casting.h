// Fills a mould's beads with lattice sites, in an order in which each site touches an earlier one.
//
// A bead holds the sites in its sphere, and those in the small box from its anchor, a site of its parent's,
// to its core. The box comes first, outward from the anchor, and then the sphere, outward from its centre. So
// the next site toward the anchor or the core is always earlier. All is in whole numbers, or rounding could
// break that.
#pragma once

#include "kernels/coral/neighbours.h"

enum {
    CAST_UNIT = 16,         // steps in a site
    CAST_LINK_RANKS = 4096, // more than the sides of any box add up to
};

typedef struct {
    Site centre; // in steps, and never halfway between two sites
    int32_t radius;
    Site anchor, core;
    Site low, high; // hold all of its sites
    int32_t parent; // or -1
} CastBead;

typedef struct {
    const CastBead *beads;      // in the order of their birth, and so the seeds' first
    const uint32_t *first_rows; // of each
    uint32_t bead_count, seed_count;

    // The sites that are offered: the seeds, and then row by row those of each bead that its parent and the
    // bead before it lack.
    uint32_t *first_offers; // for each row of each bead; their numbers, before a scan
    Site *offers;           // NULL while they are counted
    uint32_t *makers;       // the bead of each
    SiteTable table;        // of the offers
    uint8_t *is_first;      // whether no earlier offer has its site

    uint32_t *order; // the first offers
    uint32_t count;
    uint64_t *keys;
    int rank_bits;
    Site *sites;
    uint32_t *births; // for each bead, how many particles there are before its own
} CastArgs;

KERNEL_DECLARE(cast_offer_seeds, CastArgs);
KERNEL_DECLARE(cast_offer_rows, CastArgs);  // for each row
KERNEL_DECLARE(cast_find_firsts, CastArgs); // for each offer
KERNEL_DECLARE(cast_make_keys, CastArgs);   // for each of `order`
KERNEL_DECLARE(cast_take_sites, CastArgs);  // once those are sorted
KERNEL_DECLARE(cast_find_births, CastArgs); // for each bead
