#include "api/io/mapping.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>

bool mapping_open(Mapping *mapping, int file) {
    *mapping = (Mapping){(const uint8_t *)"", 0};
    struct stat facts;
    if (fstat(file, &facts) != 0)
        return false;
    if (!S_ISREG(facts.st_mode)) {
        errno = S_ISDIR(facts.st_mode) ? EISDIR : ESPIPE;
        return false;
    }
    if (facts.st_size == 0)
        return true;
    void *bytes = mmap(NULL, (size_t)facts.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    if (bytes == MAP_FAILED)
        return false;
    *mapping = (Mapping){bytes, (size_t)facts.st_size};
    return true;
}

void mapping_close(Mapping *mapping) {
    if (mapping->size > 0)
        munmap((void *)mapping->bytes, mapping->size);
    *mapping = (Mapping){0};
}
