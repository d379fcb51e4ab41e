// One rule covers idle connections, trickled headers, and stalled uploads and downloads: a connection
// that is not waiting for us must finish a request or move a few kilobytes now and then. Those that do
// not are closed in time, and at once, stalest first, when room runs short.
//
// libmicrohttpd neither times a suspended connection nor notices that its client has gone, and it misses a
// close that arrives together with data. The watchdog does all three.
#include "server/http/connections.h"

#include "api/io/allocate.h"
#include "server/http/lingerers.h"
#include "server/system/clock.h"
#include "server/system/metrics.h"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <sys/queue.h>
#include <unistd.h>

#define TICK_MS 25
#define INSPECTION_MS 500
#define STALE_MS 75000 // longer than the minute for which proxies keep an idle connection
#define PROGRESS_BYTES 16384
#define TOPIC_SIZE 64

typedef enum {
    CONNECTION_AWAKE,
    CONNECTION_ASLEEP, // until news or `wake_at_ms`
    CONNECTION_HELD,   // until a pool has done its work
} ConnectionState;

typedef enum {
    PHASE_IDLE,      // between requests, or before the end of a request's headers
    PHASE_RECEIVING, // a request's body
    PHASE_ANSWERING,
} RequestPhase;

struct Connection {
    TAILQ_ENTRY(Connection) all, watching;
    Connections *connections;
    struct MHD_Connection *handle;
    int socket;
    ConnectionState state;
    RequestPhase phase;
    bool is_watching, has_news, dropped, abandoned;
    bool seemed_deserted; // at the last inspection
    bool has_answered, is_timed_by_library;
    Watch watch;
    char topic[TOPIC_SIZE];
    double wake_at_ms, fresh_at_ms;
    uint64_t bytes_received, bytes_sent, bytes_when_fresh;
};

struct Connections {
    pthread_mutex_t mutex; // guards every connection too
    TAILQ_HEAD(, Connection) all, watching;
    HttpCounts counts;
    int suspended, dropped, max_connections;
    atomic_bool waits_ended, stopping, closed;
    Lingerers lingerers;
    pthread_t watchdog;
};

static void resume(Connection *connection) {
    connection->state = CONNECTION_AWAKE;
    connection->fresh_at_ms = clock_ms();
    connection->seemed_deserted = false;
    connection->connections->suspended--;
    MHD_resume_connection(connection->handle);
}

static void wake(Connection *connection) {
    if (connection->state == CONNECTION_ASLEEP)
        resume(connection);
    else
        connection->has_news = true;
}

// The library then finds the connection ended, and closes it.
static void drop(Connection *connection, const char *reason) {
    shutdown(connection->socket, SHUT_RDWR);
    connection->dropped = true;
    connection->connections->dropped++;
    metrics_add(METRIC_DROPPED_CONNECTIONS, 1, "reason=\"%s\"", reason);
}

static bool is_droppable(const Connection *connection) {
    return connection->state == CONNECTION_AWAKE && !connection->dropped;
}

static void drop_stalest(Connections *connections) {
    Connection *connection, *stalest = NULL;
    TAILQ_FOREACH (connection, &connections->all, all)
        if (is_droppable(connection) && (!stalest || connection->fresh_at_ms < stalest->fresh_at_ms))
            stalest = connection;
    if (stalest)
        drop(stalest, "crowded");
}

static void note_traffic(Connection *connection, double now) {
    uint64_t bytes = connection->bytes_received + connection->bytes_sent;
    if (bytes >= connection->bytes_when_fresh + PROGRESS_BYTES) {
        connection->bytes_when_fresh = bytes;
        connection->fresh_at_ms = now;
    }
}

// The library does not say how much of an answer it has sent, so the kernel is asked.
static struct tcp_info kernel_counts(const Connection *connection) {
    struct tcp_info info = {0};
    socklen_t size = sizeof info;
    getsockopt(connection->socket, IPPROTO_TCP, TCP_INFO, &info, &size);
    return info;
}

static bool client_has_left(const Connection *connection) {
    struct pollfd watched = {.fd = connection->socket, .events = POLLRDHUP};
    return poll(&watched, 1, 0) > 0;
}

// A client may close its side once it has sent everything, so the library gets until the next inspection to
// work through what it has read.
static bool upload_is_deserted(Connection *connection) {
    int unread = 0;
    bool seemed_deserted = connection->seemed_deserted;
    connection->seemed_deserted =
        client_has_left(connection) && ioctl(connection->socket, FIONREAD, &unread) == 0 && unread == 0;
    return seemed_deserted && connection->seemed_deserted;
}

static void inspect_awake(Connection *connection, double now) {
    if (connection->phase == PHASE_ANSWERING && connection->is_timed_by_library)
        return;
    if (connection->phase == PHASE_ANSWERING) {
        connection->bytes_sent = kernel_counts(connection).tcpi_bytes_acked;
        note_traffic(connection, now);
    }
    if (connection->phase == PHASE_RECEIVING && upload_is_deserted(connection))
        drop(connection, "deserted");
    else if (now > connection->fresh_at_ms + STALE_MS)
        drop(connection, "stale");
}

static void inspect(Connections *connections, double now) {
    Connection *connection;
    TAILQ_FOREACH (connection, &connections->all, all) {
        if (connection->state == CONNECTION_ASLEEP && client_has_left(connection)) {
            connection->abandoned = true;
            resume(connection);
        } else if (is_droppable(connection)) {
            inspect_awake(connection, now);
        }
    }
}

static void wake_the_due(Connections *connections, double now) {
    Connection *connection;
    TAILQ_FOREACH (connection, &connections->watching, watching)
        if (connection->state == CONNECTION_ASLEEP && now >= connection->wake_at_ms)
            resume(connection);
}

static void *watch_over(void *argument) {
    Connections *connections = argument;
    pthread_setname_np(pthread_self(), "watchdog");
    double ticked_ms = 0, inspected_ms = 0;
    while (!connections->closed) {
        struct pollfd watched[MAX_LINGERING];
        double now = clock_ms();
        pthread_mutex_lock(&connections->mutex);
        if (now >= ticked_ms + TICK_MS) {
            wake_the_due(connections, now);
            ticked_ms = now;
        }
        if (now >= inspected_ms + INSPECTION_MS) {
            inspect(connections, now);
            inspected_ms = now;
        }
        nfds_t count = lingerers_serve(&connections->lingerers, now, watched);
        pthread_mutex_unlock(&connections->mutex);
        poll(watched, count, TICK_MS);
    }
    return NULL;
}

Connections *connections_create(int max_connections) {
    Connections *connections = allocate(sizeof *connections);
    pthread_mutex_init(&connections->mutex, NULL);
    TAILQ_INIT(&connections->all);
    TAILQ_INIT(&connections->watching);
    connections->max_connections = max_connections;
    if (pthread_create(&connections->watchdog, NULL, watch_over, connections) == 0)
        return connections;
    free(connections);
    return NULL;
}

void connections_destroy(Connections *connections) {
    if (!connections)
        return;
    connections->closed = true;
    pthread_join(connections->watchdog, NULL);
    lingerers_close(&connections->lingerers);
    free(connections);
}

Connection *connection_open(Connections *connections, struct MHD_Connection *handle) {
    Connection *connection = allocate(sizeof *connection);
    connection->connections = connections;
    connection->handle = handle;
    connection->socket = MHD_get_connection_info(handle, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    connection->fresh_at_ms = clock_ms();
    pthread_mutex_lock(&connections->mutex);
    if (connections->counts.connections - connections->dropped >= connections->max_connections)
        drop_stalest(connections);
    TAILQ_INSERT_TAIL(&connections->all, connection, all);
    connections->counts.connections++;
    pthread_mutex_unlock(&connections->mutex);
    return connection;
}

void connection_close(Connection *connection) {
    Connections *connections = connection->connections;
    pthread_mutex_lock(&connections->mutex);
    TAILQ_REMOVE(&connections->all, connection, all);
    connections->counts.connections--;
    connections->dropped -= connection->dropped;
    pthread_mutex_unlock(&connections->mutex);
    free(connection);
}

void connection_begin_request(Connection *connection) {
    pthread_mutex_lock(&connection->connections->mutex);
    connection->phase = PHASE_RECEIVING;
    connection->fresh_at_ms = clock_ms();
    connection->connections->counts.requests++;
    pthread_mutex_unlock(&connection->connections->mutex);
}

void connection_note_body(Connection *connection, size_t bytes) {
    pthread_mutex_lock(&connection->connections->mutex);
    connection->bytes_received += bytes;
    connection->seemed_deserted = false;
    note_traffic(connection, clock_ms());
    pthread_mutex_unlock(&connection->connections->mutex);
}

// Some sandboxes, such as gVisor, count nothing, not even the request. There the library's own timeout
// watches the answers, although it ends only those of which nothing at all moves.
void connection_begin_answer(Connection *connection) {
    bool is_uncounted = connection->is_timed_by_library;
    if (!connection->has_answered && kernel_counts(connection).tcpi_bytes_received == 0) {
        is_uncounted = true;
        MHD_set_connection_option(connection->handle, MHD_CONNECTION_OPTION_TIMEOUT, STALE_MS / 1000U);
    }
    pthread_mutex_lock(&connection->connections->mutex);
    connection->phase = PHASE_ANSWERING;
    connection->has_answered = true;
    connection->is_timed_by_library = is_uncounted;
    pthread_mutex_unlock(&connection->connections->mutex);
}

void connection_end_request(Connection *connection) {
    Connections *connections = connection->connections;
    pthread_mutex_lock(&connections->mutex);
    if (connection->is_watching) {
        TAILQ_REMOVE(&connections->watching, connection, watching);
        connections->counts.waiting--;
    }
    connections->counts.requests -= connection->phase != PHASE_IDLE;
    connection->phase = PHASE_IDLE;
    connection->is_watching = connection->has_news = false;
    connection->fresh_at_ms = clock_ms();
    pthread_mutex_unlock(&connections->mutex);
}

void connection_linger(Connection *connection) {
    Connections *connections = connection->connections;
    pthread_mutex_lock(&connections->mutex);
    lingerers_add(&connections->lingerers, connection->socket, clock_ms());
    pthread_mutex_unlock(&connections->mutex);
}

int connection_socket(const Connection *connection) {
    return connection->socket;
}

// A waiting connection cannot be dropped to make way for a new one, so only a part of the connections may
// wait.
bool connection_watch(Connection *connection, const char *topic, Watch watch) {
    Connections *connections = connection->connections;
    int room = connections->max_connections / 8 * (watch == WATCH_NEEDED ? 7 : 6);
    pthread_mutex_lock(&connections->mutex);
    if (!connection->is_watching && connections->counts.waiting < room) {
        TAILQ_INSERT_TAIL(&connections->watching, connection, watching);
        connections->counts.waiting++;
        connection->is_watching = true;
    }
    snprintf(connection->topic, sizeof connection->topic, "%s", topic);
    connection->watch = watch;
    bool is_watching = connection->is_watching;
    pthread_mutex_unlock(&connections->mutex);
    return is_watching;
}

void connections_notify(Connections *connections, const char *topic, bool is_final) {
    pthread_mutex_lock(&connections->mutex);
    Connection *connection;
    TAILQ_FOREACH (connection, &connections->watching, watching)
        if ((is_final || connection->watch == WATCH_ALL) && (!topic || strcmp(connection->topic, topic) == 0))
            wake(connection);
    pthread_mutex_unlock(&connections->mutex);
}

bool connection_hold(Connection *connection) {
    Connections *connections = connection->connections;
    pthread_mutex_lock(&connections->mutex);
    bool holds = !connections->stopping;
    if (holds) {
        connection->state = CONNECTION_HELD;
        connection->has_news = false; // the coming step sees all that has happened so far
        connections->suspended++;
        MHD_suspend_connection(connection->handle);
    }
    pthread_mutex_unlock(&connections->mutex);
    return holds;
}

void connection_release(Connection *connection, double sleep_seconds) {
    Connections *connections = connection->connections;
    pthread_mutex_lock(&connections->mutex);
    if (sleep_seconds < 0 || connection->has_news || connections->stopping) {
        resume(connection);
    } else {
        connection->state = CONNECTION_ASLEEP;
        connection->wake_at_ms = clock_ms() + 1000 * sleep_seconds;
    }
    pthread_mutex_unlock(&connections->mutex);
}

// Taking the mutex also orders this thread after whichever one resumed the connection.
bool connection_is_abandoned(const Connection *connection) {
    pthread_mutex_lock(&connection->connections->mutex);
    bool abandoned = connection->abandoned || connection->connections->stopping;
    pthread_mutex_unlock(&connection->connections->mutex);
    return abandoned;
}

void connections_end_waits(Connections *connections) {
    connections->waits_ended = true;
    connections_notify(connections, NULL, true);
}

bool connections_may_wait(const Connections *connections) {
    return !connections->waits_ended;
}

// The library aborts the process if it is stopped with a connection suspended.
void connections_abandon_all(Connections *connections) {
    connections->stopping = true;
    connections_end_waits(connections);
    for (bool waiting = true; waiting; clock_sleep(0.002)) {
        pthread_mutex_lock(&connections->mutex);
        waiting = connections->suspended > 0;
        pthread_mutex_unlock(&connections->mutex);
    }
}

HttpCounts connections_count(Connections *connections) {
    pthread_mutex_lock(&connections->mutex);
    HttpCounts counts = connections->counts;
    pthread_mutex_unlock(&connections->mutex);
    return counts;
}
