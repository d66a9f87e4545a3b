// The answers, as package source defines them.
using System;
using System.Collections.Generic;

record Source(string Path, string Text);

record Span(int File, int Start, int End)
{
    public Span UpTo(Span inner) => new(File, Start, inner.Start);
    public Span After(Span inner) => new(File, inner.End, End);
}

record Problem(Span Span, string Message);

record Failure(List<Problem> Errors);

sealed class Rejected(List<Problem> errors) : Exception
{
    public List<Problem> Errors => errors;
}

record Built(List<string> Classes, List<string> Methods, List<string> Libraries);

record Edit(Span Span, string Text);

record Cut(string Kind, int Depth, Edit[] Edits);

record Declaration(string Kind, string Name, Span Span, bool Root = false, bool Bound = false, List<int> Overrides = null,
    string Type = null, Span Value = null, Span Body = null, List<int> Parameters = null);

record Use(int Of, Span Span, string Qualifier = null, bool Write = false, Span Value = null, Span Statement = null);

record Call(int Of, Span Span, Span Receiver, List<Span> Arguments, Span Statement);

sealed class Outline
{
    public List<Declaration> Declarations { get; } = [];
    public List<Use> Uses { get; } = [];
    public List<Call> Calls { get; } = [];
    public List<Cut> Cuts { get; } = [];
    public List<Span> Blocks { get; } = [];
    public List<List<Span>> Lists { get; } = [];
    public List<Edit> Flatten { get; } = [];
}

record Break(Span Span, int Depth);

record Layout(List<Span> Tokens, List<Break> Breaks);

record Library(List<string> Texts, string Entry, bool TakesArguments, bool ReturnsCode, bool Awaited);
