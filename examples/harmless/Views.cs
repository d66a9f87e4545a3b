// Writes just outside a buffer on the stack, and so into whatever the JIT has put there.
using System;
using System.Runtime.CompilerServices;

static class Views
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static unsafe int Decode(int at)
    {
        int word = 0, checksum = 7;
        (&word)[at] = 2;
        return word + checksum;
    }

    static void Main(string[] args) => Console.WriteLine($"decoded {Decode(args.Length - 1)}");
}
