// The program that the adapter's tests drive. Its first argument says what to do.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Loader;

static class Subject
{
    static object s_kept;

    static int Main(string[] args)
    {
        switch (args[0])
        {
            case "twins": Console.WriteLine(Twins.A(new int[9], 3) + Twins.B(new int[9], 3)); break;
            case "hot": Hot(args[1]); break;
            case "names": Names(); break;
            case "counters": Counters(); break;
            case "collect": for (int i = 0; i < 3000; i++) GC.Collect(0); break;
            case "library": Library(); break;
            case "child": return Child(args[1], args[2..]);
            case "kill": GC.Collect(); Process.GetCurrentProcess().Kill(); break;
            case "overflow": return Overflow(0);
            case "violation": Marshal.WriteByte(new IntPtr(1L << 46), 0); break;
            case "load-fails": LoadFails(signal: 0); break;
            case "load-crashes": LoadFails(signal: 6); break;
            case "load-breaks": LoadFails(signal: 5); break; // SIGTRAP, as when the JIT's own check fails
        }
        return 0;
    }

    static int Overflow(int depth) => Overflow(depth + 1) + 1;

    // Runs one twin in a long loop, and the other until the JIT's summary shows it at Tier 1.
    static void Hot(string summary)
    {
        Twins.B(new int[500_000], 3);
        while (!System.IO.File.ReadLines(summary).Any(line => line.Contains("Twins:A") && line.Contains("[Tier1")))
            for (int i = 0; i < 100; i++)
                Twins.A(new int[9], 3);
    }

    static int Child(string host, string[] args)
    {
        using var child = Process.Start(host, args.Prepend(typeof(Subject).Assembly.Location));
        child.WaitForExit();
        return child.ExitCode;
    }

    // Prints the runtime's own counters. The second report compiles nothing new.
    static void Counters()
    {
        var survivors = new List<byte[]>();
        for (int i = 0; i < 400_000; i++)
        {
            s_kept = new byte[i % 2000 == 0 ? 200_000 : 200];
            if (i % 4 == 0) survivors.Add((byte[])s_kept);
        }
        GC.Collect(0);
        GC.Collect(1);
        GC.Collect(2, GCCollectionMode.Forced, blocking: false);
        GC.Collect(2);
        for (int report = 0; report < 2; report++)
        {
            Console.WriteLine($"own_methods {JitInfo.GetCompiledMethodCount()} own_jit {JitInfo.GetCompilationTime().TotalSeconds:F6} " +
                $"own_gen0 {GC.CollectionCount(0)} own_gen1 {GC.CollectionCount(1)} own_gen2 {GC.CollectionCount(2)} " +
                $"own_allocated {GC.GetTotalAllocatedBytes(precise: true)} " +
                $"own_pause {GC.GetTotalPauseDuration().TotalSeconds:F6} own_background {GC.GetGCMemoryInfo(GCKind.Background).Index}");
        }
    }

    // Has the JIT compile some hundreds of the library's methods, in one order.
    static void Library()
    {
        const BindingFlags all = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance | BindingFlags.DeclaredOnly;
        foreach (Type type in new[] { typeof(Uri), typeof(DateTime), typeof(TimeSpan), typeof(Version), typeof(System.Text.StringBuilder), typeof(System.IO.Path) })
            foreach (MethodInfo method in type.GetMethods(all))
                if (!method.ContainsGenericParameters && method.GetMethodBody() != null)
                    RuntimeHelpers.PrepareMethod(method.MethodHandle);
    }

    static void Names()
    {
        new Größe.Outer<string>.Inner().计算<int>(1);
        new Größe.Outer<int>().Compare(default, default);

        // Names that F# allows and C# does not.
        string[] names = { "adds [two] numbers (and more)", "a < b 😀 \\" };
        TypeBuilder builder = AssemblyBuilder.DefineDynamicAssembly(new AssemblyName("Emitted"), AssemblyBuilderAccess.Run)
            .DefineDynamicModule("Emitted").DefineType("Emitted", TypeAttributes.Public);
        foreach (string name in names)
            builder.DefineMethod(name, MethodAttributes.Public | MethodAttributes.Static).GetILGenerator().Emit(OpCodes.Ret);
        Type type = builder.CreateType();
        foreach (string name in names)
            type.GetMethod(name).Invoke(null, null);
    }

    // Compiling NeedsMail loads an assembly, so the runtime calls Load, which is
    // compiled and run inside that compilation, and ends it with an exception or a crash.
    class Loader : AssemblyLoadContext
    {
        public int Signal;

        protected override Assembly Load(AssemblyName name) => name.Name == "System.Net.Mail" ? Refuse() : null;

        [MethodImpl(MethodImplOptions.NoInlining)]
        Assembly Refuse()
        {
            if (Signal == 6) Abort();
            if (Signal == 5) Raise(Signal);
            throw new System.IO.FileNotFoundException();
        }

        [DllImport("libc", EntryPoint = "abort")] static extern void Abort();
        [DllImport("libc", EntryPoint = "raise")] static extern int Raise(int signal);
    }

    static void LoadFails(int signal)
    {
        Assembly copy = new Loader { Signal = signal }.LoadFromAssemblyPath(typeof(Subject).Assembly.Location);
        try { copy.GetType("Subject").GetMethod("NeedsMail").Invoke(null, null); }
        catch (TargetInvocationException) { Console.WriteLine(Twins.A(new int[9], 3)); }
    }

    public static object NeedsMail() => new System.Net.Mail.MailAddress("a@example.org");
}

static class Twins
{
    static int Step(int value, int factor) => value * factor + 1;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int A(int[] values, int factor)
    {
        int sum = 0;
        foreach (int value in values) sum += Step(value, factor);
        return sum;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int B(int[] values, int factor)
    {
        int sum = 0;
        foreach (int value in values) sum += Step(value, factor);
        return sum;
    }
}

namespace Größe
{
    class Outer<T> : IComparer<(int, T[])>
    {
        public int Compare((int, T[]) a, (int, T[]) b) => ((IComparer<(int, T[])>)this).Compare(a, b);

        int IComparer<(int, T[])>.Compare((int, T[]) a, (int, T[]) b) => 0;

        public class Inner
        {
            public int 计算<U>(U value) => new Func<int>(() => value.GetHashCode())();
        }
    }
}
