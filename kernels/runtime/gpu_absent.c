// Takes the place of the CUDA back end in a build without nvcc.
#include "kernels/runtime/backend.h"

const Backend *backend_gpu(const char **why) {
    *why = "this program was built without CUDA";
    return NULL;
}
