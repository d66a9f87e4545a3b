// A JIT keeps its settings in globals, so a method with knobs of its own needs
// a JIT of its own. The pool grows to one copy for each thread that compiles at
// once, and a copy is given other knobs only while nothing else uses it.
#include "agent.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

static const char *original_path;
static struct jit_copy *idle;
static pthread_mutex_t idle_lock = PTHREAD_MUTEX_INITIALIZER;

void pool_start(const char *jit_path) { original_path = jit_path; }

// The loader shares a library that it knows by path or inode, so each copy is a
// new file in memory. It stays open, which keeps its path under /proc unique.
static int copy_to_memory(void) {
    int original = open(original_path, O_RDONLY | O_CLOEXEC);
    if (original < 0) {
        return -1;
    }
    int copy = memfd_create("libclrjit.so", MFD_CLOEXEC);
    ssize_t sent = copy < 0 ? -1 : 1;
    while (sent > 0) {
        do {
            sent = sendfile(copy, original, NULL, 1 << 30);
        } while (sent < 0 && errno == EINTR);
    }
    int cause = errno;
    close(original);
    if (sent < 0 && copy >= 0) {
        close(copy);
    }
    errno = cause;
    return sent < 0 ? -1 : copy;
}

// A JIT reads its settings again when it is started with a host at another
// address, so a copy has two and changes between them.
static void configure(struct jit_copy *copy, const struct mode_set *modes) {
    copy->host ^= 1;
    struct host *host = &copy->hosts[copy->host];
    *host = (struct host){.base = {host_vtable}, .knobs = catalog.knobs, .knob_count = catalog.knob_count, .modes = *modes};
    copy->startup(&host->base);
}

static struct jit_copy *load_copy(const struct mode_set *modes) {
    int file = copy_to_memory();
    if (file < 0) {
        log_fields("failed", "cannot copy the JIT", strerror(errno));
        return NULL;
    }
    char path[48];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    void *library = dlopen(path, RTLD_NOW);
    if (library == NULL) {
        log_fields("failed", "cannot load a copy of the JIT", dlerror());
        close(file);
        return NULL;
    }
    // compile_start found both exports in the original.
    struct jit_copy *copy = must(calloc(1, sizeof *copy));
    copy->startup = (jit_startup_fn)dlsym(library, "jitStartup");
    configure(copy, modes);
    copy->jit = ((get_jit_fn)dlsym(library, "getJit"))();
    return copy;
}

struct jit_copy *pool_take(const struct mode_set *modes) {
    pthread_mutex_lock(&idle_lock);
    struct jit_copy *copy = idle;
    if (copy != NULL) {
        idle = copy->next_idle;
    }
    pthread_mutex_unlock(&idle_lock);

    if (copy == NULL) {
        return load_copy(modes);
    }
    if (memcmp(&copy->hosts[copy->host].modes, modes, sizeof *modes) != 0) {
        configure(copy, modes);
    }
    return copy;
}

void pool_return(struct jit_copy *copy) {
    pthread_mutex_lock(&idle_lock);
    copy->next_idle = idle;
    idle = copy;
    pthread_mutex_unlock(&idle_lock);
}
