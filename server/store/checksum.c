#include "server/store/checksum.h"

#include "api/io/allocate.h"
#include "kernels/math/math.h"
#include "kernels/runtime/crew.h"
#include "server/system/clock.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

// The size of a piece is part of every stored hash, so it may never change.
#define PIECE_SIZE ((size_t)256 << 10)
#define LEAST_PIECES_FOR_A_THREAD 4
// A smaller file is read every time, which takes about as long as sending it.
#define LEAST_REMEMBERED_BYTES (256 << 10)
// A disk that goes bad does not change a file's times, so a pass is not trusted for ever.
#define TRUST_SECONDS 60
// A file's times move in steps, so a write soon after the last one may leave them as they were.
#define TIME_STEP_US 20000
#define PASS_SLOTS 1024

// Records that a file matched its checksum, so that it need not be read again for a while.
typedef struct {
    dev_t device;
    ino_t inode;
    int64_t written_at, changed_at;
    double trusted_until;
    char hash[HASH_SIZE];
} Pass;

static Pass passes[PASS_SLOTS]; // by inode; a newer pass replaces an older one
static pthread_mutex_t passes_mutex = PTHREAD_MUTEX_INITIALIZER;

static int thread_count = 1;

// The hashing of one file, which threads share.
typedef struct {
    int file;
    size_t size, piece_count;
    XXH128_canonical_t *hashes;
    atomic_size_t next_piece;
    atomic_int error; // errno of a read that failed
} Reading;

void checksum_use_threads(int threads) {
    thread_count = threads;
}

static bool read_piece(Reading *reading, char *buffer, size_t size, size_t offset) {
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(reading->file, buffer + done, size - done, (off_t)(offset + done));
        if (count <= 0) {
            reading->error = count < 0 ? errno : EIO;
            return false;
        }
        done += (size_t)count;
    }
    return true;
}

static void hash_pieces(void *state, Team team) {
    Reading *reading = state;
    char *buffer = reallocate(NULL, MIN(PIECE_SIZE, reading->size));
    for (size_t piece; !reading->error && (piece = reading->next_piece++) < reading->piece_count;) {
        size_t offset = piece * PIECE_SIZE, size = MIN(PIECE_SIZE, reading->size - offset);
        if (read_piece(reading, buffer, size, offset))
            XXH128_canonicalFromHash(&reading->hashes[piece], XXH3_128bits(buffer, size));
    }
    free(buffer);
}

bool checksum_of_file(int file, Checksum *checksum) {
    struct stat facts;
    if (fstat(file, &facts) != 0)
        return false;
    size_t size = (size_t)facts.st_size, count = (size + PIECE_SIZE - 1) / PIECE_SIZE;
    Reading reading = {file, size, count, allocate(count * sizeof *reading.hashes)};
    size_t threads = MIN((size_t)thread_count, count / LEAST_PIECES_FOR_A_THREAD);
    if (threads > 1)
        crew_share((uint32_t)threads, hash_pieces, &reading);
    else
        hash_pieces(&reading, (Team){.rank = 0, .size = 1});

    Hasher *hasher = hasher_create();
    hasher_add(hasher, reading.hashes, count * sizeof *reading.hashes);
    hasher_finish(hasher, checksum->hash);
    checksum->size = facts.st_size;
    free(reading.hashes);
    errno = reading.error;
    return reading.error == 0;
}

static bool has_passed(const Pass *wanted) {
    pthread_mutex_lock(&passes_mutex);
    Pass known = passes[wanted->inode % PASS_SLOTS];
    pthread_mutex_unlock(&passes_mutex);
    return known.device == wanted->device && known.inode == wanted->inode &&
           known.written_at == wanted->written_at && known.changed_at == wanted->changed_at &&
           strcmp(known.hash, wanted->hash) == 0 && clock_steady() < known.trusted_until;
}

static int64_t microseconds_of(struct timespec time) {
    return (int64_t)time.tv_sec * MICROSECONDS + time.tv_nsec / 1000;
}

// Describes the file as it is now. Returns false if it has not even the expected size.
static bool draw_up_pass(int file, const Checksum *expected, Pass *pass) {
    struct stat facts;
    if (fstat(file, &facts) != 0 || facts.st_size != expected->size)
        return false;
    *pass = (Pass){
        .device = facts.st_dev,
        .inode = facts.st_ino,
        .written_at = microseconds_of(facts.st_mtim),
        .changed_at = microseconds_of(facts.st_ctim),
        .trusted_until = clock_steady() + TRUST_SECONDS,
    };
    memcpy(pass->hash, expected->hash, HASH_SIZE);
    return true;
}

static void remember(const Pass *pass) {
    pthread_mutex_lock(&passes_mutex);
    passes[pass->inode % PASS_SLOTS] = *pass;
    pthread_mutex_unlock(&passes_mutex);
}

int64_t checksum_set_back(int file) {
    int64_t time = clock_now() - TIME_STEP_US;
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT},
                                     {time / MICROSECONDS, time % MICROSECONDS * 1000}};
    futimens(file, times); // if it fails, the file is only read once more
    return time;
}

void checksum_trust(int file, const Checksum *checksum, int64_t set_back_to) {
    Pass pass;
    if (checksum->size >= LEAST_REMEMBERED_BYTES && draw_up_pass(file, checksum, &pass) &&
        pass.written_at <= set_back_to)
        remember(&pass);
}

bool checksum_matches(int file, const Checksum *expected) {
    Pass pass;
    if (!draw_up_pass(file, expected, &pass))
        return false;
    if (has_passed(&pass))
        return true;

    bool is_settled = clock_now() > pass.changed_at + TIME_STEP_US;
    Checksum found;
    bool matches = checksum_of_file(file, &found) && strcmp(found.hash, expected->hash) == 0;
    if (matches && is_settled && expected->size >= LEAST_REMEMBERED_BYTES)
        remember(&pass);
    return matches;
}
