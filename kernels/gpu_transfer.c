// Copies between the host and the card.
//
// The card reads pinned memory ten times faster than ordinary memory, but pinning is slower than
// either. So large copies pass through pinned buffers that live as long as the process. One thread
// cannot fill them as fast as the card drains them, so there are several lanes, each with a thread,
// a stream and two buffers: one being filled while the other is in flight.
#include "kernels/gpu.h"

#include "kernels/math.h"

enum {
    LANES = 12,
    PIECE = 1 << 20,
};

typedef struct {
    cudaStream_t stream; // ordered against the default stream, like all blocking streams
    char *buffers[2];
    cudaEvent_t moved[2];
    cudaError_t error;
} Lane;

static Lane lanes[LANES];

cudaError_t gpu_open_staging(void) {
    void *pinned = NULL;
    cudaError_t error = cudaMallocHost(&pinned, (size_t)LANES * 2 * PIECE);
    for (size_t i = 0; i < (size_t)LANES * 2 && error == cudaSuccess; i++) {
        Lane *lane = &lanes[i / 2];
        lane->buffers[i % 2] = (char *)pinned + i * PIECE;
        error = cudaEventCreateWithFlags(&lane->moved[i % 2], cudaEventDisableTiming);
        if (error == cudaSuccess && i % 2 == 0)
            error = cudaStreamCreate(&lane->stream);
    }
    return error;
}

typedef struct {
    char *to;
    const char *from;
    size_t bytes;
    size_t share; // the bytes that each lane moves
} Transfer;

static void keep_error(Lane *lane, cudaError_t error) {
    if (lane->error == cudaSuccess)
        lane->error = error;
}

static void start_move(Lane *lane, int side, void *to, const void *from, size_t bytes) {
    keep_error(lane, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, lane->stream));
    keep_error(lane, cudaEventRecord(lane->moved[side], lane->stream));
}

static void upload_share(void *state, size_t index, int thread) {
    const Transfer *transfer = state;
    Lane *lane = &lanes[index];
    size_t end = MIN((index + 1) * transfer->share, transfer->bytes);
    int side = 0;
    for (size_t at = index * transfer->share; at < end; at += PIECE, side = !side) {
        size_t bytes = MIN(PIECE, end - at);
        keep_error(lane, cudaEventSynchronize(lane->moved[side]));
        memcpy(lane->buffers[side], transfer->from + at, bytes);
        start_move(lane, side, transfer->to + at, lane->buffers[side], bytes);
    }
}

static void download_share(void *state, size_t index, int thread) {
    const Transfer *transfer = state;
    Lane *lane = &lanes[index];
    size_t at = index * transfer->share, end = MIN(at + transfer->share, transfer->bytes);
    start_move(lane, 0, lane->buffers[0], transfer->from + at, MIN(PIECE, end - at));
    for (int side = 0; at < end; at += PIECE, side = !side) {
        size_t next = at + PIECE;
        if (next < end)
            start_move(lane, !side, lane->buffers[!side], transfer->from + next, MIN(PIECE, end - next));
        keep_error(lane, cudaEventSynchronize(lane->moved[side]));
        memcpy(transfer->to + at, lane->buffers[side], MIN(PIECE, end - at));
    }
}

static void move_in_lanes(Context *context, Transfer transfer, void (*move_share)(void *, size_t, int)) {
    size_t lane_count = (size_t)MIN(LANES, context->threads);
    transfer.share = ((transfer.bytes - 1) / (lane_count * PIECE) + 1) * PIECE;
    context_parallel(context, (transfer.bytes - 1) / transfer.share + 1, move_share, &transfer);
    for (Lane *lane = lanes; lane < lanes + LANES; lane++) {
        gpu_check(context, lane->error, "a transfer");
        lane->error = cudaSuccess;
    }
}

void gpu_upload(Context *context, void *to, const void *from, size_t bytes) {
    if (bytes < PIECE / 4)
        gpu_check(context, cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, 0), "an upload");
    else
        move_in_lanes(context, (Transfer){.to = to, .from = from, .bytes = bytes}, upload_share);
}

void gpu_download(Context *context, void *to, const void *from, size_t bytes) {
    if (bytes < PIECE / 4)
        gpu_check(context, cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost), "a kernel or a download");
    else
        move_in_lanes(context, (Transfer){.to = to, .from = from, .bytes = bytes}, download_share);
}
