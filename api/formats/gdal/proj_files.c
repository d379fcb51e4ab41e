// The limit is set for each of PROJ's contexts, and GDAL makes its own without showing them. So this file
// stands in for proj_context_create, which the dynamic linker then binds GDAL's calls to.
#include "api/formats/gdal/proj_files.h"

#include <dlfcn.h>
#include <proj.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *data_folders = ""; // with colons between them

void proj_files_limit(void) {
    data_folders = proj_info().searchpath;
}

static bool is_data_file(const char *path) {
    const char *name = strrchr(path, '/');
    size_t length = 0;
    for (const char *folder = data_folders; name && *folder; folder += length + (folder[length] == ':')) {
        length = strcspn(folder, ":");
        if (length == (size_t)(name - path) && strncmp(folder, path, length) == 0)
            return true;
    }
    return false;
}

static PROJ_FILE_HANDLE *open_file(PJ_CONTEXT *context, const char *path, PROJ_OPEN_ACCESS access,
                                   void *state) {
    return access == PROJ_OPEN_ACCESS_READ_ONLY && is_data_file(path) ? (void *)fopen(path, "rbe") : NULL;
}

static size_t read_file(PJ_CONTEXT *context, PROJ_FILE_HANDLE *file, void *to, size_t size, void *state) {
    return fread(to, 1, size, (FILE *)file);
}

static int seek_file(PJ_CONTEXT *context, PROJ_FILE_HANDLE *file, long long offset, int whence, void *state) {
    return fseeko((FILE *)file, offset, whence) == 0;
}

static unsigned long long tell_file(PJ_CONTEXT *context, PROJ_FILE_HANDLE *file, void *state) {
    return (unsigned long long)ftello((FILE *)file);
}

static void close_file(PJ_CONTEXT *context, PROJ_FILE_HANDLE *file, void *state) {
    fclose((FILE *)file);
}

static int file_exists(PJ_CONTEXT *context, const char *path, void *state) {
    return is_data_file(path) && access(path, F_OK) == 0;
}

static size_t refuse_write(PJ_CONTEXT *context, PROJ_FILE_HANDLE *file, const void *bytes, size_t size,
                           void *state) {
    return 0;
}

static int refuse_change(PJ_CONTEXT *context, const char *path, void *state) {
    return false;
}

static int refuse_rename(PJ_CONTEXT *context, const char *from, const char *to, void *state) {
    return false;
}

PJ_CONTEXT *proj_context_create(void) {
    static const PROJ_FILE_API files = {.version = 1,
                                        .open_cbk = open_file,
                                        .read_cbk = read_file,
                                        .write_cbk = refuse_write,
                                        .seek_cbk = seek_file,
                                        .tell_cbk = tell_file,
                                        .close_cbk = close_file,
                                        .exists_cbk = file_exists,
                                        .mkdir_cbk = refuse_change,
                                        .unlink_cbk = refuse_change,
                                        .rename_cbk = refuse_rename};
    PJ_CONTEXT *(*create)(void) = (PJ_CONTEXT * (*)(void)) dlsym(RTLD_NEXT, "proj_context_create");
    PJ_CONTEXT *context = create();
    if (context)
        proj_context_set_fileapi(context, &files, NULL);
    return context;
}
