// Fine relief that is too small for a mesh. It is a function of the place in space, so it has no seams
// however the surface is cut up. Its features stand at scattered points, one in each cell of a grid (Worley
// 1996).
#pragma once

#include "kernels/math/noise.h"
#include "kernels/math/vec3.h"

typedef enum {
    SKIN_NONE,
    SKIN_CUPS,   // round, each with a raised rim and a pit
    SKIN_PITS,   // the same without the rims
    SKIN_CELLS,  // sunken, and sharing their walls
    SKIN_RIBS,   // across the ridges of a dome
    SKIN_FURROWS // that wind up a pillar
} SkinKind;

typedef struct {
    SkinKind kind;
    float spacing;   // of its features, in the mesh's units
    float steepness; // 1 as a rule
    Vec3 centre;     // of a dome
} Skin;

typedef struct {
    Vec3 slope;   // of its height, along the surface
    float height; // from -1 at the bottom of a pit to 1 on a rim
} SkinRelief;

#define SKIN_SCATTER 0.36F // how far a point strays from its cell's middle
// Distances off the surface count for only this share, or most cups would be cut small by it.
#define SKIN_SQUASH 0.42F
#define SKIN_NEIGHBOURS 27

// From a cell's point to a place, in cells.
KERNEL_FN Vec3 skin_offset(Vec3 place, int neighbour) {
    int32_t x = noise_floor(place.x) + neighbour % 3 - 1, y = noise_floor(place.y) + neighbour / 3 % 3 - 1,
            z = noise_floor(place.z) + neighbour / 9 - 1;
    uint32_t bits = (uint32_t)x * 0x8da6b343U + (uint32_t)y * 0xd8163841U + (uint32_t)z * 0xcb1ab31fU;
    bits = (bits ^ bits >> 16) * 0x7feb352dU;
    bits = (bits ^ bits >> 15) * 0x846ca68bU;
    const float first = 0.5F - SKIN_SCATTER, step = 2 * SKIN_SCATTER / 1024;
    return vec3(place.x - (float)x - first - step * (float)(bits >> 22),
                place.y - (float)y - first - step * (float)(bits >> 12 & 1023),
                place.z - (float)z - first - step * (float)(bits >> 2 & 1023));
}

typedef struct {
    Vec3 away; // along the surface
    float distance;
} SkinPoint;

// The nearest point, and the next.
KERNEL_FN void skin_find_points(Vec3 place, Vec3 normal, SkinPoint found[2]) {
    found[0].distance = found[1].distance = INFINITY;
    for (int neighbour = 0; neighbour < SKIN_NEIGHBOURS; neighbour++) {
        Vec3 offset = skin_offset(place, neighbour);
        float off = vec3_dot(offset, normal),
              squared = vec3_dot(offset, offset) - (1 - SKIN_SQUASH * SKIN_SQUASH) * off * off;
        if (squared >= found[1].distance)
            continue;
        SkinPoint point = {vec3_step(offset, normal, -off), squared};
        bool is_nearest = squared < found[0].distance;
        found[1] = is_nearest ? found[0] : point;
        found[0] = is_nearest ? point : found[0];
    }
    for (int i = 0; i < 2; i++)
        found[i].distance = sqrtf(MAX(found[i].distance, 1e-6F));
}

// Adds a round hill, or with a negative height a hollow.
KERNEL_FN void relief_add_hill(SkinRelief *relief, SkinPoint point, float radius, float height) {
    float left = MAX(1 - point.distance * point.distance / (radius * radius), 0.0F);
    relief->height += height * left * left;
    relief->slope = vec3_step(relief->slope, point.away, -4 * height * left / (radius * radius));
}

KERNEL_FN SkinRelief relief_of_points(SkinKind kind, Vec3 place, Vec3 normal) {
    // A cell's wall ends, and its floor begins, where the two distances differ by this much.
    const float wall = 0.42F;
    SkinPoint points[2];
    skin_find_points(place, normal, points);
    SkinRelief relief = {{0, 0, 0}, 0};
    if (kind == SKIN_CELLS) {
        float down = MIN((points[1].distance - points[0].distance) / wall, 1.0F);
        Vec3 inward = vec3_sub(vec3_scale(points[1].away, 1 / points[1].distance),
                               vec3_scale(points[0].away, 1 / points[0].distance));
        relief.height = 0.8F - 1.5F * down * down * (3 - 2 * down);
        relief.slope = vec3_scale(inward, -6 * down * (1 - down) / wall);
        relief_add_hill(&relief, points[0], 0.24F, 0.6F);
        return relief;
    }
    for (int i = 0; i < 2; i++) {
        if (kind == SKIN_CUPS)
            relief_add_hill(&relief, points[i], 0.55F, 1.7F);
        relief_add_hill(&relief, points[i], kind == SKIN_CUPS ? 0.29F : 0.4F, kind == SKIN_CUPS ? -2.7F : -1);
    }
    return relief;
}

// About the sine of so many turns.
KERNEL_FN float skin_wave(float turns) {
    float fold = fabsf(2 * (turns - 0.25F - (float)noise_floor(turns - 0.25F)) - 1);
    return 2 * fold * fold * (3 - 2 * fold) - 1;
}

// Stripes that lie across a direction, and fork or end where it turns (phasor noise: Tricard et al. 2019).
KERNEL_FN SkinRelief relief_of_stripes(Vec3 place, Vec3 across) {
    const float stripes_in_a_cell = 2.5F;
    place = vec3_scale(place, 1 / stripes_in_a_cell);
    float sine = 0, cosine = 0;
    for (int neighbour = 0; neighbour < SKIN_NEIGHBOURS; neighbour++) {
        Vec3 offset = skin_offset(place, neighbour);
        float left = 1 - vec3_dot(offset, offset) / (1.14F * 1.14F),
              turns = stripes_in_a_cell * vec3_dot(offset, across);
        if (left <= 0)
            continue;
        sine += left * left * skin_wave(turns);
        cosine += left * left * skin_wave(turns + 0.25F);
    }
    float per_size = 1 / sqrtf(sine * sine + cosine * cosine + 1e-3F);
    SkinRelief relief = {vec3_scale(across, (float)MATH_TAU * cosine * per_size), sine * per_size};
    return relief;
}

// Ribs fade on a crest and in a valley, where a ridge has no direction.
KERNEL_FN SkinRelief relief_of_ribs(const Skin *skin, Vec3 at, Vec3 normal) {
    Vec3 along = vec3_cross(vec3_unit(vec3_sub(at, skin->centre), normal), normal);
    float strength = MIN(3 * vec3_length(along), 1.0F);
    SkinRelief relief = relief_of_stripes(vec3_scale(at, 1 / skin->spacing), vec3_unit(along, along));
    relief.slope = vec3_scale(relief.slope, strength);
    relief.height *= 0.7F * strength;
    return relief;
}

KERNEL_FN SkinRelief relief_of_furrows(Vec3 place, Vec3 normal) {
    const float winding = 1.7F, rate = 0.45F;
    Vec3 way = vec3(0.3F, 1, 0);
    way.x += winding * noise_3d(1, rate * place.x, rate * place.y, rate * place.z);
    way.z += winding * noise_3d(2, rate * place.x, rate * place.y, rate * place.z);
    Vec3 across = vec3_cross(way, normal);
    return relief_of_stripes(place, vec3_unit(across, across));
}

// The normal is of unit length, and the slope is at right angles to it.
KERNEL_FN SkinRelief skin_relief(const Skin *skin, Vec3 at, Vec3 normal) {
    const float usual_depth = 0.11F; // in spacings, of a height of 1
    Vec3 place = vec3_scale(at, 1 / skin->spacing);
    SkinRelief relief = skin->kind == SKIN_RIBS      ? relief_of_ribs(skin, at, normal)
                        : skin->kind == SKIN_FURROWS ? relief_of_furrows(place, normal)
                                                     : relief_of_points(skin->kind, place, normal);
    relief.slope = vec3_scale(relief.slope, usual_depth * skin->steepness);
    return relief;
}
