using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

/// <summary>Lists a file's tokens, and says where lines begin and how deep.</summary>
sealed class Breaks(Unit unit, Layout layout)
{
    public void Find()
    {
        // Spaces count inside an interpolated string, so it is one token here.
        foreach (var part in unit.Root.DescendantNodesAndTokens(node => node is not InterpolatedStringExpressionSyntax))
            if (part.Span.Length > 0 && (part.IsToken || part.IsKind(SyntaxKind.InterpolatedStringExpression)))
                layout.Tokens.Add(unit.At(part.SpanStart, part.Span.End));
        Visit(unit.Root, 0);
    }

    void Visit(SyntaxNode parent, int depth)
    {
        bool flat = parent is CompilationUnitSyntax or FileScopedNamespaceDeclarationSyntax;
        bool broken = false;
        foreach (var child in parent.ChildNodes())
        {
            bool ownLine = StartsLine(child);
            int inner = ownLine && !flat && child is not ElseClauseSyntax ? depth + 1 : depth;
            if (ownLine)
                BreakAt(child.SpanStart, inner);
            broken |= ownLine;
            Visit(child, inner);
        }
        if (broken)
            foreach (var brace in parent.ChildTokens().Where(token => token.IsKind(SyntaxKind.CloseBraceToken)))
                BreakAt(brace.SpanStart, depth);
    }

    static bool StartsLine(SyntaxNode node) => node switch
    {
        UsingDirectiveSyntax or MemberDeclarationSyntax or SwitchSectionSyntax or SwitchExpressionArmSyntax => true,
        AccessorDeclarationSyntax accessor => accessor.Body is not null,
        ElseClauseSyntax { Parent: IfStatementSyntax choice } => choice.Statement is not BlockSyntax,
        StatementSyntax { Parent: BlockSyntax } => true,
        StatementSyntax { Parent: SwitchSectionSyntax section } => section.Statements.Count > 1,
        BlockSyntax or StatementSyntax { Parent: GlobalStatementSyntax or ElseClauseSyntax or LabeledStatementSyntax } => false,
        // A simple statement stays on the line of its loop or condition.
        StatementSyntax => node.ChildNodes().Any(child => child is StatementSyntax or SwitchSectionSyntax),
        _ => false,
    };

    void BreakAt(int offset, int depth) => layout.Breaks.Add(new Break(unit.At(offset, offset), depth));
}
