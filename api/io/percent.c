#include "api/io/percent.h"

#include <ctype.h>
#include <stdlib.h>

size_t percent_decode(char *text, size_t length) {
    size_t size = 0;
    for (size_t i = 0; i < length; i++) {
        char character = text[i];
        if (character == '%' && i + 2 < length && isxdigit((unsigned char)text[i + 1]) &&
            isxdigit((unsigned char)text[i + 2])) {
            character = (char)strtol((char[]){text[i + 1], text[i + 2], '\0'}, NULL, 16);
            i += 2;
        }
        text[size++] = character;
    }
    return size;
}
