using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

/// <summary>Numbers what the sources declare, and describes it.</summary>
sealed class Declarations
{
    record Site(Unit Unit, SyntaxNode Node, List<ISymbol> Symbols);

    // The compiler calls members with these names for foreach, await, using and initialisers.
    static readonly HashSet<string> CalledByPattern =
        ["GetEnumerator", "MoveNext", "Current", "GetAwaiter", "IsCompleted", "GetResult", "Dispose", "Deconstruct", "GetPinnableReference"];

    readonly List<Site> sites = [];
    readonly Dictionary<ISymbol, List<int>> numbers = new(SymbolEqualityComparer.Default);

    /// <summary>Each using directive, with what it names.</summary>
    public List<(int Number, UsingDirectiveSyntax Node, ISymbol Target)> Usings { get; } = [];

    public Declarations(List<Unit> units, Outline outline)
    {
        foreach (var unit in units)
            foreach (var node in unit.Root.DescendantNodes())
                Collect(unit, node);
        var entry = units[0].Model.Compilation.GetEntryPoint(default);
        outline.Declarations.AddRange(sites.Select(site => Describe(site, entry)));
    }

    /// <summary>A partial type has several numbers, and what is declared elsewhere has none.</summary>
    public List<int> NumbersOf(ISymbol symbol)
    {
        symbol = (symbol as IMethodSymbol)?.ReducedFrom ?? symbol;
        return symbol is null ? [] : numbers.GetValueOrDefault(symbol.OriginalDefinition, []);
    }

    void Collect(Unit unit, SyntaxNode node)
    {
        IEnumerable<SyntaxNode> declaring = node switch
        {
            BaseFieldDeclarationSyntax field => field.Declaration.Variables,
            LocalDeclarationStatementSyntax local => local.Declaration.Variables,
            UsingDirectiveSyntax or BaseNamespaceDeclarationSyntax or GlobalStatementSyntax => [],
            EnumMemberDeclarationSyntax => null,
            MemberDeclarationSyntax or LocalFunctionStatementSyntax or ParameterSyntax => [node],
            _ => null,
        };
        if (declaring is null)
            return;
        if (node is UsingDirectiveSyntax directive)
            Usings.Add((sites.Count, directive, unit.Model.GetSymbolInfo(directive.NamespaceOrType).Symbol));
        var symbols = declaring.Select(each => unit.Model.GetDeclaredSymbol(each)).Where(symbol => symbol is not null).ToList();
        foreach (var symbol in symbols)
            numbers[symbol] = [.. numbers.GetValueOrDefault(symbol, []), sites.Count];
        sites.Add(new Site(unit, node, symbols));
    }

    Declaration Describe(Site site, IMethodSymbol entry)
    {
        var span = site.Unit.Of(site.Node);
        return site.Node switch
        {
            UsingDirectiveSyntax => new Declaration("import", "", span),
            GlobalStatementSyntax => new Declaration("script", "", span, Root: true),
            BaseNamespaceDeclarationSyntax => new Declaration("type", "", span),
            BaseTypeDeclarationSyntax or DelegateDeclarationSyntax => new Declaration("type", NameOf(site.Symbols[0]), span),
            BaseFieldDeclarationSyntax field => DescribeVariable(site, "field", field.Declaration),
            LocalDeclarationStatementSyntax local => DescribeVariable(site, "local", local.Declaration),
            ParameterSyntax parameter => new Declaration("parameter", parameter.Identifier.Text, span, Type: parameter.Type?.ToString()),
            _ when site.Symbols.Count == 0 => new Declaration("method", "", span, Bound: true),
            _ => DescribeMember(site, site.Symbols[0]) with { Root = SymbolEqualityComparer.Default.Equals(site.Symbols[0], entry) },
        };
    }

    static Declaration DescribeVariable(Site site, string kind, VariableDeclarationSyntax declaration)
    {
        var value = declaration.Variables is [var only] ? only.Initializer?.Value : null;
        return new Declaration(kind, declaration.Variables[0].Identifier.Text, site.Unit.Of(site.Node),
            Type: declaration.Type.ToString(), Value: site.Unit.Of(value));
    }

    Declaration DescribeMember(Site site, ISymbol member)
    {
        var overridden = Overridden(member).Select(NumbersOf).ToList();
        bool ordinary = member is IMethodSymbol { MethodKind: MethodKind.Ordinary or MethodKind.LocalFunction or MethodKind.ExplicitInterfaceImplementation };
        bool bound = overridden.Any(found => found.Count == 0) || CalledByPattern.Contains(member.Name) || member switch
        {
            IMethodSymbol { MethodKind: MethodKind.Constructor } constructor => constructor.Parameters.IsEmpty || IsKeptConstructor(constructor),
            IMethodSymbol => !ordinary,
            _ => false,
        };
        var (body, value) = ordinary ? Parts(site) : (null, null);
        var parameters = (member as IMethodSymbol)?.Parameters.SelectMany(NumbersOf).ToList();
        string name = NameOf(member.ContainingType) + ":" + (member is IPropertySymbol ? "get_" : "") + member.MetadataName;
        return new Declaration("method", name, site.Unit.Of(site.Node), Bound: bound, Overrides: [.. overridden.SelectMany(found => found)],
            Type: member.ContainingType?.Name, Value: value, Body: body, Parameters: parameters);
    }

    // One constructor outlives its callers in a class for which the default one would not compile.
    static bool IsKeptConstructor(IMethodSymbol constructor)
    {
        var type = constructor.ContainingType;
        bool passesArguments = type.TypeKind == TypeKind.Class && type.BaseType?.InstanceConstructors.All(other => !other.Parameters.IsEmpty) == true;
        return passesArguments && SymbolEqualityComparer.Default.Equals(constructor, type.InstanceConstructors.MinBy(other => other.Parameters.Length));
    }

    static IEnumerable<ISymbol> Overridden(ISymbol member)
    {
        if (((member as IMethodSymbol)?.OverriddenMethod ?? (ISymbol)(member as IPropertySymbol)?.OverriddenProperty) is ISymbol inherited)
            yield return inherited;
        foreach (var required in member.ContainingType?.AllInterfaces.SelectMany(type => type.GetMembers()) ?? [])
            if (SymbolEqualityComparer.Default.Equals(member.ContainingType.FindImplementationForInterfaceMember(required), member))
                yield return required;
    }

    /// <summary>A method's statements and its result, if it returns only at its end.</summary>
    static (Span Body, Span Value) Parts(Site site)
    {
        var unit = site.Unit;
        if (site.Node.ChildNodes().OfType<ArrowExpressionClauseSyntax>().FirstOrDefault() is { } arrow)
            return (unit.At(arrow.SpanStart, arrow.SpanStart), unit.Of(arrow.Expression));
        if (site.Node.ChildNodes().OfType<BlockSyntax>().FirstOrDefault() is not { } block)
            return (null, null);
        var returns = block.DescendantNodes(node => node is not (AnonymousFunctionExpressionSyntax or LocalFunctionStatementSyntax))
            .OfType<ReturnStatementSyntax>().ToList();
        return returns switch
        {
            [] => (unit.Contents(block), null),
            [var last] when last == block.Statements[^1] => (unit.Contents(block).UpTo(unit.Of(last)), unit.Of(last.Expression)),
            _ => (null, null),
        };
    }

    static string NameOf(ISymbol type) =>
        type is null ? "" : type.ContainingType is null ? type.MetadataName : NameOf(type.ContainingType) + "+" + type.MetadataName;
}
