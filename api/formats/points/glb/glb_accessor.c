#include "api/formats/points/glb/glb_accessor.h"

#include "kernels/math/math.h"

#include <meshoptimizer.h>

#define MAX_PACKED_STRIDE 256

// meshoptimizer asserts these, so a file must not get past them.
static bool has_packable_stride(const GlbView *view) {
    if (view->packing != GLB_PACKED_ATTRIBUTES)
        return (view->stride == 2 || view->stride == 4) && view->filter == GLB_UNFILTERED &&
               (view->packing == GLB_PACKED_INDICES || view->packed_count % 3 == 0);
    if (view->filter == GLB_OCTAHEDRAL)
        return view->stride == 4 || view->stride == 8;
    if (view->filter == GLB_QUATERNION)
        return view->stride == 8;
    return view->stride > 0 && view->stride <= MAX_PACKED_STRIDE && view->stride % 4 == 0;
}

static bool unpack(GlbDocument *document, GlbView *view) {
    size_t count = view->packed_count, stride = view->stride;
    char *items = context_alloc_host(document->context, count, stride);
    static int (*const decoders[])(void *, size_t, size_t, const unsigned char *,
                                   size_t) = {[GLB_PACKED_ATTRIBUTES] = meshopt_decodeVertexBuffer,
                                              [GLB_PACKED_TRIANGLES] = meshopt_decodeIndexBuffer,
                                              [GLB_PACKED_INDICES] = meshopt_decodeIndexSequence};
    if (!items || !has_packable_stride(view) ||
        decoders[view->packing](items, count, stride, (const uint8_t *)view->bytes.at,
                                slice_size(view->bytes)) != 0)
        return glb_fail(document, "whose compressed vertices are damaged");
    if (view->filter == GLB_OCTAHEDRAL)
        meshopt_decodeFilterOct(items, count, stride);
    else if (view->filter == GLB_QUATERNION)
        meshopt_decodeFilterQuat(items, count, stride);
    else if (view->filter == GLB_EXPONENTIAL)
        meshopt_decodeFilterExp(items, count, stride);
    *view = (GlbView){{items, items + count * stride}, view->stride};
    return true;
}

bool glb_vectors_open(GlbDocument *document, uint32_t index, int width, GlbVectors *vectors) {
    const GlbAccessor *accessor = &document->accessors[index];
    Scalar type = accessor->type;
    if (accessor->is_sparse)
        return glb_fail(document, "with sparse positions, which cannot be read; export it without them");
    if (accessor->view == GLB_NONE || accessor->width != width || type.size == 0)
        return glb_fail(document, "with an accessor that does not hold what it is used for");
    GlbView *view = &document->views[accessor->view];
    if (!view->bytes.at)
        return glb_fail(document,
                        "whose vertices are not in the file itself; export it with its buffers inside");
    if (view->packed_count > 0 && !unpack(document, view))
        return false;
    size_t size = (size_t)width * type.size, stride = view->stride ? view->stride : size;
    if (accessor->count > 0 &&
        accessor->offset + (accessor->count - 1) * stride + size > slice_size(view->bytes))
        return glb_fail(document, "with an accessor that runs past its bytes");
    double greatest = (double)((UINT64_C(1) << (8 * type.size - (type.kind == 'i'))) - 1);
    *vectors = (GlbVectors){view->bytes.at + accessor->offset,
                            stride,
                            accessor->count,
                            width,
                            type,
                            accessor->is_normalized && type.kind != 'f' ? greatest : 0};
    return true;
}

void glb_vector_at(const GlbVectors *vectors, size_t index, double *vector) {
    const char *at = vectors->first + index * vectors->stride;
    for (int axis = 0; axis < vectors->width; axis++, at += vectors->type.size) {
        double stored = scalar_read(vectors->type, at);
        vector[axis] = vectors->unit > 0 ? MAX(stored / vectors->unit, -1.0) : stored;
    }
}
