// A program of its own: prints the name of each setting that a JIT reads.
#include "agent.h"

#include <dlfcn.h>
#include <stdio.h>

static void print_name(const char *name) { puts(name); }

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: list-knobs PATH/libclrjit.so\n", stderr);
        return 2;
    }
    void *library = dlopen(argv[1], RTLD_NOW);
    jit_startup_fn startup = library != NULL ? (jit_startup_fn)dlsym(library, "jitStartup") : NULL;
    if (startup == NULL) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    static struct host host = {.base = {host_vtable}, .on_read = print_name};
    startup(&host.base);
    return fflush(stdout) == 0 ? 0 : 1;
}
