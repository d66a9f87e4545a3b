// Makes pixels whose red channel is noise from the low bits of a float. Prints "green 600".
// Optimised code stores all four bytes of the float, over the other channels.
using System;
using System.Runtime.CompilerServices;

struct Pixel
{
    public byte Red, Green, Blue, Alpha;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public readonly void Paint(int[] totals) => totals[0] += Green;
}

static class Dither
{
    static int Noise(float light) => BitConverter.SingleToInt32Bits(light * 0.7f);

    static int Shade(float[] row)
    {
        var totals = new int[1];
        var pixel = new Pixel { Green = 200, Blue = 40, Alpha = 255 };
        foreach (float light in row)
        {
            pixel.Red = (byte)Noise(light);
            pixel.Paint(totals);
        }
        return totals[0];
    }

    static void Main() => Console.WriteLine($"green {Shade([0.3f, 0.55f, 0.9f])}");
}
