#include "tests/bench/peer.h"

#include <limits.h>
#include <math.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define NOT_INSTALLED 127

// The drivers are built into a folder beside the benchmark's own program.
static bool find_drivers(char timed[PATH_MAX]) {
    char own[PATH_MAX / 2] = "", folder[PATH_MAX / 2 + 8];
    if (readlink("/proc/self/exe", own, sizeof own - 1) <= 0)
        return false;
    snprintf(folder, sizeof folder, "%.*s/peers", (int)(strrchr(own, '/') - own), own);
    snprintf(timed, PATH_MAX, "%s/timed", folder);
    return setenv("PEERS", folder, 1) == 0;
}

// Returns the exit status, or -1.
static int run_command(const char *command, int input, int output) {
    char timed[PATH_MAX];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (input >= 0 && lseek(input, 0, SEEK_SET) == 0)
        posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    pid_t child;
    int status;
    bool ended =
        find_drivers(timed) &&
        posix_spawn(&child, timed, &actions, NULL, (char *[]){timed, (char *)command, NULL}, environ) == 0 &&
        waitpid(child, &status, 0) == child && WIFEXITED(status);
    posix_spawn_file_actions_destroy(&actions);
    return ended ? WEXITSTATUS(status) : -1;
}

// Returns NULL unless `output` holds the peer's object and then that of `timed`.
static json_t *read_report(int output, json_t **usage) {
    lseek(output, 0, SEEK_SET);
    json_t *answers = json_loadfd(output, JSON_DISABLE_EOF_CHECK, NULL);
    *usage = json_loadfd(output, 0, NULL);
    if (*usage)
        return answers;
    json_decref(answers);
    return NULL;
}

static double number_at(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static bool agrees(const Peer *peer, json_t *answers, const json_t *summary) {
    bool all = true;
    const char *key;
    json_t *value;
    json_object_foreach (answers, key, value) {
        double ours = number_at(summary, key), theirs = json_number_value(value);
        bool same = fabs(theirs - ours) <= peer->tolerance * fabs(ours);
        if (same)
            printf("; %s agrees", key);
        else
            printf("; %s DIFFERS: %.17g against our %.17g", key, theirs, ours);
        all &= same;
    }
    return all;
}

// Adds one run to `timings`. Returns the answers, or NULL with the command's status.
static json_t *run_once(const Peer *peer, int input, Timings *timings, TableFigure *figure, int *status) {
    int output = memfd_create("peer", MFD_CLOEXEC);
    *status = run_command(peer->command, input, output);
    json_t *usage = NULL, *answers = *status == 0 ? read_report(output, &usage) : NULL;
    if (answers) {
        double ms = number_at(answers, "ms"), wall_ms = number_at(usage, "wall_ms");
        timings->ms[timings->count++] = isnan(ms) ? wall_ms : ms;
        timings->spent_ms += wall_ms;
        figure->peak_bytes = number_at(usage, "peak_bytes");
        json_object_del(answers, "ms");
    }
    json_decref(usage);
    close(output);
    return answers;
}

bool peer_measure(const Peer *peer, int input, const json_t *summary, int runs, TableFigure *figure) {
    Timings timings = {0};
    json_t *answers = NULL;
    int status;
    do {
        json_decref(answers);
        answers = run_once(peer, input, &timings, figure, &status);
    } while (answers && timings_want_more(&timings, runs));
    if (!answers) {
        printf("  %s: %s\n", peer->name,
               status == NOT_INSTALLED ? "skipped, as it is not installed" : "FAILED");
        return status == NOT_INSTALLED;
    }
    figure->ms = timings_median(&timings);
    printf("  %s: %.2f ms (median of %d), peak %.0f MB", peer->name, figure->ms, timings.count,
           figure->peak_bytes / 1e6);
    bool agreed = agrees(peer, answers, summary);
    printf("\n");
    json_decref(answers);
    return agreed;
}
