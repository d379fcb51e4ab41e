// Reads the vectors that a GLB file's accessors hold.
#pragma once

#include "api/formats/points/glb/glb_document.h"

typedef struct {
    const char *first;
    size_t stride, count;
    int width;
    Scalar type;
    double unit; // the stored number that stands for 1, if they are normalised; otherwise 0
} GlbVectors;

// Fails unless the accessor holds vectors of `width` numbers within the file. Packed ones are unpacked into
// the arena, once.
bool glb_vectors_open(GlbDocument *document, uint32_t accessor, int width, GlbVectors *vectors);

void glb_vector_at(const GlbVectors *vectors, size_t index, double *vector);
