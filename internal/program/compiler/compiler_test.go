package compiler

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/program/source"
	"github.com/jitstress/jitstress/internal/testenv"
)

var javaProgram = source.Program{
	{Path: "app/Main.java", Text: `package app;
import static lib.Tools.twice;
import java.util.*;
import lib.Tools;
import lib.Tools.Point;
/** é😀 */
public class Main {
    enum Colour { RED("r") { int n() { return 1; } }, BLUE("b"); Colour(String s) {} int n() { return 0; } }
    static int a = 1, b = 2;
    public static void main(String[] args) throws Exception {
        var points = new ArrayList<Point>(List.of(new Point(1, 2), new Point(3, 4))); // 😀
        Runnable r = () -> Tools.log("  two  spaces");
        r.run();
        int sum = switch (Colour.RED) { case RED -> twice(a); default -> { yield b; } };
        outer: for (Point p : points) { if (p.x() > 2) continue outer; else sum += lib.Tools.twice(p.y()); }
        try { sum += Colour.BLUE.n(); } catch (RuntimeException e) { sum = 0; } finally { sum++; }
        System.out.println(sum + new Tools.Square().sides() + Tools.Cube.faces);
    }
}`},
	{Path: "lib/Tools.java", Text: `package lib;
public final class Tools {
    public record Point(int x, int y) { public Point { assert x > 0; } }
    public static int twice(int n) { return 2 * n; }
    public static void log(String text) { System.out.println(text); }
    static int neverCalled() { return 7; }
    // Nothing names the value, the interface's methods or Cube's constructor, but each is needed.
    @interface Note { int value(); }
    interface Shape { int sides(); int corners(); }
    @Note(1) public static class Square implements Shape { @Override public int sides() { return 4; } public int corners() { return 4; } }
    public static class Solid { final int size; Solid(int size) { this.size = size; } }
    public static class Cube extends Solid { public static int faces = 6; Cube(int size) { super(size); } }
}`},
}

var csharpProgram = source.Program{
	{Path: "Program.cs", Text: `using System;
using Lib.Inner;
using static Lib.Inner.Tools;
// é😀
var points = new System.Collections.Generic.List<Point> { new(1, 2), new Point(3, 4) };
int sum = Twice(1) + Local() + new Square().Sides() + Cube.Faces;
foreach (var (x, y) in points) { if (x > 2) continue; else sum += Lib.Inner.Tools.Twice(y).Half(); }
switch (sum) { case 1: sum++; break; default: sum--; break; }
Console.WriteLine($"  two  spaces {sum,4}");
static int Local() => 3;`},
	{Path: "Tools.cs", Text: `namespace Lib.Inner {
    public record Point(int X, int Y);
    public static class Tools {
        public static int Twice(int n) { return 2 * n; }
        public static int Half(this int n) => n / 2;
        static int neverCalled() { return 7; }
    }
    public abstract class Shape { public abstract int Sides(); }
    public class Square : Shape { public override int Sides() => 4; }
    public class Solid { public Solid(int size) {} public Solid(string name) {} }
    public class Cube : Solid { public static int Faces = 6; Cube(int size) : base(size) {} }
}`},
}

func TestJava(t *testing.T) {
	for _, runtime := range []string{"jdk17", "jdk25"} {
		t.Run(runtime, func(t *testing.T) {
			jdk, err := FindJDK(testenv.Pinned(t, runtime, "bin/java"))
			if err != nil {
				t.Fatal(err)
			}
			c, err := jdk.Open(t.Context(), nil, 1)
			if err != nil {
				t.Fatal(err)
			}
			defer c.Close()
			exercise(t, c, javaProgram, ".java", "lib.Tools::twice(I)I")
		})
	}
}

func TestCSharpBesideARuntimeWithNoSDK(t *testing.T) {
	testenv.Dotnet(t, "dotnet10")
	sdk, err := FindSDK(10, testenv.Dotnet(t, "dotnet10.0.0"))
	if err != nil {
		t.Fatal(err)
	}
	c, err := sdk.Open(t.Context(), "App", 1)
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	exercise(t, c, csharpProgram, ".cs", "Lib.Inner.Tools:Twice")
}

// exercise checks that the changes which must keep a program whole do.
func exercise(t *testing.T, c *Compiler, program source.Program, extension, method string) {
	compiles := func(what string, changed source.Program) Built {
		t.Helper()
		built, err := c.Compile(t.Context(), changed, t.TempDir())
		if err != nil {
			t.Fatalf("%s: %v\n%v", what, err, changed)
		}
		return built
	}
	if built := compiles("as given", program); !slices.Contains(built.Methods, method) {
		t.Errorf("%s is not among %q", method, built.Methods)
	}
	outline, err := c.Outline(t.Context(), program)
	if err != nil {
		t.Fatal(err)
	}
	plan := source.NewPlan(program, outline, source.Anchors{IsEntry: func(name string) bool { return name == "app.Main::main" }})

	draft, _ := plan.Draft(true).With(plan.Cuts(source.Unused))
	swept := draft.Edited().Program
	compiles("without unused code", swept)
	if strings.Contains(swept[1].Text, "neverCalled") {
		t.Errorf("an unused method is left:\n%s", swept[1].Text)
	}
	inlined := plan.Cuts(source.InlineMethod)
	if len(inlined) < 2 {
		t.Errorf("only %d helpers can be inlined", len(inlined))
	}
	for _, cut := range inlined {
		compiles("with a helper inlined", program.Apply(cut.Edits).Program)
	}

	merged, err := c.Format(t.Context(), plan.Merged(extension))
	if err != nil {
		t.Fatal(err)
	}
	compiles("merged and formatted", merged)
	if text := merged[0].Text; len(merged) != 1 || strings.Contains(text, "😀") || !strings.Contains(text, `"  two  spaces`) || !strings.Contains(text, "\n        return 2 * n;\n    }\n") {
		t.Errorf("the layout is wrong:\n%s", text)
	}

	broken := source.Program{program[0], {Path: program[1].Path, Text: strings.Replace(program[1].Text, "2 * n", "2 * missing", 1)}}
	_, err = c.Compile(t.Context(), broken, t.TempDir())
	if rejected, ok := errors.AsType[*RejectedError](err); !ok || !strings.HasPrefix(rejected.Said, program[1].Path+":4: ") {
		t.Errorf("a wrong name gives %v", err)
	}
}
