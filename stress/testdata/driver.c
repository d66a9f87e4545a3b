/* Drives jitstress.h for the tests in header_test.go. It is valid C99 and C++11.
 *
 *   driver vectors   reads rows of "method mode weight seed round", each field ended by a NUL
 *   driver plan      reads methods, each ended by a NUL, and prints every decision of the plan
 *   driver sites     declares modes, reads rows of "method site", and prints each mode's decision and value
 *   driver threads N asks about N methods from four threads, and then aborts
 */
#include "jitstress.h"

#include <inttypes.h>
#include <pthread.h>

static jitstress js;
static char input[1 << 22], *cursor = input, *input_end;
static int method_count;

static const char *next_field(void) {
    const char *field = cursor;
    cursor += strlen(field) + 1;
    return field;
}

static int vectors(void) {
    while (cursor < input_end) {
        const char *name = next_field();
        jitstress_mode table[2] = {{"another", 50, NULL}, {"renamed", 0, next_field()}};
        table[1].weight = atof(next_field());
        uint64_t seed = strtoull(next_field(), NULL, 10), round = strtoull(next_field(), NULL, 10);
        if (jitstress_init(&js, table, 2, seed, round) < 0) {
            printf("%s\n", js.error);
            continue;
        }
        jitstress_method method = jitstress_method_of(&js, name);
        printf("%016" PRIx64 " %d %016" PRIx64 "\n", method.key, jitstress_on(&js, method, 1), jitstress_value(&js, method, 1));
        jitstress_close(&js);
    }
    return 0;
}

static int plan(void) {
    while (cursor < input_end) {
        jitstress_method method = jitstress_method_of(&js, next_field());
        for (int mode = 0; mode < js.mode_count; mode++) {
            int on = jitstress_on(&js, method, mode);
            int agree = on == jitstress_enabled(&js, method.name, jitstress_mode_name(&js, mode)) &&
                        on == (int)(jitstress_decide(&js, method, mode / 64) >> mode % 64 & 1);
            putchar(agree ? '0' + on : '?');
        }
        int last = js.mode_count;
        if (jitstress_enabled(&js, method.name, "typo") || jitstress_on(&js, method, last) ||
            jitstress_decide(&js, method, last / 64) >> last % 64 || jitstress_decide(&js, method, -1))
            putchar('!');
        putchar('\n');
    }
    jitstress_metric(&js, "jit_seconds", 9);
    jitstress_metric(&js, "jit_seconds", 0.1);
    jitstress_add(&js, "compiled_methods", 1);
    jitstress_add(&js, "compiled_methods", 2);
    jitstress_close(&js);
    return 0;
}

static int sites(void) {
    static const jitstress_declaration modes[] = {
        {"a", 12.5, JITSTRESS_CURE, NULL}, {"b", 0, JITSTRESS_REFERENCE, "old"}, {"c", 100, JITSTRESS_PROCESS, NULL}};
    if (jitstress_start(&js, modes, 3) < 0) return 1;
    while (cursor < input_end) {
        jitstress_method method = jitstress_method_of(&js, next_field());
        const char *site = next_field();
        for (int mode = 0; mode < 3; mode++) printf("%d %016" PRIx64 "\n", jitstress_on_at(&js, method, mode, site), jitstress_value(&js, method, mode));
    }
    jitstress_close(&js);
    return 0;
}

static void *ask(void *unused) {
    for (int i = 0; i < 2 * method_count; i++) {
        char name[32];
        snprintf(name, sizeof name, "Class:Method%d", i % method_count);
        jitstress_enabled(&js, name, "m");
    }
    return unused;
}

static int threads(void) {
    pthread_t thread[4];
    for (int i = 0; i < 4; i++) pthread_create(&thread[i], NULL, ask, NULL);
    for (int i = 0; i < 4; i++) pthread_join(thread[i], NULL);
    abort();
}

int main(int argc, char **argv) {
    input_end = input + fread(input, 1, sizeof input - 1, stdin);
    if (!strcmp(argv[1], "vectors")) return vectors();
    if (!strcmp(argv[1], "sites")) return sites();
    if (jitstress_from_env(&js) < 0) {
        printf("error: %s\n", js.error);
        return jitstress_enabled(&js, "f", "m");
    }
    if (argc < 3) return plan();
    method_count = atoi(argv[2]);
    return threads();
}
