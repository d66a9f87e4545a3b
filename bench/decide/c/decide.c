/* The C half of the benchmark: the twin of ../ingo.go. */
#include "jitstress.h"

#include <time.h>

enum { MODES = 64, LEVEL = 1, MAX_NAMES = 1 << 20 };
#define HUNDREDTH (UINT64_MAX / 100 + 1)

static jitstress js;
static struct { uint64_t salt, bound; } formula[MODES];
static char *names[MAX_NAMES], input[1 << 26];
static int name_count;

static uint32_t string_hash(const char *name) {
    uint32_t h = 5381;
    for (; *name; name++) h = h * 33 ^ (uint32_t)(signed char)*name;
    return h;
}

static uint64_t decide_ours(const char *name) { return jitstress_decide(&js, jitstress_method_of(&js, name), 0); }

static uint64_t decide_ryujit(const char *name) {
    uint64_t h = string_hash(name), on = 0;
    for (int i = 0; i < MODES; i++) on += on + ((h ^ formula[i].salt) * HUNDREDTH < formula[i].bound);
    return on;
}

/* The pointer is volatile so that neither side is inlined into the loop, or optimised away. */
static double time_pass(uint64_t (*volatile decide)(const char *), long *enabled) {
    struct timespec start, end;
    long count = 0;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int i = 0; i < name_count; i++) count += __builtin_popcountll(decide(names[i]));
    clock_gettime(CLOCK_MONOTONIC, &end);
    *enabled = count;
    return ((end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec)) / name_count;
}

int main(int argc, char **argv) {
    static char mode_names[MODES][32];
    jitstress_mode modes[MODES];
    long enabled = 0, unused;
    for (int i = 0; i < MODES; i++) {
        int weight = 5 + 5 * (i % 10);
        snprintf(mode_names[i], sizeof mode_names[i], "STRESS_MODE_%d", i);
        modes[i] = (jitstress_mode){mode_names[i], weight, NULL};
        formula[i].salt = string_hash(mode_names[i]) ^ LEVEL;
        formula[i].bound = weight * HUNDREDTH;
    }
    if (argc != 2 || jitstress_init(&js, modes, MODES, 1, 0) < 0 || !fread(input, 1, sizeof input - 1, stdin)) return 2;
    for (char *name = strtok(input, "\n"); name && name_count < MAX_NAMES; name = strtok(NULL, "\n")) names[name_count++] = name;
    for (int pass = atoi(argv[1]); pass > 0; pass--) {
        double ours = time_pass(decide_ours, &enabled);
        printf("%f %f\n", ours, time_pass(decide_ryujit, &unused));
    }
    printf("%ld\n", enabled);
    return 0;
}
