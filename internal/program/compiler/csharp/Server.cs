using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;
using System.Text;
using System.Text.Json;

/// <summary>
/// Answers the requests that package compiler describes. The arguments are Roslyn's folder,
/// the framework's reference folder and the assembly's name.
/// </summary>
static class Server
{
    static void Main(string[] args)
    {
        AssemblyLoadContext.Default.Resolving += (context, name) =>
        {
            string path = Path.Combine(args[0], name.Name + ".dll");
            return File.Exists(path) ? context.LoadFromAssemblyPath(path) : null;
        };
        Serve(args);
    }

    // Kept apart from Main, which must be compiled before Roslyn can be found.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Serve(string[] args)
    {
        var csc = new Csc(args[1], args[2]);
        using var input = new StreamReader(Console.OpenStandardInput());
        using var output = Console.OpenStandardOutput();
        while (input.ReadLine() is string line)
        {
            string[] fields = line.Split('\t');
            var sources = fields[3..].Select(Decode).Chunk(2).Select(pair => new Source(pair[0], pair[1])).ToList();
            csc.Use(Decode(fields[2]).Split('\n', StringSplitOptions.RemoveEmptyEntries), sources);
            output.Write(JsonSerializer.SerializeToUtf8Bytes(Answer(csc, fields[0], Decode(fields[1]), sources)));
            output.WriteByte((byte)'\n');
            output.Flush();
        }
    }

    static object Answer(Csc csc, string verb, string folder, List<Source> sources)
    {
        try
        {
            return verb switch
            {
                "compile" => csc.Compile(sources, folder),
                "outline" => csc.Outline(sources),
                "layout" => csc.Layout(sources),
                "library" => csc.AsLibrary(sources),
                _ => throw new IOException("unknown request " + verb),
            };
        }
        catch (Rejected rejected)
        {
            return new Failure(rejected.Errors);
        }
        catch (Exception crash) when (crash is not IOException)
        {
            // Cuts make odd programs, and Roslyn has bugs of its own.
            return new Failure([new Problem(null, "Roslyn failed: " + crash)]);
        }
    }

    static string Decode(string field) => Encoding.UTF8.GetString(Convert.FromBase64String(field));
}
