// Points with whole coordinates: the sites of a coral's lattice, and the cells, voxels and bricks of its
// grids.
#pragma once

#include "kernels/math/vec3.h"

typedef struct {
    int32_t x, y, z;
} Site;

KERNEL_FN Vec3 site_point(Site site) {
    return vec3((float)site.x, (float)site.y, (float)site.z);
}

KERNEL_FN Site site_near(Vec3 point) {
    Site site = {math_round(point.x), math_round(point.y), math_round(point.z)};
    return site;
}

KERNEL_FN Site site_scaled(Site site, int32_t scale) {
    Site scaled = {site.x * scale, site.y * scale, site.z * scale};
    return scaled;
}

KERNEL_FN Site site_clamped(Site site, Site low, Site high) {
    Site clamped = {CLAMP(site.x, low.x, high.x), CLAMP(site.y, low.y, high.y), CLAMP(site.z, low.z, high.z)};
    return clamped;
}

// Both corners are included.
KERNEL_FN bool site_is_within(Site site, Site low, Site high) {
    return site.x >= low.x && site.y >= low.y && site.z >= low.z && site.x <= high.x && site.y <= high.y &&
           site.z <= high.z;
}

KERNEL_FN Site site_shifted(Site site, int bits) {
    Site shifted = {site.x >> bits, site.y >> bits, site.z >> bits};
    return shifted;
}

KERNEL_FN bool site_equal(Site a, Site b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

KERNEL_FN int64_t site_distance_squared(Site a, Site b) {
    int64_t x = a.x - b.x, y = a.y - b.y, z = a.z - b.z;
    return x * x + y * y + z * z;
}

KERNEL_FN uint32_t site_hash(Site site, int salt) {
    uint32_t bits = (uint32_t)site.x * 0x8da6b343U + (uint32_t)site.y * 0xd8163841U +
                    (uint32_t)site.z * 0xcb1ab31fU + (uint32_t)salt * 0x632be5abU;
    return (bits ^ bits >> 15) * 0x9e3779b1U; // the high bits are the best
}
