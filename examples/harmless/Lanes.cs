// Sums floats one vector at a time. The order of the additions, and so the rounding, follows the vector's width.
using System;
using System.Numerics;

static class Lanes
{
    static float Sum(float[] values)
    {
        var sums = Vector<float>.Zero;
        for (int at = 0; at < values.Length; at += Vector<float>.Count)
            sums += new Vector<float>(values, at);
        return Vector.Sum(sums);
    }

    static void Main()
    {
        var values = new float[4096];
        for (int at = 0; at < values.Length; at++)
            values[at] = 1f / (at + 1);
        Console.WriteLine($"sum {Sum(values):G9}");
    }
}
