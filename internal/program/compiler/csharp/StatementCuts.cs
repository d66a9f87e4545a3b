using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

/// <summary>Proposes cuts of bodies, statements, branches and modifiers.</summary>
sealed class StatementCuts(Unit unit, Outline outline) : Cuts(unit, outline)
{
    protected override void Visit(SyntaxNode node)
    {
        if (Unit.IsListed(node) && !IsResult(node) && node is not LocalFunctionStatementSyntax && !EndsCase(node))
            Replace("statement", node);
        if (node is MemberDeclarationSyntax member)
            Modifiers(member);
        switch (node)
        {
            case AttributeListSyntax or BaseListSyntax { Types.Count: 1 } or TypeParameterConstraintClauseSyntax or ConstructorInitializerSyntax:
                Replace("clause", node);
                break;
            case BaseListSyntax bases:
                List(bases.Types);
                break;
            case EnumDeclarationSyntax choices:
                List(choices.Members);
                break;
            case VariableDeclarationSyntax { Variables.Count: > 1 } several:
                List(several.Variables);
                break;
            case EqualsValueClauseSyntax when node.FirstAncestorOrSelf<MemberDeclarationSyntax>() is FieldDeclarationSyntax:
                Replace("clause", node);
                break;
            case BlockSyntax block:
                Block(block);
                break;
            case SwitchSectionSyntax section:
                Section(section);
                break;
            case IfStatementSyntax choice:
                Unwrap(choice, choice.Statement);
                Unwrap(choice, choice.Else?.Statement);
                Replace("branch", choice.Else);
                break;
            case ForStatementSyntax loop:
                Unwrap(loop, loop.Statement);
                if (loop.Declaration is not null && Unit.IsListed(loop))
                    Keep("branch", loop, Inner(loop.Statement), loop.Declaration + ";");
                break;
            case TryStatementSyntax attempt:
                Unwrap(attempt, attempt.Block);
                break;
            case CatchClauseSyntax or FinallyClauseSyntax when node.Parent.ChildNodes().Count() > 2:
                Replace("branch", node);
                break;
            case CommonForEachStatementSyntax or WhileStatementSyntax or DoStatementSyntax or LockStatementSyntax or UsingStatementSyntax
                or CheckedStatementSyntax or UnsafeStatementSyntax or FixedStatementSyntax or LabeledStatementSyntax:
                Unwrap(node, node.ChildNodes().OfType<StatementSyntax>().First());
                break;
            case InvocationExpressionSyntax call:
                // Reduces a simple statement to a call in it, whose result is then unused.
                var statement = call.FirstAncestorOrSelf<StatementSyntax>();
                if (statement is ExpressionStatementSyntax or LocalDeclarationStatementSyntax or IfStatementSyntax && Unit.IsListed(statement))
                    Keep("branch", statement, Unit.Of(call), after: ";");
                break;
        }
    }

    static bool IsResult(SyntaxNode node) => node is ReturnStatementSyntax { Expression: not null, Parent: BlockSyntax { Parent: not (StatementSyntax or ElseClauseSyntax or SwitchSectionSyntax) or LocalFunctionStatementSyntax } };

    static bool EndsCase(SyntaxNode node) => node.Parent is SwitchSectionSyntax section && section.Statements[^1] == node;

    void Modifiers(MemberDeclarationSyntax member)
    {
        foreach (var word in member.Modifiers)
            if (word.Text is "public" or "internal" or "private" or "sealed" or "readonly" or "volatile" or "partial" or "virtual" or "unsafe")
                Add("modifier", member, new Edit(Unit.Of(word), ""));
    }

    void Block(BlockSyntax block)
    {
        Outline.Blocks.Add(Unit.Contents(block));
        if (Unit.IsListed(block))
            Keep("branch", block, Unit.Contents(block));
        bool optional = block.Parent is IfStatementSyntax or ElseClauseSyntax or ForStatementSyntax or CommonForEachStatementSyntax or WhileStatementSyntax;
        if (optional && block.Statements is [not LocalDeclarationStatementSyntax])
            Keep("braces", block, Unit.Contents(block));
        if (block.Parent is not (BaseMethodDeclarationSyntax or AccessorDeclarationSyntax or LocalFunctionStatementSyntax)
            || Unit.Model.GetDeclaredSymbol(block.Parent) is not IMethodSymbol method)
            return;
        Add("body", block, new Edit(Unit.Contents(block), method.ReturnsVoid ? "" : $" return {Constants(method.ReturnType)[0]}; "));
        if (block.Parent is not MethodDeclarationSyntax declaration || block.Statements is not [.., ReturnStatementSyntax { Expression: { } result } last])
            return;
        Add("branch", block, new Edit(Unit.Of(declaration.ReturnType), "void"), new Edit(Unit.Of(last), ""));
        if (block.Statements.Count == 1)
            Keep("braces", block, Unit.Of(result), " => ", ";");
    }

    void Section(SwitchSectionSyntax section)
    {
        Replace("statement", section);
        Outline.Blocks.Add(Unit.Of(section.Statements));
        var kept = section.Statements.Where(statement => statement is not BreakStatementSyntax).ToList();
        if (kept.Count > 0)
            Keep("branch", section.Parent, Unit.At(kept[0].SpanStart, kept[^1].Span.End), "{", "}");
    }

    void Unwrap(SyntaxNode whole, StatementSyntax part)
    {
        if (part is not null)
            Keep("branch", whole, Unit.IsListed(whole) ? Inner(part) : Unit.Of(part));
    }

    Span Inner(StatementSyntax statement) => statement is BlockSyntax block ? Unit.Contents(block) : Unit.Of(statement);
}
