// A small JIT that decides as RyuJIT does, written for these tests.

bool Compiler::compStressCompileHelper(compStressArea which, unsigned percent)
{
    if (!compAllowStress) return false;

    auto spelling = s_compStressModeNames[which];
    auto banned   = JitConfig.JitStressModeNamesNot();
    auto forced   = JitConfig.JitStressModeNames();
    if (banned != nullptr)
        if (strstr(banned, spelling) != nullptr) return false;
    if (forced != nullptr && strstr(forced, spelling) != nullptr) return true;
    if (forced != nullptr && JitConfig.JitStressModeNamesOnly() != 0) return false;

    int level = getJitStressLevel();
    if (level == 0 || percent == 0) return false;
    if (which > STRESS_COUNT_VARN && level == 2) return true; /* the checks */

    unsigned mixed = info.compMethodHash() ^ compStressAreaHash(which) ^ level;
    return mixed % MAX_STRESS_WEIGHT < percent;
}

unsigned Compiler::compStressAreaHash(compStressArea which)
{
    static LONG known[STRESS_COUNT];
    unsigned salt = known[which];
    if (salt == 0) {
        salt = HashStringA(s_compStressModeNames[which]);
        if (salt == 0) salt = 1;
        InterlockedExchange(&known[which], salt);
    }
    return salt;
}

unsigned Compiler::Info::compMethodHash() const { return HashStringA(compFullName); }

// Neither of these decides anything.
unsigned Compiler::compMethodHash(CORINFO_METHOD_HANDLE other) { return lookUp(other); }

void Compiler::padLocals()
{
    if (compStressCompile(STRESS_LCL_FLDS, 5)) {
        puts("compStressCompileHelper(a, b) { }");
    }
}
