#include "server/system/id.h"

#include <errno.h>
#include <nettle/base16.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

void hex_encode(const uint8_t *bytes, size_t size, char *text) {
    base16_encode_update(text, size, bytes);
    text[2 * size] = '\0';
}

void id_make(char id[ID_SIZE]) {
    uint8_t bytes[ID_LENGTH / 2];
    while (getrandom(bytes, sizeof bytes, 0) != (ssize_t)sizeof bytes) {
        if (errno != EINTR) {
            perror("sprawl: getrandom");
            abort();
        }
    }
    hex_encode(bytes, sizeof bytes, id);
}

bool id_is_valid(const char *text) {
    return strspn(text, "0123456789abcdef") == ID_LENGTH && text[ID_LENGTH] == '\0';
}
