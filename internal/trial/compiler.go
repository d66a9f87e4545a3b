package trial

import "regexp"

var compilerPlace = regexp.MustCompile(`^(compiling |in C[12]\b)`)

// InCompiler reports a crash of a compiler, which no program can be blamed for.
func (f Failure) InCompiler() bool { return f.InRuntime() && compilerPlace.MatchString(f.Where) }
