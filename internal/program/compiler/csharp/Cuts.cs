using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;

/// <summary>What the classes that propose cuts share.</summary>
abstract class Cuts(Unit unit, Outline outline)
{
    protected Unit Unit => unit;
    protected Outline Outline => outline;

    public void Propose()
    {
        foreach (var node in unit.Root.DescendantNodes(node => node is not (UsingDirectiveSyntax or AttributeListSyntax)))
            Visit(node);
    }

    protected abstract void Visit(SyntaxNode node);

    protected void Add(string kind, SyntaxNode at, params Edit[] edits) =>
        outline.Cuts.Add(new Cut(kind, at.Ancestors().Count(node => node is StatementSyntax or SwitchSectionSyntax), edits));

    protected void Replace(string kind, SyntaxNode node, string text = "")
    {
        if (node is not null)
            Add(kind, node, new Edit(unit.Of(node), text));
    }

    /// <summary>Leaves only a part of a node, between two texts.</summary>
    protected void Keep(string kind, SyntaxNode whole, Span part, string before = "", string after = "") =>
        Add(kind, whole, new Edit(unit.Of(whole).UpTo(part), before), new Edit(unit.Of(whole).After(part), after));

    protected void List(IEnumerable<SyntaxNode> elements)
    {
        if (elements.Any())
            outline.Lists.Add([.. elements.Select(element => unit.Of(element))]);
    }

    /// <summary>The plainest values of a type.</summary>
    protected static string[] Constants(ITypeSymbol type) => type.SpecialType switch
    {
        SpecialType.System_Void => [],
        SpecialType.System_Boolean => ["false", "true"],
        >= SpecialType.System_SByte and <= SpecialType.System_Int32 => ["0", "1"],
        SpecialType.System_UInt32 => ["0u", "1u"],
        SpecialType.System_Int64 => ["0L", "1L"],
        SpecialType.System_UInt64 => ["0UL", "1UL"],
        SpecialType.System_Single => ["0f"],
        SpecialType.System_Double => ["0.0"],
        SpecialType.System_String => ["\"\""],
        _ => [type.IsReferenceType ? "null" : "default"],
    };
}
