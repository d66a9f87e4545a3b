// Decodes 16-bit sound samples, byte by byte, and finds the loudest. Prints "peak 1200".
// Optimised code keeps the upper bits of the value that the two bytes replaced.
using System;
using System.Runtime.CompilerServices;

static class Samples
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static unsafe int Decode(byte low, byte high)
    {
        short sample = -1;
        byte* bytes = (byte*)&sample;
        bytes[0] = low;
        bytes[1] = high;
        return sample;
    }

    static void Main()
    {
        byte[] wave = { 0x10, 0x00, 0xB0, 0x04, 0x38, 0xFF, 0x2C, 0x01 };
        int peak = int.MinValue;
        for (int at = 0; at < wave.Length; at += 2)
            peak = Math.Max(peak, Decode(wave[at], wave[at + 1]));
        Console.WriteLine($"peak {peak}");
    }
}
