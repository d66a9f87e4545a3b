// Package faillog finds RyuJIT's failures, and the settings that each ran
// under, in a CI console log or a pasted bug report.
//
// # Failures
//
// A failure is a JIT assert, "Assertion failed '…' in 'Method' …", as the runtime,
// SuperPMI, ILC or a fuzzer prints it. It may be wrapped, quoted, cut short or behind
// timestamps. Repeats under the same settings are counted and kept once. If no assert
// names a method, the last one that a JIT dump names is taken, or else an assert that
// is quoted without one.
//
// # Settings
//
// Settings come from three sources. A later one is used only if the earlier ones set
// no stress:
//
//  1. Commands and listings: export, set, $env:, unset, NAME=value, -jitoption,
//     --codegenopt, and a test project's Include="DOTNET_…" Value="…". Variables of
//     the SDK and of dump collection are left out.
//  2. A sentence, such as "fails with JitStressRegs=8". The first value is explained,
//     and one that is said to pass is left out, as is one that an assert quotes.
//  3. A CI scenario's name, such as jitstress2_jitstressregs8. Of several, the first
//     with a level is explained. jitstress_random_1 gives no level.
//
// A variable holds until the log changes it. A new environment starts at a Helix work
// item, at a block that sets stress and TieredCompilation again, and, after a failure,
// at a block for another shell or at another CI leg. If no failure has settings above
// it, those below are used.
//
// # The JIT's age
//
// The first of these signs that a log has picks its list of modes:
//
//   - A branch, such as release/9.0, gives that release's.
//   - So does a leg (net9.0-windows-…) or a runtime's folder, unless the date shows that
//     the release was still being made.
//   - A build number (20240106.1), or else a date, gives the releases before and after
//     that day on the main branch.
//   - A mention, such as "on .NET 9", gives that release's.
//   - COMPlus_, or an assert with no hash, gives ryujit-2023 under enum-xor, as does any
//     sign from before .NET 8 or 6 April 2023.
//
// With no sign, every list since .NET 8 is a candidate.
//
// # Limits
//
// A log may be of any size, with lines of any length, and memory does not grow with it.
// The first 1,000 distinct failures are kept and the rest counted. One assert may take
// 32 KiB and 64 lines. A setting must stand on one line, with a value of up to 4 KiB.
package faillog
