// Calls an instruction without asking whether the processor has it.
using System;
using System.Runtime.Intrinsics;
using System.Runtime.Intrinsics.X86;

static class Shuffle
{
    static void Main(string[] args) => Console.WriteLine(Avx2.Add(Vector256.Create(args.Length), Vector256.Create(2))[0]);
}
