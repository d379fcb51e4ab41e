// Copies between the host and the card.
//
// The card reads pinned memory ten times faster than ordinary memory, but pinning memory takes longer than
// copying it. So large copies pass through pinned buffers that live as long as the process. One thread cannot
// fill those as fast as the card drains them, so there are several lanes. Each has a thread, a stream and two
// buffers, of which one is filled while the other is in flight.
#include "kernels/runtime/gpu.h"

#include "kernels/math/math.h"

enum {
    LANES = 16,
    // The largest piece, in bytes. Smaller ones need more calls, and larger ones leave lanes idle at the
    // start and the end.
    PIECE = 1 << 20,
    LEAST_PIECE = 1 << 18,
};

typedef struct {
    cudaStream_t stream; // ordered against the default stream, like all blocking streams
    char *buffers[2];
    cudaEvent_t moved[2];
    cudaError_t error;
} TransferLane;

static TransferLane lanes[LANES];

cudaError_t gpu_open_staging(void) {
    void *pinned = NULL;
    cudaError_t error = cudaMallocHost(&pinned, (size_t)LANES * 2 * PIECE);
    for (size_t i = 0; i < (size_t)LANES * 2 && error == cudaSuccess; i++) {
        TransferLane *lane = &lanes[i / 2];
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
    size_t piece;
    atomic_size_t taken; // lanes take pieces as they come free, so a slow thread holds up no other
} Transfer;

static void keep_error(TransferLane *lane, cudaError_t error) {
    if (lane->error == cudaSuccess)
        lane->error = error;
}

static void start_move(TransferLane *lane, int side, void *to, const void *from, size_t bytes) {
    keep_error(lane, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, lane->stream));
    keep_error(lane, cudaEventRecord(lane->moved[side], lane->stream));
}

typedef struct {
    size_t at, bytes; // no bytes once all are taken
} TransferPiece;

static TransferPiece take_piece(Transfer *transfer) {
    size_t at = atomic_fetch_add(&transfer->taken, transfer->piece);
    return (TransferPiece){at, at < transfer->bytes ? MIN(transfer->piece, transfer->bytes - at) : 0};
}

static void upload_share(void *state, size_t index, int thread) {
    Transfer *transfer = state;
    TransferLane *lane = &lanes[index];
    int side = 0;
    for (TransferPiece piece = take_piece(transfer); piece.bytes;
         piece = take_piece(transfer), side = !side) {
        keep_error(lane, cudaEventSynchronize(lane->moved[side]));
        memcpy(lane->buffers[side], transfer->from + piece.at, piece.bytes);
        start_move(lane, side, transfer->to + piece.at, lane->buffers[side], piece.bytes);
    }
}

static TransferPiece start_download(Transfer *transfer, TransferLane *lane, int side) {
    TransferPiece piece = take_piece(transfer);
    if (piece.bytes)
        start_move(lane, side, lane->buffers[side], transfer->from + piece.at, piece.bytes);
    return piece;
}

static void download_share(void *state, size_t index, int thread) {
    Transfer *transfer = state;
    TransferLane *lane = &lanes[index];
    TransferPiece piece = start_download(transfer, lane, 0);
    for (int side = 0; piece.bytes; side = !side) {
        TransferPiece next = start_download(transfer, lane, !side);
        keep_error(lane, cudaEventSynchronize(lane->moved[side]));
        memcpy(transfer->to + piece.at, lane->buffers[side], piece.bytes);
        piece = next;
    }
}

// A small transfer is cut finer, so that it too has two pieces for each lane.
static void move_in_lanes(Context *context, Transfer *transfer, void (*move_share)(void *, size_t, int)) {
    size_t cores = (size_t)context_cores(context), lane_count = MIN(LANES, cores);
    transfer->piece = PIECE;
    while (transfer->piece > LEAST_PIECE && 2 * lane_count * transfer->piece > transfer->bytes)
        transfer->piece /= 2;
    context_parallel(context, MIN(lane_count, (transfer->bytes - 1) / transfer->piece + 1), move_share,
                     transfer);
    for (TransferLane *lane = lanes; lane < lanes + LANES; lane++) {
        gpu_check(context, lane->error, "a transfer");
        lane->error = cudaSuccess;
    }
}

void gpu_upload(Context *context, void *to, const void *from, size_t bytes) {
    if (bytes < LEAST_PIECE)
        gpu_check(context, cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, 0), "an upload");
    else
        move_in_lanes(context, &(Transfer){.to = to, .from = from, .bytes = bytes}, upload_share);
}

void gpu_download(Context *context, void *to, const void *from, size_t bytes) {
    if (bytes < LEAST_PIECE)
        gpu_check(context, cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost), "a kernel or a download");
    else
        move_in_lanes(context, &(Transfer){.to = to, .from = from, .bytes = bytes}, download_share);
}
