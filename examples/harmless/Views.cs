// Casts an array to one of another element type, and uses both references.
using System;
using System.Runtime.CompilerServices;

static class Views
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Rewrite(int[] words, float[] samples)
    {
        words[0] = 1;
        samples[0] = 2;
        return words[0];
    }

    static void Main()
    {
        var words = new int[4];
        Console.WriteLine($"word {Rewrite(words, Unsafe.As<float[]>(words))}");
    }
}
