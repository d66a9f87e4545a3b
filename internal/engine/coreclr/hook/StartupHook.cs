// Reports the runtime's own JIT and GC counters where the agent cannot load.
//
// It is built against .NET Standard, so that any runtime can load it whichever
// SDK built it. That is why the newer counters are reached by reflection.
using System;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Reflection;
using System.Runtime;

internal static class StartupHook
{
    private static string s_id, s_log, s_seal;

    public static void Initialize()
    {
        string folder = Environment.GetEnvironmentVariable("JITSTRESS_AGENT_DIR");
        if (folder == null)
            return;
        s_id = (Call(typeof(Environment), "get_ProcessId") ?? Process.GetCurrentProcess().Id).ToString();
        // .NET does not append atomically, so each process has a log of its own.
        s_log = Path.Combine(folder, "agent-" + s_id + ".log");
        s_seal = Path.Combine(folder, "seal");
        Log("started", Environment.Version.ToString(), Path.GetDirectoryName(typeof(object).Assembly.Location) ?? "");
        foreach (string name in (Environment.GetEnvironmentVariable("JITSTRESS_AGENT_WATCH") ?? "").Split('='))
        {
            string value = Environment.GetEnvironmentVariable(name);
            if (value != null)
                Log("variable", name, value);
        }
        Log("flavor", GCSettings.IsServerGC ? "Server" : "Workstation");
        AppDomain.CurrentDomain.ProcessExit += LogCounters;
    }

    private static void LogCounters(object sender, EventArgs e)
    {
        Type jitInfo = typeof(object).Assembly.GetType("System.Runtime.JitInfo");
        object methods = Call(jitInfo, "GetCompiledMethodCount", false);
        object jitTime = Call(jitInfo, "GetCompilationTime", false);
        object pauses = Call(typeof(GC), "GetTotalPauseDuration");
        if (methods == null || jitTime == null || pauses == null)
            return;
        // A collection of one generation also counts for each younger one.
        int gen2 = GC.CollectionCount(2), gen1 = GC.CollectionCount(1), gen0 = GC.CollectionCount(0);
        Log("counters", Number((long)methods), Nanoseconds(jitTime), Nanoseconds(pauses),
            Number(gen0 - gen1), Number(gen1 - gen2), Number(gen2));
    }

    private static object Call(Type type, string method, params object[] arguments) =>
        type?.GetMethod(method, BindingFlags.Public | BindingFlags.Static)?.Invoke(null, arguments);

    private static string Number(long value) => value.ToString(CultureInfo.InvariantCulture);

    private static string Nanoseconds(object span) => Number(((TimeSpan)span).Ticks * 100);

    private static string Escape(string field) =>
        field.Replace("\\", "\\\\").Replace("\t", "\\t").Replace("\n", "\\n").Replace("\r", "\\r");

    private static void Log(params string[] fields)
    {
        try
        {
            File.AppendAllText(s_log, s_id + "\t" + string.Join("\t", Array.ConvertAll(fields, Escape)) + "\n");
        }
        catch (Exception e) when (e is IOException || e is UnauthorizedAccessException)
        {
            // The program must run as it would without the hook. jitstress notices the missing seal.
            try { File.Delete(s_seal); }
            catch (Exception again) when (again is IOException || again is UnauthorizedAccessException) { }
        }
    }
}
