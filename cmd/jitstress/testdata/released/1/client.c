/* Every public name of jitstress.h, with its type. */
#include "jitstress.h"

int (*const init)(jitstress *, const jitstress_mode *, int, uint64_t, uint64_t) = jitstress_init;
int (*const load)(jitstress *, const char *) = jitstress_load;
int (*const from_env)(jitstress *) = jitstress_from_env;
void (*const close_selector)(jitstress *) = jitstress_close;
int (*const find)(const jitstress *, const char *) = jitstress_find;
const char *(*const mode_name)(const jitstress *, int) = jitstress_mode_name;
jitstress_method (*const method_of)(const jitstress *, const char *) = jitstress_method_of;
int (*const on)(const jitstress *, jitstress_method, int) = jitstress_on;
int (*const enabled)(const jitstress *, const char *, const char *) = jitstress_enabled;
uint64_t (*const decide)(const jitstress *, jitstress_method, int) = jitstress_decide;
void (*const applied)(const jitstress *, jitstress_method, int) = jitstress_applied;
void (*const metric)(const jitstress *, const char *, double) = jitstress_metric;

const jitstress_mode modes[JITSTRESS_MAX_MODES] = {{"name", 12.5, "key"}, {.name = "name", .weight = 12.5, .key = NULL}};
const jitstress selector = {.mode_count = 0, .error = NULL};
