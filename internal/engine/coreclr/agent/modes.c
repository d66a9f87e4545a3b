// jitstress leaves two files for the agent. "plan" is what jitstress.h decides
// by. "modes" says what each mode of the plan does, one fact a line:
//
//   MODE <tab> action <tab> NAME
//   MODE <tab> knob <tab> NAME=VALUE
//   MODE <tab> masks <tab> OTHER
#include "agent.h"

#include "jitstress.h"

struct catalog catalog;
static jitstress selector;

static const struct {
    const char *name;
    enum action action;
} actions[] = {
    {"min-opts", ACTION_MIN_OPTS},
    {"optimize", ACTION_OPTIMIZE},
    {"inline-nothing", ACTION_INLINE_NOTHING},
    {"dont-inline", ACTION_DONT_INLINE},
    {"reject-precompiled", ACTION_REJECT_PRECOMPILED},
    {"admit", ACTION_ADMIT},
};

static bool add_action(struct mode *mode, const char *name) {
    for (size_t i = 0; i < sizeof actions / sizeof *actions; i++) {
        if (strcmp(name, actions[i].name) == 0) {
            mode->actions |= actions[i].action;
            return true;
        }
    }
    return false;
}

static bool add_knob(size_t mode, const char *setting) {
    const char *equals = strchr(setting, '=');
    if (equals == NULL) {
        return false;
    }
    catalog.knobs = must(realloc(catalog.knobs, (catalog.knob_count + 1) * sizeof *catalog.knobs));
    catalog.knobs[catalog.knob_count++] = (struct knob){
        .name = must(strndup(setting, (size_t)(equals - setting))),
        .value = must(strdup(equals + 1)),
        .mode = mode,
    };
    catalog.modes[mode].actions |= ACTION_SET_KNOBS;
    return true;
}

static bool add_mask(struct mode *mode, const char *name) {
    int masked = jitstress_find(&selector, name);
    if (masked >= 0) {
        set_add(&mode->masks, (size_t)masked);
    }
    return masked >= 0;
}

static bool add_fact(char *line) {
    const char *name = strsep(&line, "\t"), *kind = strsep(&line, "\t"), *value = strsep(&line, "\n");
    int mode = jitstress_find(&selector, name);
    if (mode < 0 || value == NULL) {
        return false;
    }
    if (strcmp(kind, "action") == 0) {
        return add_action(&catalog.modes[mode], value);
    }
    if (strcmp(kind, "knob") == 0) {
        return add_knob((size_t)mode, value);
    }
    return strcmp(kind, "masks") == 0 && add_mask(&catalog.modes[mode], value);
}

static const char *read_facts(const char *path) {
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        return "the agent cannot open its list of modes";
    }
    char *line = NULL;
    size_t capacity = 0;
    bool understood = true;
    while (understood && getline(&line, &capacity, file) >= 0) {
        understood = add_fact(line);
    }
    understood = understood && !ferror(file);
    free(line);
    fclose(file);
    return understood ? NULL : "the agent cannot read its list of modes";
}

const char *modes_load(const char *folder) {
    struct text path = path_in(folder, "plan");
    int loaded = jitstress_load(&selector, path.bytes);
    text_free(&path);
    if (loaded != 0) {
        return selector.error;
    }
    catalog.lists_inlinees = getenv("JITSTRESS_AGENT_INLINEES") != NULL;
    catalog.mode_count = (size_t)selector.mode_count;
    catalog.modes = must(calloc(catalog.mode_count + 1, sizeof *catalog.modes));

    path = path_in(folder, "modes");
    const char *problem = read_facts(path.bytes);
    text_free(&path);
    for (size_t i = 0; i < catalog.mode_count; i++) {
        catalog.modes[i].name = jitstress_mode_name(&selector, (int)i);
        catalog.actions |= catalog.modes[i].actions;
    }
    return problem;
}

static struct choice decide(const struct text *method) {
    struct choice choice = {0};
    if (method->length == 0) {
        return choice;
    }
    size_t words = (catalog.mode_count + 63) / 64;
    jitstress_method hashed = jitstress_method_of(&selector, method->bytes);
    struct mode_set on = {0}, masked = {0};
    for (size_t word = 0; word < words; word++) {
        on.bits[word] = jitstress_decide(&selector, hashed, (int)word);
    }
    for (size_t i = 0; i < catalog.mode_count; i++) {
        for (size_t word = 0; word < words && set_has(&on, i); word++) {
            masked.bits[word] |= catalog.modes[i].masks.bits[word];
        }
    }
    for (size_t i = 0; i < catalog.mode_count; i++) {
        if (set_has(&on, i) && !set_has(&masked, i)) {
            set_add(&choice.modes, i);
            choice.actions |= catalog.modes[i].actions;
        }
    }
    return choice;
}

struct choice modes_choose(const struct text *method) {
    struct choice choice = decide(method);
    if (catalog.actions & ~choice.actions & ACTION_ADMIT) {
        choice.actions |= ACTION_KEEP_UNOPTIMIZED;
    }
    return choice;
}
