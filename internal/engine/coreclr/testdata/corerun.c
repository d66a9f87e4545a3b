// A host of corerun's kind. It starts the runtime in $CORE_ROOT by itself, and so
// reads no runtimeconfig.json and no startup hook: corerun App.dll [ARGUMENT...]
#define _GNU_SOURCE
#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

typedef int initialize_fn(const char *, const char *, int, const char **, const char **, void **, unsigned *);
typedef int execute_fn(void *, unsigned, int, char **, const char *, unsigned *);
typedef int shutdown_fn(void *, unsigned, int *);

int main(int argc, char **argv) {
    const char *root = getenv("CORE_ROOT");
    char *library, *pattern, *assemblies;
    glob_t found;
    if (argc < 2 || root == NULL || asprintf(&library, "%s/libcoreclr.so", root) < 0 || asprintf(&pattern, "%s/*.dll", root) < 0 ||
        glob(pattern, 0, NULL, &found) != 0) {
        return 2;
    }
    size_t size;
    FILE *list = open_memstream(&assemblies, &size);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        fprintf(list, "%s:", found.gl_pathv[i]);
    }
    fclose(list);

    const char *keys[] = {"TRUSTED_PLATFORM_ASSEMBLIES", "NATIVE_DLL_SEARCH_DIRECTORIES", "System.Globalization.Invariant"};
    const char *values[] = {assemblies, root, "true"};
    void *runtime = dlopen(library, RTLD_NOW), *host;
    unsigned domain, exit_code;
    if (runtime == NULL || ((initialize_fn *)dlsym(runtime, "coreclr_initialize"))(argv[0], "corerun", 3, keys, values, &host, &domain) < 0 ||
        ((execute_fn *)dlsym(runtime, "coreclr_execute_assembly"))(host, domain, argc - 2, argv + 2, argv[1], &exit_code) < 0) {
        return 2;
    }
    int latched;
    ((shutdown_fn *)dlsym(runtime, "coreclr_shutdown_2"))(host, domain, &latched);
    return latched;
}
