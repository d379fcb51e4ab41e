// What the peers' drivers share. See tests/bench/peer.h for how they are called.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static inline double peer_clock_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

typedef struct {
    size_t count;
    int dimensions;
    double *coordinates; // the caller frees them
} PeerPoints;

// Reads standard input as point_set_npy writes it, or exits.
static inline PeerPoints peer_read_points(void) {
    char header[129] = "", *shape = NULL;
    if (fread(header, 128, 1, stdin) != 1 || !(shape = strchr(header + 10, '(')))
        exit(1);
    PeerPoints points;
    points.count = strtoul(shape + 1, &shape, 10);
    points.dimensions = (int)strtol(shape + 1, NULL, 10);
    size_t point_size = sizeof(double) * (size_t)points.dimensions;
    points.coordinates = (double *)malloc(points.count * point_size);
    if (!points.coordinates || fread(points.coordinates, point_size, points.count, stdin) != points.count)
        exit(1);
    return points;
}
