namespace jitstress
{
    using System;
    using System.Collections.Generic;
    using System.IO;
    using System.Linq;

    /// <summary>Notes which blocks a run enters and which arguments some methods get, as build.Recording reads them.</summary>
    static class Probe
    {
        public static readonly byte[] ran = new byte[BLOCKS];
        static readonly Dictionary<int, (int Count, string Line)> last = new();
        static string calls = "";

        static Probe() => AppDomain.CurrentDomain.ProcessExit += (_, _) =>
        {
            File.WriteAllBytes(Path.Combine(FOLDER, "ran"), ran);
            lock (last)
                File.WriteAllText(Path.Combine(FOLDER, "calls"), calls + string.Concat(last.Values.Select(call => call.Line)));
        };

        public static void call(int callee, object[] arguments)
        {
            lock (last)
            {
                int count = last.GetValueOrDefault(callee).Count + 1;
                last[callee] = (count, string.Join('\t', new object[] { callee, count }.Concat(arguments).Select(Literal)) + "\n");
                if (count <= 2)
                    calls += last[callee].Line;
            }
        }

        static string Literal(object value) => value switch
        {
            null => "null",
            bool truth => truth ? "true" : "false",
            char c => $"(char){(int)c}",
            string text => '"' + string.Concat(text.Take(200).Select(c => c is < ' ' or > '~' or '"' or '\\' ? $"\\u{(int)c:x4}" : c.ToString())) + '"',
            // The length, and the first elements.
            Array array => string.Join(',', array.Cast<object>().Take(16).Prepend(array.Length).Select(Literal)),
            double or float => $"({(value is float ? "float" : "double")})({FormattableString.Invariant($"{value:R}").Replace("NaN", "0.0 / 0.0").Replace("Infinity", "1.0 / 0.0")})",
            _ => FormattableString.Invariant($"{value}"),
        };
    }
}
