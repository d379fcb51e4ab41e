// One rule covers idle connections, trickled headers, and stalled uploads and downloads: a connection
// that is not waiting for us must finish a request or move a few kilobytes now and then. Those that do
// not are closed in time, and at once, stalest first, when room runs short.
//
// libmicrohttpd neither times a suspended connection nor notices that its client has gone, so the
// watchdog does both.
#include "server/links.h"

#include "api/allocate.h"
#include "server/clock.h"
#include "server/metrics.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/tcp.h>
#include <netinet/in.h>
#include <poll.h>
#include <unistd.h>

#define TICK_MS 25
#define INSPECTION_MS 500
#define STALE_MS 75000 // longer than the minute for which proxies keep an idle connection
#define PROGRESS_BYTES 16384
#define MAX_LINGERING 64
#define LINGER_IDLE_MS 2000
#define LINGER_MS 30000

typedef enum {
    LINK_AWAKE,
    LINK_ASLEEP, // until news or `wake_at_ms`
    LINK_HELD,   // until a pool has done its work
} LinkState;

struct Link {
    TAILQ_ENTRY(Link) all, watching;
    Links *links;
    struct MHD_Connection *connection;
    int socket;
    LinkState state;
    bool in_request, is_watching, has_news, dropped, abandoned;
    Watch watch;
    char topic[CACHE_NAME_SIZE];
    double wake_at_ms, fresh_at_ms;
    uint64_t bytes_when_fresh;
};

typedef struct {
    int socket;
    double began_ms, heard_ms;
} Lingerer;

struct Links {
    pthread_mutex_t mutex; // guards every link too
    TAILQ_HEAD(, Link) all, watching;
    HttpCounts counts;
    int suspended, dropped, max_connections;
    atomic_bool waits_ended, stopping, closed;
    Lingerer lingerers[MAX_LINGERING];
    int lingerer_count;
    pthread_t watchdog;
};

static void resume(Link *link) {
    link->state = LINK_AWAKE;
    link->fresh_at_ms = clock_ms();
    link->links->suspended--;
    MHD_resume_connection(link->connection);
}

static void suspend(Link *link, LinkState state) {
    link->state = state;
    link->links->suspended++;
    MHD_suspend_connection(link->connection);
}

static void wake(Link *link) {
    if (link->state == LINK_ASLEEP)
        resume(link);
    else
        link->has_news = true;
}

// The library then finds the connection ended, and closes it.
static void drop(Link *link, const char *reason) {
    shutdown(link->socket, SHUT_RDWR);
    link->dropped = true;
    link->links->dropped++;
    metrics_add(METRIC_DROPPED_CONNECTIONS, 1, "reason=\"%s\"", reason);
}

static bool is_droppable(const Link *link) {
    return link->state == LINK_AWAKE && !link->dropped;
}

static void drop_stalest(Links *links) {
    Link *link, *stalest = NULL;
    TAILQ_FOREACH (link, &links->all, all)
        if (is_droppable(link) && (!stalest || link->fresh_at_ms < stalest->fresh_at_ms))
            stalest = link;
    if (stalest)
        drop(stalest, "crowded");
}

static void note_traffic(Link *link, double now) {
    struct tcp_info info = {0};
    socklen_t size = sizeof info;
    getsockopt(link->socket, IPPROTO_TCP, TCP_INFO, &info, &size);
    uint64_t bytes = info.tcpi_bytes_acked + info.tcpi_bytes_received;
    if (bytes >= link->bytes_when_fresh + PROGRESS_BYTES) {
        link->bytes_when_fresh = bytes;
        link->fresh_at_ms = now;
    }
}

static bool client_has_left(const Link *link) {
    struct pollfd watched = {.fd = link->socket, .events = POLLRDHUP};
    return poll(&watched, 1, 0) > 0;
}

static void inspect(Links *links, double now) {
    Link *link;
    TAILQ_FOREACH (link, &links->all, all) {
        if (link->state == LINK_ASLEEP && client_has_left(link)) {
            link->abandoned = true;
            resume(link);
        } else if (is_droppable(link)) {
            if (link->in_request)
                note_traffic(link, now);
            if (now > link->fresh_at_ms + STALE_MS)
                drop(link, "stale");
        }
    }
}

static void wake_the_due(Links *links, double now) {
    Link *link;
    TAILQ_FOREACH (link, &links->watching, watching)
        if (link->state == LINK_ASLEEP && now >= link->wake_at_ms)
            resume(link);
}

// False once there is no more point.
static bool discard_input(Lingerer *lingerer, double now) {
    ssize_t size = recv(lingerer->socket, NULL, 4 << 20, MSG_DONTWAIT | MSG_TRUNC);
    if (size > 0)
        lingerer->heard_ms = now;
    bool is_open = size > 0 || (size < 0 && errno == EAGAIN);
    return is_open && now < lingerer->heard_ms + LINGER_IDLE_MS && now < lingerer->began_ms + LINGER_MS;
}

static nfds_t serve_lingerers(Links *links, double now, struct pollfd watched[MAX_LINGERING]) {
    int kept = 0;
    for (int i = 0; i < links->lingerer_count; i++) {
        if (discard_input(&links->lingerers[i], now)) {
            watched[kept] = (struct pollfd){.fd = links->lingerers[i].socket, .events = POLLIN};
            links->lingerers[kept++] = links->lingerers[i];
        } else {
            close(links->lingerers[i].socket);
        }
    }
    links->lingerer_count = kept;
    return (nfds_t)kept;
}

static void *watch_over(void *argument) {
    Links *links = argument;
    pthread_setname_np(pthread_self(), "watchdog");
    double ticked_ms = 0, inspected_ms = 0;
    while (!links->closed) {
        struct pollfd watched[MAX_LINGERING];
        double now = clock_ms();
        pthread_mutex_lock(&links->mutex);
        if (now >= ticked_ms + TICK_MS) {
            wake_the_due(links, now);
            ticked_ms = now;
        }
        if (now >= inspected_ms + INSPECTION_MS) {
            inspect(links, now);
            inspected_ms = now;
        }
        nfds_t count = serve_lingerers(links, now, watched);
        pthread_mutex_unlock(&links->mutex);
        poll(watched, count, TICK_MS);
    }
    return NULL;
}

Links *links_create(int max_connections) {
    Links *links = allocate(sizeof *links);
    pthread_mutex_init(&links->mutex, NULL);
    TAILQ_INIT(&links->all);
    TAILQ_INIT(&links->watching);
    links->max_connections = max_connections;
    if (pthread_create(&links->watchdog, NULL, watch_over, links) == 0)
        return links;
    free(links);
    return NULL;
}

void links_destroy(Links *links) {
    if (!links)
        return;
    links->closed = true;
    pthread_join(links->watchdog, NULL);
    for (int i = 0; i < links->lingerer_count; i++)
        close(links->lingerers[i].socket);
    free(links);
}

Link *link_open(Links *links, struct MHD_Connection *connection) {
    Link *link = allocate(sizeof *link);
    link->links = links;
    link->connection = connection;
    link->socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    link->fresh_at_ms = clock_ms();
    pthread_mutex_lock(&links->mutex);
    if (links->counts.connections - links->dropped >= links->max_connections)
        drop_stalest(links);
    TAILQ_INSERT_TAIL(&links->all, link, all);
    links->counts.connections++;
    pthread_mutex_unlock(&links->mutex);
    return link;
}

void link_close(Link *link) {
    Links *links = link->links;
    pthread_mutex_lock(&links->mutex);
    TAILQ_REMOVE(&links->all, link, all);
    links->counts.connections--;
    links->dropped -= link->dropped;
    pthread_mutex_unlock(&links->mutex);
    free(link);
}

void link_begin_request(Link *link) {
    pthread_mutex_lock(&link->links->mutex);
    link->in_request = true;
    link->fresh_at_ms = clock_ms();
    link->links->counts.requests++;
    pthread_mutex_unlock(&link->links->mutex);
}

void link_end_request(Link *link) {
    Links *links = link->links;
    pthread_mutex_lock(&links->mutex);
    if (link->is_watching) {
        TAILQ_REMOVE(&links->watching, link, watching);
        links->counts.waiting--;
    }
    links->counts.requests -= link->in_request;
    link->in_request = link->is_watching = link->has_news = false;
    link->fresh_at_ms = clock_ms();
    pthread_mutex_unlock(&links->mutex);
}

void link_linger(Link *link) {
    Links *links = link->links;
    double now = clock_ms();
    pthread_mutex_lock(&links->mutex);
    int socket = links->lingerer_count < MAX_LINGERING ? fcntl(link->socket, F_DUPFD_CLOEXEC, 0) : -1;
    if (socket >= 0)
        links->lingerers[links->lingerer_count++] = (Lingerer){socket, now, now};
    pthread_mutex_unlock(&links->mutex);
}

int link_socket(const Link *link) {
    return link->socket;
}

// Waiting connections cannot be dropped, so they never get all of the room.
bool link_watch(Link *link, const char *topic, Watch watch) {
    Links *links = link->links;
    int room = links->max_connections / 8 * (watch == WATCH_NEEDED ? 7 : 6);
    pthread_mutex_lock(&links->mutex);
    if (!link->is_watching && links->counts.waiting < room) {
        TAILQ_INSERT_TAIL(&links->watching, link, watching);
        links->counts.waiting++;
        link->is_watching = true;
    }
    snprintf(link->topic, sizeof link->topic, "%s", topic);
    link->watch = watch;
    bool is_watching = link->is_watching;
    pthread_mutex_unlock(&links->mutex);
    return is_watching;
}

bool link_sleep(Link *link, double seconds) {
    pthread_mutex_lock(&link->links->mutex);
    bool sleeps = !link->has_news && !link->links->stopping;
    link->has_news = false;
    if (sleeps) {
        link->wake_at_ms = clock_ms() + 1000 * seconds;
        suspend(link, LINK_ASLEEP);
    }
    pthread_mutex_unlock(&link->links->mutex);
    return sleeps;
}

void links_notify(Links *links, const char *topic, bool is_final) {
    pthread_mutex_lock(&links->mutex);
    Link *link;
    TAILQ_FOREACH (link, &links->watching, watching)
        if ((is_final || link->watch == WATCH_ALL) && (!topic || strcmp(link->topic, topic) == 0))
            wake(link);
    pthread_mutex_unlock(&links->mutex);
}

bool link_hold(Link *link) {
    pthread_mutex_lock(&link->links->mutex);
    bool holds = !link->links->stopping;
    if (holds)
        suspend(link, LINK_HELD);
    pthread_mutex_unlock(&link->links->mutex);
    return holds;
}

void link_resume(Link *link) {
    Links *links = link->links;
    pthread_mutex_lock(&links->mutex);
    resume(link);
    pthread_mutex_unlock(&links->mutex);
}

// Taking the mutex also orders this thread after whichever one resumed the link.
bool link_is_abandoned(const Link *link) {
    pthread_mutex_lock(&link->links->mutex);
    bool abandoned = link->abandoned || link->links->stopping;
    pthread_mutex_unlock(&link->links->mutex);
    return abandoned;
}

void links_end_waits(Links *links) {
    links->waits_ended = true;
    links_notify(links, NULL, true);
}

bool links_may_wait(const Links *links) {
    return !links->waits_ended;
}

// The library aborts the process if it is stopped with a connection suspended.
void links_abandon_all(Links *links) {
    links->stopping = true;
    links_end_waits(links);
    for (bool waiting = true; waiting; clock_sleep(0.002)) {
        pthread_mutex_lock(&links->mutex);
        waiting = links->suspended > 0;
        pthread_mutex_unlock(&links->mutex);
    }
}

HttpCounts links_count(Links *links) {
    pthread_mutex_lock(&links->mutex);
    HttpCounts counts = links->counts;
    pthread_mutex_unlock(&links->mutex);
    return counts;
}
