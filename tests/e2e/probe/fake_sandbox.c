// With PROBE_NO_TCP_COUNTS set, the kernel seems to count no traffic on any socket, as under gVisor.
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): it stands in for the C library's
int getsockopt(int socket, int level, int name, void *value, socklen_t *size) {
    int outcome = (int)syscall(SYS_getsockopt, socket, level, name, value, size);
    if (outcome == 0 && level == IPPROTO_TCP && name == TCP_INFO && getenv("PROBE_NO_TCP_COUNTS"))
        memset(value, 0, *size);
    return outcome;
}
