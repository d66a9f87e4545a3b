using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

/// <summary>Runs the C# compiler in this process. References and unchanged trees are kept.</summary>
sealed class Csc
{
    readonly CSharpParseOptions parsing;
    readonly CSharpCompilation bare;
    CSharpCompilation empty;
    List<string> libraries = [];
    Dictionary<Source, SyntaxTree> parsed = [];

    public Csc(string framework, string assembly)
    {
        int major = Version.Parse(Path.GetFileName(framework)["net".Length..]).Major;
        var symbols = Enumerable.Range(5, major - 4).Select(version => $"NET{version}_0_OR_GREATER");
        parsing = new CSharpParseOptions(LanguageVersion.Latest, DocumentationMode.None,
            preprocessorSymbols: [.. symbols, $"NET{major}_0", "NET", "NETCOREAPP", "RELEASE", "TRACE"]);
        var options = new CSharpCompilationOptions(OutputKind.ConsoleApplication,
            optimizationLevel: OptimizationLevel.Release, allowUnsafe: true, warningLevel: 0, concurrentBuild: false, deterministic: true);
        empty = bare = CSharpCompilation.Create(assembly, null, Directory.GetFiles(framework, "*.dll").Select(path => MetadataReference.CreateFromFile(path)), options);
    }

    /// <summary>Refers to some libraries, but to none that would stand in for what is cut from the sources.</summary>
    public void Use(string[] offered, List<Source> sources)
    {
        if (offered.SequenceEqual(libraries))
            return;
        var own = Open(sources).Assembly;
        libraries = [.. offered.Where(path => IsOtherLibrary(path, own))];
        empty = bare.AddReferences(libraries.Select(path => MetadataReference.CreateFromFile(path)));
    }

    public Built Compile(List<Source> sources, string folder)
    {
        var compilation = Open(sources);
        using var image = new MemoryStream();
        Check(compilation, compilation.Emit(image).Diagnostics);
        File.WriteAllBytes(Path.Combine(folder, compilation.AssemblyName + ".dll"), image.ToArray());
        image.Position = 0;
        using var file = new PEReader(image);
        var metadata = file.GetMetadataReader();
        var methods = metadata.MethodDefinitions.Select(metadata.GetMethodDefinition)
            .Select(method => TypeName(metadata, method.GetDeclaringType()) + ":" + metadata.GetString(method.Name));
        return new Built([.. metadata.TypeDefinitions.Select(type => TypeName(metadata, type))], [.. methods.Distinct()], libraries);
    }

    public Outline Outline(List<Source> sources)
    {
        var compilation = Open(sources);
        Check(compilation, compilation.GetDiagnostics());
        var units = Units(compilation);
        var outline = new Outline();
        var declarations = new Declarations(units, outline);
        foreach (var unit in units)
        {
            new Uses(unit, declarations, outline).Find();
            new StatementCuts(unit, outline).Propose();
            new ExpressionCuts(unit, outline).Propose();
        }
        return outline;
    }

    public Layout Layout(List<Source> sources)
    {
        var compilation = Open(sources);
        Check(compilation, compilation.GetParseDiagnostics());
        var layout = new Layout([], []);
        Units(compilation).ForEach(unit => new Breaks(unit, layout).Find());
        return layout;
    }

    public Library AsLibrary(List<Source> sources) => EntryPoint.MakeCallable(Open(sources));

    static List<Unit> Units(CSharpCompilation compilation) =>
        [.. compilation.SyntaxTrees.Select((tree, index) => new Unit(index, tree.GetCompilationUnitRoot(), compilation.GetSemanticModel(tree)))];

    CSharpCompilation Open(List<Source> sources)
    {
        parsed = sources.ToDictionary(source => source,
            source => parsed.GetValueOrDefault(source) ?? CSharpSyntaxTree.ParseText(source.Text, parsing, source.Path));
        return empty.AddSyntaxTrees(sources.Select(source => parsed[source]));
    }

    static bool IsOtherLibrary(string path, IAssemblySymbol own)
    {
        try
        {
            using var file = new PEReader(File.OpenRead(path));
            var metadata = file.GetMetadataReader();
            return !metadata.TypeDefinitions.Any(type => own.GetTypeByMetadataName(TypeName(metadata, type)) is not null);
        }
        catch (Exception native) when (native is BadImageFormatException or InvalidOperationException)
        {
            return false;
        }
    }

    static string TypeName(MetadataReader metadata, TypeDefinitionHandle handle)
    {
        var type = metadata.GetTypeDefinition(handle);
        string name = metadata.GetString(type.Name);
        if (type.IsNested)
            return TypeName(metadata, type.GetDeclaringType()) + "+" + name;
        string space = metadata.GetString(type.Namespace);
        return space == "" ? name : space + "." + name;
    }

    static void Check(CSharpCompilation compilation, IEnumerable<Diagnostic> diagnostics)
    {
        List<Problem> errors = [];
        foreach (var error in diagnostics.Where(diagnostic => diagnostic.Severity == DiagnosticSeverity.Error))
        {
            int at = error.Location.SourceSpan.Start;
            var span = error.Location.IsInSource ? new Span(compilation.SyntaxTrees.IndexOf(error.Location.SourceTree), at, at + 1) : null;
            errors.Add(new Problem(span, $"{error.Id}: {error.GetMessage()}"));
        }
        if (errors.Count > 0)
            throw new Rejected(errors);
    }
}

/// <summary>One parsed file.</summary>
record Unit(int Index, CompilationUnitSyntax Root, SemanticModel Model)
{
    public Span At(int start, int end) => new(Index, start, end);

    public Span Of(SyntaxNode node) => node is null ? null : At(node.SpanStart, node.Span.End);

    public Span Of(SyntaxToken token) => At(token.SpanStart, token.Span.End);

    public Span Of<T>(SyntaxList<T> nodes) where T : SyntaxNode => At(nodes.Span.Start, nodes.Span.End);

    public Span Contents(BlockSyntax block) => At(block.OpenBraceToken.Span.End, block.CloseBraceToken.SpanStart);

    /// <summary>Whether a statement is one of a list, so that it can go without a trace.</summary>
    public static bool IsListed(SyntaxNode node) =>
        node is StatementSyntax && node.Parent is BlockSyntax or SwitchSectionSyntax or GlobalStatementSyntax;
}
