package build

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/program/compiler"
	"github.com/jitstress/jitstress/internal/program/source"
	"github.com/jitstress/jitstress/internal/trial"
)

// implicitUsings stands for the file that the SDK writes for most projects.
var implicitUsings = source.File{Path: "ImplicitUsings.cs", Text: `global using System;
global using System.Collections.Generic;
global using System.IO;
global using System.Linq;
global using System.Net.Http;
global using System.Threading;
global using System.Threading.Tasks;
`}

type csharpBuilder struct {
	command trial.Command
	// at is the argument that names the application: its assembly, or its own host.
	at           int
	folder, name string
	csc          *compiler.Compiler
	// data are the files beside the application that are no managed code.
	data []string
}

func newCSharpBuilder(ctx context.Context, spec Spec, compilers int) (*csharpBuilder, error) {
	b := &csharpBuilder{command: spec.Command}
	host, err := engine.LookPath(spec.Command)
	if err != nil {
		return nil, err
	}
	application := host
	if name := strings.TrimSuffix(filepath.Base(host), ".exe"); name == "dotnet" || name == "corerun" {
		b.at = slices.IndexFunc(spec.Command.Args, func(arg string) bool { return strings.EqualFold(filepath.Ext(arg), ".dll") })
		if b.at < 0 || slices.Contains([]string{"run", "test", "vstest"}, spec.Command.Args[1]) {
			return nil, &UnknownLaunchError{"the repro's command does not start an assembly, as dotnet App.dll does"}
		}
		application = spec.Command.Resolve(spec.Command.Args[b.at])
	}
	b.folder, b.name = filepath.Split(application)
	b.name = strings.TrimSuffix(strings.TrimSuffix(b.name, ".dll"), ".exe")
	if _, err := os.Stat(filepath.Join(b.folder, b.name+".dll")); err != nil {
		return nil, &UnknownLaunchError{fmt.Sprintf("the repro's command starts %s, and there is no %s.dll beside it", application, b.name)}
	}
	sdk, err := compiler.FindSDK(compiler.MajorVersion(spec.RuntimeVersion), spec.Compiler, host)
	if err != nil {
		return nil, err
	}
	b.csc, err = sdk.Open(ctx, b.name, compilers)
	return b, err
}

func openCSharp(ctx context.Context, spec Spec, files []string, options Options) (*Project, error) {
	program, err := readBelowCommonFolder(files)
	if err != nil {
		return nil, err
	}
	b, err := newCSharpBuilder(ctx, spec, options.compilers())
	if err != nil {
		return nil, err
	}
	program, err = b.separate(ctx, program, options.Scratch)
	if err != nil {
		b.Close()
		return nil, err
	}
	return &Project{Program: program, Builder: b, scratch: options.Scratch, Language: &Language{
		Extension: ".cs", Compiler: b.csc,
		IsEntry: func(string) bool { return false }, // Roslyn knows the entry point
	}}, nil
}

// separate sorts the application's files into libraries, data, and what the
// sources replace. It returns the program in the form that compiles.
func (b *csharpBuilder) separate(ctx context.Context, program source.Program, scratch string) (source.Program, error) {
	files, err := listFiles(os.DirFS(b.folder), b.folder, func(path string) bool {
		info, err := os.Stat(filepath.Join(b.folder, path))
		// Without deps.json, the host takes whatever assemblies lie beside the application.
		stale := strings.HasSuffix(path, ".deps.json") || filepath.Ext(path) == ".pdb" || path == b.name+".dll"
		return err == nil && !info.IsDir() && !stale && filepath.Ext(path) != ".cs"
	})
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if filepath.Ext(file) == ".dll" {
			b.csc.Libraries = append(b.csc.Libraries, filepath.Join(b.folder, file))
		} else {
			b.data = append(b.data, file)
		}
	}
	built, err := b.csc.Compile(ctx, program, scratch)
	if _, rejected := errors.AsType[*compiler.RejectedError](err); rejected {
		program = append(slices.Clip(program), implicitUsings)
		built, err = b.csc.Compile(ctx, program, scratch)
	}
	b.csc.Libraries = built.Libraries
	return program, err
}

func (b *csharpBuilder) Build(ctx context.Context, program source.Program, dir string) (Product, error) {
	support := slices.DeleteFunc(slices.Clone(b.data), func(file string) bool {
		return b.csc.Libraries == nil && !strings.HasPrefix(file, b.name)
	})
	for _, library := range b.csc.Libraries {
		support = append(support, filepath.Base(library))
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return Product{}, err
	}
	for _, file := range support {
		if _, err := os.Stat(filepath.Join(dir, file)); err == nil {
			continue
		}
		if err := copyFile(os.DirFS(b.folder), file, dir); err != nil {
			return Product{}, err
		}
	}
	built, err := b.csc.Compile(ctx, program, dir)
	product := Product{Command: b.command, Methods: catalog.CoreCLRNames.ApplyAll(built.Methods), Arguments: b.command.Args[b.at+1:]}
	product.Command.Args = slices.Clone(b.command.Args)
	product.Command.Args[b.at] = filepath.Join(dir, filepath.Base(b.command.Args[b.at]))
	return product, err
}

func (b *csharpBuilder) Setup() Setup {
	return Setup{Extension: ".cs", Libraries: b.csc.Libraries, Support: b.data}
}

func (b *csharpBuilder) Close() { b.csc.Close() }
