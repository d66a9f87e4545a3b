using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

/// <summary>Finds where declarations are used and called, and the edits that take a file out of its namespaces.</summary>
sealed class Uses(Unit unit, Declarations declarations, Outline outline)
{
    public void Find()
    {
        foreach (var node in unit.Root.DescendantNodes())
        {
            switch (node)
            {
                case BaseNamespaceDeclarationSyntax space:
                    Unwrap(space);
                    break;
                case UsingDirectiveSyntax directive when IsOwnNamespace(SymbolOf(directive.NamespaceOrType)):
                    Flatten(unit.Of(directive));
                    break;
                case UsingDirectiveSyntax directive when directive.GlobalKeyword.IsKind(SyntaxKind.GlobalKeyword):
                    Flatten(unit.Of(directive.GlobalKeyword));
                    break;
                case SimpleNameSyntax name:
                    Name(name);
                    break;
                case InvocationExpressionSyntax call:
                    Call(call, (call.Expression as MemberAccessExpressionSyntax)?.Expression, call.ArgumentList);
                    break;
                case BaseObjectCreationExpressionSyntax creation:
                    Implicit(SymbolOf(creation), creation);
                    Call(creation, null, creation.ArgumentList);
                    break;
                case ConstructorInitializerSyntax or ElementAccessExpressionSyntax or QueryClauseSyntax or SelectOrGroupClauseSyntax:
                    Implicit(SymbolOf(node), node);
                    break;
                case InitializerExpressionSyntax added when added.IsKind(SyntaxKind.CollectionInitializerExpression):
                    foreach (var element in added.Expressions)
                        Implicit(unit.Model.GetCollectionInitializerSymbolInfo(element).Symbol, element);
                    break;
            }
        }
    }

    ISymbol SymbolOf(SyntaxNode node)
    {
        var info = unit.Model.GetSymbolInfo(node);
        return info.Symbol ?? info.CandidateSymbols.FirstOrDefault();
    }

    void Name(SimpleNameSyntax name)
    {
        if (name.IsVar || SymbolOf(name) is not { } symbol)
            return;
        var span = unit.Of(name.Identifier);
        SyntaxNode whole = name.Parent switch
        {
            MemberAccessExpressionSyntax access when access.Name == name => access,
            QualifiedNameSyntax qualified when qualified.Right == name => qualified,
            MemberBindingExpressionSyntax binding => binding,
            _ => name,
        };
        var value = whole.Parent is AssignmentExpressionSyntax assignment && assignment.Left == whole ? assignment.Right : null;
        bool write = value is not null || ExpressionCuts.IsStep(whole.Parent);
        var statement = write ? whole.Parent.Parent as ExpressionStatementSyntax : null;
        string qualifier = whole == name && whole.Parent?.Parent is not InitializerExpressionSyntax ? Qualifier(symbol) : null;
        foreach (int number in declarations.NumbersOf(symbol))
            outline.Uses.Add(new Use(number, span, qualifier, write, unit.Of(value), unit.Of(statement)));
        if (symbol is IMethodSymbol { MethodKind: MethodKind.Constructor })
        {
            symbol = symbol.ContainingType; // an attribute
            Implicit(symbol, name);
        }
        if (whole == name || symbol is IMethodSymbol { ReducedFrom: not null })
            Imported(symbol, span, unit.Model.GetAliasInfo(name)?.Name);
        else if (symbol is ITypeSymbol { ContainingType: null } && declarations.NumbersOf(symbol).Count > 0)
            Flatten(unit.Of(whole).UpTo(span));
    }

    /// <summary>What must stand before a member's name outside its type.</summary>
    static string Qualifier(ISymbol symbol)
    {
        if (symbol.ContainingSymbol is not INamedTypeSymbol owner || symbol is ITypeParameterSymbol)
            return null;
        return symbol.IsStatic || symbol is ITypeSymbol ? Qualifier(owner) + owner.Name + "." : "this.";
    }

    void Imported(ISymbol symbol, Span span, string alias)
    {
        var space = symbol is IMethodSymbol { ReducedFrom: not null } ? symbol.ContainingNamespace : symbol.ContainingSymbol;
        foreach (var (number, node, target) in declarations.Usings)
        {
            bool applies = node.SyntaxTree == unit.Root.SyntaxTree || node.GlobalKeyword.IsKind(SyntaxKind.GlobalKeyword);
            bool names = node.Alias is not null ? node.Alias.Name.Identifier.Text == alias : Same(target, space) || Same(target, symbol.ContainingSymbol);
            if (applies && names)
                outline.Uses.Add(new Use(number, span));
        }
    }

    // Each assembly has a symbol of its own for a namespace.
    static bool Same(ISymbol a, ISymbol b) => a?.Name == b?.Name && a?.ToDisplayString() == b?.ToDisplayString();

    /// <summary>Records a use that has no name of its own in the source.</summary>
    void Implicit(ISymbol symbol, SyntaxNode node)
    {
        var span = unit.Of(node.GetLastToken());
        foreach (int number in declarations.NumbersOf(symbol).Concat(declarations.NumbersOf(symbol?.ContainingType)))
            outline.Uses.Add(new Use(number, span));
        if (symbol is IMethodSymbol { ReducedFrom: not null })
            Imported(symbol, span, null);
    }

    void Call(ExpressionSyntax call, ExpressionSyntax receiver, ArgumentListSyntax arguments)
    {
        var statement = call.Ancestors().TakeWhile(node => node is not (AnonymousFunctionExpressionSyntax or ArrowExpressionClauseSyntax)).FirstOrDefault(Unit.IsListed);
        foreach (int number in declarations.NumbersOf(SymbolOf(call)))
            outline.Calls.Add(new Call(number, unit.Of(call), unit.Of(receiver), [.. arguments?.Arguments.Select(argument => unit.Of(argument)) ?? []], unit.Of(statement)));
    }

    static bool IsOwnNamespace(ISymbol symbol) => symbol is INamespaceSymbol && symbol.Locations.All(location => location.IsInSource);

    void Unwrap(BaseNamespaceDeclarationSyntax space)
    {
        if (space is NamespaceDeclarationSyntax braced)
        {
            Flatten(unit.At(braced.SpanStart, braced.OpenBraceToken.Span.End));
            Flatten(unit.Of(braced.CloseBraceToken));
        }
        else
        {
            Flatten(unit.At(space.SpanStart, ((FileScopedNamespaceDeclarationSyntax)space).SemicolonToken.Span.End));
        }
    }

    void Flatten(Span span) => outline.Flatten.Add(new Edit(span, ""));
}
