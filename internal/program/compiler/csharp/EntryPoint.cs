using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

/// <summary>Turns a program into a library for a test to call, since a test runner brings its own Main.</summary>
static class EntryPoint
{
    const string Name = "RunProgram";

    public static Library MakeCallable(CSharpCompilation compilation)
    {
        var entry = compilation.GetEntryPoint(default);
        var node = entry.DeclaringSyntaxReferences[0].GetSyntax();
        bool awaited = entry.ReturnType.Name == "Task";
        bool returnsCode = entry.ReturnType is { SpecialType: SpecialType.System_Int32 } or INamedTypeSymbol { IsGenericType: true };
        var changed = node is MethodDeclarationSyntax main ? Rename(main) : Wrap((CompilationUnitSyntax)node, entry, awaited);
        var roots = compilation.SyntaxTrees.Select(tree => tree == node.SyntaxTree ? changed : tree.GetRoot());
        string owner = node is MethodDeclarationSyntax ? entry.ContainingType.ToDisplayString() : "TopLevel";
        List<string> texts = [.. roots.Select(root => root.NormalizeWhitespace(eol: "\n").ToFullString() + "\n")];
        return new Library(texts, $"{owner}.{Name}", !entry.Parameters.IsEmpty, returnsCode, awaited);
    }

    static SyntaxNode Rename(MethodDeclarationSyntax main)
    {
        var others = main.Modifiers.Where(word => !SyntaxFacts.IsAccessibilityModifier(word.Kind()));
        var callable = main.WithIdentifier(SyntaxFactory.Identifier(Name))
            .WithModifiers(SyntaxFactory.TokenList(others.Prepend(SyntaxFactory.Token(SyntaxKind.InternalKeyword))));
        return main.SyntaxTree.GetRoot().ReplaceNode(main, callable);
    }

    static SyntaxNode Wrap(CompilationUnitSyntax root, IMethodSymbol entry, bool awaited)
    {
        string statements = string.Join("\n", root.Members.OfType<GlobalStatementSyntax>());
        var holder = SyntaxFactory.ParseMemberDeclaration(
            $"static class TopLevel {{ internal static {(awaited ? "async" : "")} {entry.ReturnType} {Name}(string[] args) {{ {statements} }} }}");
        return root.WithMembers(SyntaxFactory.List(root.Members.Where(member => member is not GlobalStatementSyntax).Append(holder)));
    }
}
