// timed COMMAND: runs a shell command, then prints its wall time and peak memory as JSON.
// A process inherits its parent's peak, so the benchmark, which is large, cannot measure this itself.
#include "tests/bench/peers/peer.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **arguments) {
    double began = peer_clock_ms();
    pid_t child = count == 2 ? fork() : -1;
    if (child == 0) {
        execl("/bin/sh", "sh", "-c", arguments[1], NULL);
        _exit(1);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0)
        return 1;
    printf("{\"wall_ms\": %f, \"peak_bytes\": %ld}\n", peer_clock_ms() - began, usage.ru_maxrss * 1024);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}
