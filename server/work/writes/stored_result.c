#include "server/work/writes/stored_result.h"

#include "server/store/holdings.h"

#include <sys/stat.h>
#include <unistd.h>

bool stored_result_open(StoredResult *stored, Store *store, const char *job, Problem *problem) {
    int file = holdings_open(store, job, job, NULL, problem);
    if (file < 0)
        return false;
    struct stat facts = {0};
    fstat(file, &facts);
    *stored = (StoredResult){.is_open = true, .file = file, .written_at = facts.st_mtim};
    if (mapping_open(&stored->mapping, file) &&
        safetensors_read(stored->mapping.bytes, stored->mapping.size, &stored->result, &stored->label))
        return true;
    stored_result_close(stored);
    return problem_set(problem, 500, "internal_error", "the stored result cannot be read");
}

void stored_result_close(StoredResult *stored) {
    if (!stored->is_open)
        return;
    mapping_close(&stored->mapping);
    close(stored->file);
    stored->is_open = false;
}

bool stored_result_has_changed(const StoredResult *stored) {
    struct stat facts;
    return fstat(stored->file, &facts) != 0 || (size_t)facts.st_size != stored->mapping.size ||
           facts.st_mtim.tv_sec != stored->written_at.tv_sec ||
           facts.st_mtim.tv_nsec != stored->written_at.tv_nsec;
}
