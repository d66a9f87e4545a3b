// Allocates a fixed amount of short-lived memory on one thread, with no I/O, so
// any variation in its GC count is the collector's own.
//
//     dotnet Allocate.dll [megabytes]

using System;

class Allocate
{
    static void Main(string[] args)
    {
        long megabytes = args.Length > 0 ? long.Parse(args[0]) : 48;
        var recent = new byte[256][];
        for (long i = 0; i < megabytes * 1024; i++)
        {
            // 1 KiB with its header. Storing it keeps the JIT from using the stack.
            recent[i % recent.Length] = new byte[1000];
        }
        Console.WriteLine(recent[0].Length);
    }
}
