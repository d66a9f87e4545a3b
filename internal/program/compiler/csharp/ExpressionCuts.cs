using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

/// <summary>Proposes to replace an expression by a constant or by one of its parts.</summary>
sealed class ExpressionCuts(Unit unit, Outline outline) : Cuts(unit, outline)
{
    public static bool IsStep(SyntaxNode node) => node.Kind() is SyntaxKind.PreIncrementExpression or SyntaxKind.PreDecrementExpression
        or SyntaxKind.PostIncrementExpression or SyntaxKind.PostDecrementExpression;

    protected override void Visit(SyntaxNode node)
    {
        switch (node)
        {
            case InitializerExpressionSyntax initializer:
                List(initializer.Expressions);
                break;
            case CollectionExpressionSyntax collection:
                List(collection.Elements);
                break;
            case SwitchExpressionSyntax choice:
                List(choice.Arms);
                break;
            case InterpolatedStringContentSyntax:
                Replace("expression", node);
                break;
            case ArgumentListSyntax call when Unit.Model.GetSymbolInfo(call.Parent).Symbol is IMethodSymbol { Parameters: [.., { IsParams: true }] }:
                List(call.Arguments);
                break;
            case LiteralExpressionSyntax literal when IsValue(literal):
                Simplify(literal);
                return;
        }
        if (node is ExpressionSyntax expression && IsValue(expression) && Unit.Model.GetTypeInfo(expression).Type is { } type)
            Propose(expression, type);
    }

    void Propose(ExpressionSyntax expression, ITypeSymbol type)
    {
        bool loops = expression.Parent is ForStatementSyntax or WhileStatementSyntax or DoStatementSyntax;
        bool free = TakesAnyExpression(expression.Parent);
        bool replaceable = !loops && expression is not ParenthesizedExpressionSyntax;
        foreach (string constant in Constants(type))
            if (replaceable && (free || constant is not ("null" or "default")))
                Replace("expression", expression, constant);
        bool printed = expression is BinaryExpressionSyntax or InterpolatedStringExpressionSyntax && expression.Parent is ArgumentSyntax;
        foreach (var part in Parts(expression).Where(IsValue))
        {
            if (!printed && !Unit.Model.ClassifyConversion(part, type).IsImplicit)
                continue;
            bool bare = free || IsPrimary(part) || expression is BinaryExpressionSyntax;
            Keep("expression", expression, Unit.Of(part), bare ? "" : "(", bare ? "" : ")");
        }
    }

    /// <summary>Whether another value could stand here: not so for a type, a member's name or an assigned variable.</summary>
    bool IsValue(ExpressionSyntax expression)
    {
        bool placed = expression.Parent switch
        {
            MemberAccessExpressionSyntax access => access.Name != expression,
            AssignmentExpressionSyntax assignment => assignment.Left != expression,
            ArgumentSyntax argument => argument.RefKindKeyword.IsKind(SyntaxKind.None),
            ExpressionStatementSyntax or SwitchLabelSyntax or PatternSyntax or MemberBindingExpressionSyntax or NameColonSyntax => false,
            var parent => !IsStep(parent),
        };
        return placed && expression is not (InitializerExpressionSyntax or OmittedArraySizeExpressionSyntax)
            && (expression is not (TypeSyntax or MemberAccessExpressionSyntax)
                || Unit.Model.GetSymbolInfo(expression).Symbol is ILocalSymbol or IParameterSymbol or IFieldSymbol or IPropertySymbol);
    }

    void Simplify(LiteralExpressionSyntax literal)
    {
        if (literal.Token.Value is string { Length: > 0 })
            Replace("constant", literal, "\"\"");
        if (literal.Token.Value is int value and >= 10)
        {
            Replace("constant", literal, "1");
            Replace("constant", literal, $"{value / 10}");
        }
    }

    static IEnumerable<ExpressionSyntax> Parts(ExpressionSyntax expression) => expression switch
    {
        ConditionalExpressionSyntax choice => [choice.WhenTrue, choice.WhenFalse],
        InvocationExpressionSyntax { Expression: MemberAccessExpressionSyntax access } call => [.. Arguments(call.ArgumentList), access.Expression],
        InvocationExpressionSyntax call => Arguments(call.ArgumentList),
        BaseObjectCreationExpressionSyntax creation => Arguments(creation.ArgumentList),
        SwitchExpressionSyntax choice => choice.Arms.Select(arm => arm.Expression),
        InterpolatedStringExpressionSyntax text => text.Contents.OfType<InterpolationSyntax>().Select(hole => hole.Expression),
        BinaryExpressionSyntax or ParenthesizedExpressionSyntax or CastExpressionSyntax or CheckedExpressionSyntax
            or PrefixUnaryExpressionSyntax or PostfixUnaryExpressionSyntax or AssignmentExpressionSyntax => expression.ChildNodes().OfType<ExpressionSyntax>(),
        _ => [],
    };

    static IEnumerable<ExpressionSyntax> Arguments(ArgumentListSyntax list) => list?.Arguments.Select(argument => argument.Expression) ?? [];

    static bool IsPrimary(ExpressionSyntax expression) => expression is NameSyntax or LiteralExpressionSyntax or MemberAccessExpressionSyntax
        or InvocationExpressionSyntax or ElementAccessExpressionSyntax or ParenthesizedExpressionSyntax or ObjectCreationExpressionSyntax or ThisExpressionSyntax;

    /// <summary>Whether an expression in this node needs no parentheses, and is not dereferenced.</summary>
    static bool TakesAnyExpression(SyntaxNode parent) => parent is ArgumentSyntax or EqualsValueClauseSyntax or StatementSyntax
        or AssignmentExpressionSyntax or ArrowExpressionClauseSyntax or InitializerExpressionSyntax or LambdaExpressionSyntax or ParenthesizedExpressionSyntax;
}
