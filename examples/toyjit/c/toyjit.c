/* A toy JIT that takes part in jitstress through jitstress.h. It compiles
 * chains of arithmetic, and has one bug that only stress brings out.
 *
 *     cc -I stress/include -o toyjit examples/toyjit/c/toyjit.c
 */
#include "jitstress.h"

enum { MAX_OPS = 8 };

/* The code is +, *, / or > for a shift. Code 0 ends a chain. */
typedef struct { char code; int operand; } op;

static const struct { const char *name; op body[MAX_OPS]; } program[] = {
    {"Cart.total", {{'+', 5}, {'+', 7}, {'*', 3}}},
    {"Cart.quarter", {{'*', 9}, {'/', 4}}},
    {"Ledger.refund", {{'+', -20}, {'+', -3}, {'/', 4}}},
    {"Ledger.double", {{'*', 2}}},
};

enum { NO_FOLDING, SHIFT_FOR_DIVIDE, PAD_CODE, INTERPRET, MODE_COUNT };
static const jitstress_declaration modes[MODE_COUNT] = {
    {"no-folding", 25, JITSTRESS_CURE, NULL},
    {"shift-for-divide", 25, 0, NULL},
    {"pad-code", 50, JITSTRESS_PROCESS, NULL},
    {"interpret", 0, JITSTRESS_REFERENCE, NULL},
};
static jitstress stress;

static int compile(const char *name, const op *body, op *code) {
    static const op nothing[] = {{'*', 1}, {'/', 1}, {'>', 0}};
    static const op shift = {'>', 2}; /* the bug: a shift rounds down, and a division toward zero */
    jitstress_method method = jitstress_method_of(&stress, name);
    int size = 0;
    if (jitstress_on(&stress, method, INTERPRET)) {
        for (; body[size].code; size++) code[size] = body[size];
        return size;
    }
    if (jitstress_on(&stress, method, PAD_CODE)) code[size++] = nothing[jitstress_value(&stress, method, PAD_CODE) % 3];
    for (const op *next = body; next->code; next++) {
        char site[16];
        snprintf(site, sizeof site, "op %d", (int)(next - body) + 1);
        if (next->code == '+' && size > 0 && code[size - 1].code == '+' && !jitstress_on_at(&stress, method, NO_FOLDING, site))
            code[size - 1].operand += next->operand;
        else if (next->code == '/' && next->operand == 4 && jitstress_on_at(&stress, method, SHIFT_FOR_DIVIDE, site))
            code[size++] = shift;
        else
            code[size++] = *next;
    }
    return size;
}

static int execute(const op *code, int size, int x) {
    for (const op *next = code; next < code + size; next++) {
        switch (next->code) {
        case '+': x += next->operand; break;
        case '*': x *= next->operand; break;
        case '/': x /= next->operand; break;
        case '>': x >>= next->operand; break;
        }
    }
    return x;
}

int main(void) {
    const int methods = sizeof program / sizeof *program;
    if (jitstress_start(&stress, modes, MODE_COUNT) < 0) {
        fprintf(stderr, "jitstress: %s\n", stress.error);
        return 1;
    }
    for (int i = 0; i < methods; i++) {
        op code[MAX_OPS];
        int size = compile(program[i].name, program[i].body, code);
        jitstress_add(&stress, "compiled_methods", 1);
        jitstress_add(&stress, "operations", size);
        printf("%s(10) = %d\n", program[i].name, execute(code, size, 10));
    }
    jitstress_close(&stress);
    return 0;
}
