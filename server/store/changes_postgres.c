// Carries changes between processes, by NOTIFY. One thread listens on one connection, and sends on it too.
// It puts all that was announced since it last looked into one message, so a busy process sends few.
// A message is the sender's id, followed by a line for each change.
#include "server/store/changes.h"

#include "api/io/allocate.h"
#include "server/store/database/postgres.h"

#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define MAX_PENDING 4096  // further changes are dropped; listeners then find them out a little later
#define MESSAGE_SIZE 7900 // NOTIFY carries less than 8000 bytes
#define LINE_SIZE 128
#define RECONNECT_MS 500
#define QUIET_MS 3000 // after so long without news, the server is asked whether it is still the primary

typedef struct {
    Changes base;
    ChangeListener *listener;
    void *user;
    char *url;
    char id[ID_SIZE], channel[32];
    PGconn *connection;
    pthread_t thread;
    bool has_thread;
    int bell; // an eventfd that wakes the thread
    atomic_bool closing;

    pthread_mutex_t mutex; // guards the rest
    Change pending[MAX_PENDING];
    size_t first, count;
} SharedChanges;

static void shared_announce(Changes *changes, const Change *change) {
    SharedChanges *shared = (SharedChanges *)changes;
    shared->listener(shared->user, change);
    pthread_mutex_lock(&shared->mutex);
    if (shared->count < MAX_PENDING)
        shared->pending[(shared->first + shared->count++) % MAX_PENDING] = *change;
    pthread_mutex_unlock(&shared->mutex);
    eventfd_write(shared->bell, 1);
}

// Moves as many pending changes into `message` as fit. Returns false if there were none.
static bool compose(SharedChanges *shared, char message[MESSAGE_SIZE]) {
    int length = snprintf(message, MESSAGE_SIZE, "%s", shared->id);
    pthread_mutex_lock(&shared->mutex);
    for (; shared->count > 0 && length < MESSAGE_SIZE - LINE_SIZE; shared->count--) {
        const Change *change = &shared->pending[shared->first++ % MAX_PENDING];
        length += snprintf(message + length, LINE_SIZE, "\n%d,%s,%.6f,%s,%s", (int)change->kind, change->job,
                           change->progress.fraction, change->progress.device, change->progress.stage);
    }
    pthread_mutex_unlock(&shared->mutex);
    return length > ID_LENGTH;
}

static bool send_pending(SharedChanges *shared) {
    char message[MESSAGE_SIZE];
    bool is_sound = true;
    while (is_sound && compose(shared, message)) {
        const char *values[] = {shared->channel, message};
        bool is_sent =
            PQsendQueryParams(shared->connection, "SELECT pg_notify($1, $2)", 2, NULL, values, NULL, NULL, 0);
        PGresult *result = is_sent ? postgres_await(shared->connection) : NULL;
        is_sound = postgres_check(shared->connection, result);
        PQclear(result);
    }
    return is_sound;
}

static void deliver_line(SharedChanges *shared, char *line) {
    const char *kind = strsep(&line, ","), *job = strsep(&line, ",");
    const char *fraction = strsep(&line, ","), *device = strsep(&line, ",");
    if (!line || !id_is_valid(job) || strlen(kind) != 1 || kind[0] < '0' || kind[0] > '0' + CHANGE_DELETED)
        return; // a later release may send lines that this one does not know
    Change change = {.kind = (ChangeKind)(kind[0] - '0'), .progress.fraction = strtod(fraction, NULL)};
    memcpy(change.job, job, ID_SIZE);
    snprintf(change.progress.device, sizeof change.progress.device, "%s", device);
    snprintf(change.progress.stage, sizeof change.progress.stage, "%s", line);
    shared->listener(shared->user, &change);
}

static bool receive(SharedChanges *shared) {
    if (!PQconsumeInput(shared->connection))
        return false;
    for (PGnotify *notice; (notice = PQnotifies(shared->connection)); PQfreemem(notice)) {
        char *rest = notice->extra;
        if (strcmp(strsep(&rest, "\n"), shared->id) == 0)
            continue;
        while (rest)
            deliver_line(shared, strsep(&rest, "\n"));
    }
    return true;
}

static void disconnect(SharedChanges *shared) {
    PQfinish(shared->connection);
    shared->connection = NULL;
}

static void connect_and_listen(SharedChanges *shared) {
    char statement[64];
    snprintf(statement, sizeof statement, "LISTEN %s", shared->channel);
    shared->connection = postgres_connect(shared->url);
    if (shared->connection && !postgres_execute(shared->connection, statement))
        disconnect(shared);
}

// A connection that only listens would never notice a server that has frozen or been demoted.
static bool exchange_changes(SharedChanges *shared, bool was_quiet) {
    return (!was_quiet || postgres_execute(shared->connection, "SELECT 1")) && send_pending(shared) &&
           receive(shared) && postgres_check_primary(shared->connection);
}

// Returns false if the time ran out first.
static bool wait_for_news(SharedChanges *shared) {
    struct pollfd watched[] = {{shared->bell, POLLIN, 0}, {PQsocket(shared->connection), POLLIN, 0}};
    int ready = shared->connection ? poll(watched, 2, QUIET_MS) : poll(NULL, 0, RECONNECT_MS);
    eventfd_t rings;
    eventfd_read(shared->bell, &rings);
    return ready != 0;
}

static void *relay(void *argument) {
    SharedChanges *shared = argument;
    pthread_setname_np(pthread_self(), "changes");
    for (bool was_quiet = false; !shared->closing; was_quiet = !wait_for_news(shared)) {
        if (!shared->connection)
            connect_and_listen(shared);
        if (shared->connection && !exchange_changes(shared, was_quiet))
            disconnect(shared);
    }
    if (shared->connection)
        send_pending(shared);
    return NULL;
}

static bool shared_start(Changes *changes) {
    SharedChanges *shared = (SharedChanges *)changes;
    connect_and_listen(shared);
    shared->has_thread = shared->bell >= 0 && pthread_create(&shared->thread, NULL, relay, shared) == 0;
    return shared->has_thread;
}

static void shared_stop(Changes *changes) {
    SharedChanges *shared = (SharedChanges *)changes;
    shared->closing = true;
    eventfd_write(shared->bell, 1);
    if (shared->has_thread)
        pthread_join(shared->thread, NULL);
    shared->has_thread = false;
}

static void shared_close(Changes *changes) {
    SharedChanges *shared = (SharedChanges *)changes;
    disconnect(shared);
    close(shared->bell);
    free(shared->url);
    free(shared);
}

Changes *changes_by_postgres(const char *url, const char *store_id, ChangeListener *listener, void *user) {
    SharedChanges *shared = allocate(sizeof *shared);
    shared->base = (Changes){shared_announce, shared_close, shared_start, shared_stop};
    shared->listener = listener;
    shared->user = user;
    shared->url = copy_text(url);
    shared->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    id_make(shared->id);
    snprintf(shared->channel, sizeof shared->channel, "sprawl_%.16s", store_id);
    pthread_mutex_init(&shared->mutex, NULL);
    return &shared->base;
}
