package coreclr

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// libraries match the methods of the runtime, the SDK and the common test tools.
var libraries = []string{
	"System.*", "Internal.*", "FxResources.*", "ILCompiler.*", "MS.Internal.*", "<PrivateImplementationDetails>*",
	"Microsoft.Win32.*", "Microsoft.CSharp.*", "Microsoft.VisualBasic.*", "Microsoft.FSharp.*", "Microsoft.Extensions.*", "Microsoft.AspNetCore.*",
	"Microsoft.Build.*", "Microsoft.DotNet.*", "Microsoft.NET.*", "Microsoft.TemplateEngine.*", "Microsoft.ApplicationInsights.*", "NuGet.*",
	"Microsoft.VisualStudio.*", "Microsoft.TestPlatform.*", "Microsoft.Testing.*", "Xunit.*", "NUnit.*", "TUnit.*", "Coverlet.*", "BenchmarkDotNet.*",
	// The framework's Interop has no namespace, and a program may have one of its own.
	"Interop+Sys*", "Interop+Globalization*", "Interop+ErrorInfo:*", "Interop+Crypto:*", "Interop+Ssl:*", "Interop+OpenSsl*", "Interop+procfs*",
	"Interop+cgroups*", "Interop+Kernel32*", "Interop+Advapi32*", "Interop+BCrypt*", "Interop+NtDll*", "Interop+Ole32*", "Interop+Winsock*",
	"Interop:CheckIo*", "Interop:*ForIoErrno*", "Interop:Get*RandomBytes*", "Interop:CallStringMethod*",
}

// sdkCompilers are a library under the SDK, and the program where a command runs them itself.
var sdkCompilers = []string{"Microsoft.CodeAnalysis.*", "Microsoft.Cci.*", "Roslyn.*", "FSharp.Compiler.*", "Newtonsoft.Json.*"}

const debugBuild = "the program may be a Debug build, which the JIT never optimises and which dotnet app.cs, dotnet run, dotnet build and " +
	"dotnet test make by default; add -c Release, as in: dotnet run -c Release app.cs"

// libraryPatterns adds the SDK's compilers wherever the SDK may be running.
func (d *dotnet) libraryPatterns() []string {
	if d.place.assembly != "" {
		return libraries
	}
	return slices.Concat(libraries, sdkCompilers)
}

// programFiles lists the program's assembly with those beside it, or the source
// and project files that the command names.
func (d *dotnet) programFiles() []string {
	var files []string
	for _, arg := range d.command.Args[1:] {
		if d.place.assembly == "" && hasExtension(arg, ".dll", ".cs", ".csproj", ".fsproj", ".vbproj") {
			files = append(files, d.command.Resolve(arg))
		}
	}
	if d.place.assembly != "" {
		files = append(files, d.place.assembly, configOf(d.place.assembly))
		folder := filepath.Dir(d.place.assembly)
		entries, _ := os.ReadDir(folder) // the host complains of a missing program
		for _, entry := range entries {
			if hasExtension(entry.Name(), ".dll") {
				files = append(files, filepath.Join(folder, entry.Name()))
			}
		}
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool { return !exists(file) })
}

func hasExtension(file string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(file)))
}
