#include "api/formats/gdal/guard.h"

#include "api/formats/gdal/proj_files.h"
#include "api/io/allocate.h"
#include "kernels/math/math.h"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <cpl_string.h>
#include <errno.h>
#include <gdal_frmts.h>
#include <inttypes.h>
#include <ogr_srs_api.h>
#include <pthread.h>
#include <sys/random.h>

#define MEMORY_FOLDER "/vsimem/"
#define BLOCK_CACHE_BYTES (64 << 20)
#define TIFF_ENDS_EARLY "Read error at "

static const char *const settings[][2] = {
    {"GDAL_DISABLE_READDIR_ON_OPEN", "EMPTY_DIR"}, // no side files
    {"GDAL_PAM_ENABLED", "NO"},
    {"GDAL_GEOREF_SOURCES", "INTERNAL"},
    {"GDAL_NUM_THREADS", "1"},                 // the scheduler gives out the cores
    {"GDAL_ERROR_ON_LIBJPEG_WARNING", "TRUE"}, // or damaged parts would be painted grey
    {"AAIGRID_DATATYPE", "Float32"},           // or the whole text would be read to choose a type
    {"SPATIALITE_LOAD", "NO"},                 // its virtual tables open files by their paths
    {"OGR_ORGANIZE_POLYGONS", "SKIP"},         // matching holes to rings takes time by their square
    {"OGR_CURRENT_DATE", "2000-01-01T00:00:00.000Z"},
};

static _Thread_local char first_error[256];

// Messages often begin with the name of a function or of the file, which would mean nothing to a user.
static const char *past_names(const char *message) {
    for (;;) {
        size_t word = strcspn(message, " ");
        bool is_file = word > 0 && message[word - 1] == ',' && memchr(message, '.', word);
        const char *end = is_file ? message + word - 1 : memrchr(message, ':', word);
        if (!end)
            return message;
        message = end + 1 + strspn(end + 1, " ");
    }
}

static void keep_error(CPLErr level, CPLErrorNum number, const char *message) {
    if (level < CE_Failure || first_error[0])
        return;
    message = past_names(message);
    const char *path = strstr(message, MEMORY_FOLDER);
    if (path)
        snprintf(first_error, sizeof first_error, "%.*sthe file%s", (int)(path - message), message,
                 path + strcspn(path, " '\":,"));
    else
        snprintf(first_error, sizeof first_error, "%s", message);
}

static CPLHTTPResult *refuse_fetch(const char *url, CSLConstList options, GDALProgressFunc progress,
                                   void *progress_state, CPLHTTPFetchWriteFunc write, void *write_state,
                                   void *state) {
    CPLHTTPResult *result = CPLCalloc(1, sizeof *result);
    result->nStatus = 1;
    result->pszErrBuf = CPLStrdup("no URL is fetched");
    return result;
}

static void *refuse_open(void *state, const char *path, const char *access) {
    errno = EACCES;
    return NULL;
}

static int refuse_stat(void *state, const char *path, VSIStatBufL *status, int flags) {
    errno = EACCES;
    return -1;
}

// A driver may follow a name in a file: a TIFF can name its overviews, for one. So the disk, whose prefix is
// empty, and every file system that reaches a network give way to one that is empty.
static void close_file_systems(void) {
    static const char *const kept[] = {MEMORY_FOLDER, "/vsisubfile/", NULL};
    static char **prefixes; // GDAL keeps pointers to them
    prefixes = CSLAddString(CSLAddString(VSIGetFileSystemsPrefixes(), ""), "/vsicurl?");
    VSIFilesystemPluginCallbacksStruct *empty = VSIAllocFilesystemPluginCallbacksStruct();
    empty->open = refuse_open;
    empty->stat = refuse_stat;
    for (char **prefix = prefixes; *prefix; prefix++)
        if (CSLFindString((CSLConstList)kept, *prefix) < 0)
            VSIInstallPluginHandler(*prefix, empty);
    VSIFreeFilesystemPluginCallbacksStruct(empty);
}

// Only a C++ header declares these.
void RegisterOGRGeoPackage(void);
void RegisterOGRFlatGeobuf(void);
void RegisterOGRShape(void);
void RegisterOGROSM(void);

static void register_drivers(void) {
    GDALRegister_MEM();
    GDALRegister_GTiff();
    GDALRegister_JP2OpenJPEG();
    GDALRegister_WEBP();
    GDALRegister_AAIGrid();
    RegisterOGRGeoPackage();
    RegisterOGRFlatGeobuf();
    RegisterOGRShape();
    RegisterOGROSM();
}

// GDAL never frees the file systems that are replaced. If a leak checker is linked in, it is told so.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
__attribute__((weak)) void __lsan_disable(void);
__attribute__((weak)) void __lsan_enable(void);
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static void set_up(void) {
    if (__lsan_disable)
        __lsan_disable();
    CPLSetErrorHandler(keep_error);
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        CPLSetConfigOption(settings[i][0], settings[i][1]);
    GDALSetCacheMax64(BLOCK_CACHE_BYTES);
    CPLHTTPSetFetchCallback(refuse_fetch, NULL);
    proj_files_limit();
    OSRSetPROJEnableNetwork(false);
    close_file_systems();
    register_drivers();
    if (__lsan_enable)
        __lsan_enable();
}

void gdal_begin(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up);
    first_error[0] = '\0';
}

bool gdal_has_failed(void) {
    return first_error[0] != '\0';
}

const char *gdal_error(void) {
    // libtiff goes on to name a row, which is often 4294967295.
    if (strncmp(first_error, TIFF_ENDS_EARLY, strlen(TIFF_ENDS_EARLY)) == 0)
        return "it is damaged or cut short";
    return first_error[0] ? first_error : "it is damaged";
}

GdalPath gdal_new_path(const char *extension) {
    uint64_t secret[2];
    if (getrandom(secret, sizeof secret, 0) != sizeof secret)
        abort();
    GdalPath path;
    snprintf(path.text, sizeof path.text, MEMORY_FOLDER "%016" PRIx64 "%016" PRIx64 ".%s", secret[0],
             secret[1], extension);
    return path;
}

GdalPath gdal_lend(const uint8_t *bytes, size_t size, const char *extension) {
    GdalPath path = gdal_new_path(extension);
    VSIFCloseL(VSIFileFromMemBuffer(path.text, (GByte *)bytes, size, false));
    return path;
}

void gdal_hand_over(const GdalPath *path, bool is_written, const char *title, Sink *sink) {
    vsi_l_offset size = 0;
    const GByte *bytes = VSIGetMemFileBuffer(path->text, &size, false);
    if (is_written && bytes)
        sink_write(sink, bytes, size);
    else
        context_fail(sink->context, STATUS_INTERNAL, "cannot write the %s: %s", title, gdal_error());
    VSIUnlink(path->text);
}

GDALDatasetH gdal_open(const char *path, const char *driver, unsigned kind, const char *const *options) {
    return GDALOpenEx(path, kind | GDAL_OF_READONLY | GDAL_OF_INTERNAL, (const char *[]){driver, NULL},
                      options, NULL);
}
