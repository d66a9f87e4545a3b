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

static jitstress stress;
static int no_folding, shift_for_divide, pad_code;

static int compile(const char *name, const op *body, op *code) {
    static const op nothing = {'*', 1};
    static const op shift = {'>', 2}; /* the bug: a shift rounds down, and a division toward zero */
    jitstress_method method = jitstress_method_of(&stress, name);
    int size = 0;
    if (jitstress_on(&stress, method, pad_code)) code[size++] = nothing;
    for (const op *next = body; next->code; next++) {
        if (next->code == '+' && size > 0 && code[size - 1].code == '+' && !jitstress_on(&stress, method, no_folding))
            code[size - 1].operand += next->operand;
        else if (next->code == '/' && next->operand == 4 && jitstress_on(&stress, method, shift_for_divide))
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
    int operations = 0;
    if (jitstress_from_env(&stress) < 0) {
        fprintf(stderr, "jitstress: %s\n", stress.error);
        return 1;
    }
    no_folding = jitstress_find(&stress, "no-folding");
    shift_for_divide = jitstress_find(&stress, "shift-for-divide");
    pad_code = jitstress_find(&stress, "pad-code");

    for (int i = 0; i < methods; i++) {
        op code[MAX_OPS];
        int size = compile(program[i].name, program[i].body, code);
        operations += size;
        printf("%s(10) = %d\n", program[i].name, execute(code, size, 10));
    }
    jitstress_metric(&stress, "compiled_methods", methods);
    jitstress_metric(&stress, "operations", operations);
    jitstress_close(&stress);
    return 0;
}
