package explain

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/catalog"
	"github.com/jitstress/jitstress/internal/ryujit"
	"github.com/jitstress/jitstress/internal/ryujit/faillog"
	"github.com/jitstress/jitstress/internal/shell"
)

// Log is the failures of a RyuJIT log, explained.
type Log struct {
	Failures []Failure `json:"failures"`
	// Omitted counts the failures past the limit on distinct ones.
	Omitted int `json:"omitted,omitempty"`
	// Settings are those of a log that shows no failure.
	Settings map[string]string `json:"settings,omitempty"`
}

// Failure is one failure and the stress that its method had. It has no modes
// if something is missing.
type Failure struct {
	Explanation
	Line      int    `json:"line"`
	Count     int    `json:"count"`
	Assertion string `json:"assertion,omitempty"`
	Phase     string `json:"phase,omitempty"`
	Tier      string `json:"tier,omitempty"`
	// ComputedHash is the hash of the name; Hash is the logged one, if there is one.
	ComputedHash string     `json:"computed_hash,omitempty"`
	HashMatches  *bool      `json:"hash_matches,omitempty"`
	Scenarios    []Scenario `json:"scenarios,omitempty"`
	Assumed      []string   `json:"assumed,omitempty"`
	Missing      []string   `json:"missing,omitempty"`
}

// Scenario is a CI scenario that the log names.
type Scenario struct {
	Name     string            `json:"name"`
	Settings map[string]string `json:"settings"`
	// ModesOn is what the failing method gets in it, where it has a level.
	ModesOn []string `json:"modes_on,omitempty"`
}

// Log explains each failure. Where the setup has no catalog or no scheme, they
// follow from the age of the log's JIT. Its settings override the log's. With
// no dialect, environments are written for the log's own shell.
func (s Setup) Log(log faillog.Log, dialect shell.Dialect) (Log, error) {
	result := Log{Failures: []Failure{}, Omitted: log.Omitted}
	if len(log.Failures) == 0 {
		if result.Settings = log.Last.Settings.Map(); len(result.Settings) == 0 {
			return result, errors.New("no method and no stress settings found: it has no JIT assert (Assertion failed '…' in 'Class:Method()') and nothing like DOTNET_JitStress=2; give the run's whole console log")
		}
	}
	lists := map[catalog.Scheme]*catalog.Catalog{}
	for _, logged := range log.Failures {
		setup, assumed, err := s.forFailure(logged, lists)
		if err != nil {
			return result, err
		}
		failure := setup.failure(logged)
		if len(failure.Missing) > 0 {
			assumed = nil // no scheme or list was used
		}
		failure.Assumed = slices.Concat(assumed, logged.Notes, failure.Assumed)
		failure.Reproduce = Exports(failure.Explanation, cmp.Or(dialect, logged.Shell))
		result.Failures = append(result.Failures, failure)
	}
	return result, nil
}

// forFailure completes the setup, and says what that assumed.
func (s Setup) forFailure(f faillog.Failure, lists map[catalog.Scheme]*catalog.Catalog) (_ Setup, assumed []string, err error) {
	overrides := s.Settings
	s.Settings = f.Settings
	for _, setting := range overrides.InForce() {
		s.Settings = s.Settings.Override(setting)
	}
	if s.Scheme == "" {
		var reason string
		s.Scheme, reason = schemeOf(f)
		assumed = append(assumed, fmt.Sprintf("the scheme is %s, %s; --scheme changes it", s.Scheme, reason))
	}
	if s.Catalog != nil {
		return s, assumed, nil
	}
	if lists[s.Scheme] == nil {
		source := catalog.RyuJIT
		if s.Scheme == catalog.EnumXor {
			source = catalog.RyuJIT2023
		}
		if lists[s.Scheme], err = catalog.Load(source); err != nil {
			return s, nil, err
		}
	}
	s.Catalog = lists[s.Scheme]
	assumed = append(assumed, "the modes are the built-in list "+s.Catalog.Source+", as a log does not give its JIT's; --modes path/to/src/coreclr/jit reads the real ones")
	if s.Scheme == catalog.EnumXor {
		assumed = append(assumed, "that JIT's modes are in the order of January 2023; under enum-xor, one mode more or less changes the answer for all after it")
	}
	return s, assumed, nil
}

func schemeOf(f faillog.Failure) (scheme catalog.Scheme, reason string) {
	switch {
	case f.Age.Old:
		return catalog.EnumXor, "as until .NET 7, going by " + f.Age.Sign
	case f.Age.Sign != "":
		return catalog.NameXor, "as since .NET 8, going by " + f.Age.Sign
	case f.Complete && f.Hash == "":
		return catalog.EnumXor, "as until .NET 7, since asserts have printed a hash from 2022 on"
	}
	return catalog.NameXor, "as since .NET 8"
}

func (s Setup) failure(logged faillog.Failure) Failure {
	f := Failure{Line: logged.Line, Count: logged.Count, Assertion: logged.Condition, Phase: logged.Phase, Tier: logged.Tier}
	method := f.checkHash(logged)
	for _, scenario := range logged.Scenarios {
		f.Scenarios = append(f.Scenarios, s.scenario(scenario, method))
	}
	if s.Scheme == catalog.XXHash {
		method.Name = s.Catalog.Names.Apply(method.Name)
	}
	f.Explanation = Explanation{Subject: s.subject(method), Modes: []Mode{}}
	if f.Missing = s.missing(logged); len(f.Missing) == 0 {
		f.Explanation = s.explain(f.Subject, method)
	}
	f.Settings, f.Hash = s.settingsOfRound().Map(), cmp.Or(logged.Hash, f.ComputedHash)
	return f
}

func (s Setup) scenario(named faillog.Scenario, method ryujit.Method) Scenario {
	scenario := Scenario{Name: named.Name, Settings: named.Settings.Map()}
	if named.Random {
		scenario.Settings[ryujit.Stress] = "random"
	}
	if named.Settings.Level(0) != 0 && method.Name != "" && s.Scheme != catalog.XXHash {
		table := ryujit.NewTable(s.Catalog.Modes, s.Scheme, named.Settings, 0)
		for i, mode := range s.Catalog.Modes {
			if table.Enabled(method.Hash, i) {
				scenario.ModesOn = append(scenario.ModesOn, mode.Name)
			}
		}
	}
	return scenario
}

// checkHash prefers the logged hash, which is the one that the JIT decided by.
func (f *Failure) checkHash(logged faillog.Failure) ryujit.Method {
	method := ryujit.Named(logged.Method)
	if logged.Method == "" {
		return method
	}
	f.ComputedHash = fmt.Sprintf("%08x", method.Hash)
	if logged.Hash == "" {
		f.Assumed = []string{"the method's hash is that of its name, as it has been since late 2019; the log prints none to check it against"}
		return method
	}
	f.HashMatches = new(logged.Hash == f.ComputedHash)
	fromLog, _ := ryujit.ParseMethod(logged.Hash) // eight digits
	return ryujit.Method{Name: logged.Method, Hash: fromLog.Hash}
}

func (s Setup) missing(logged faillog.Failure) []string {
	var missing []string
	if logged.Method == "" {
		missing = append(missing, "no method: the log has no JIT assert, so the modes cannot be known; bisect DOTNET_JitStressRange (0-7fffffff first), then explain the hash")
	}
	switch {
	case s.Scheme == catalog.XXHash || s.Settings.Value(ryujit.Stress) != "":
	case logged.Scenario.Random:
		missing = append(missing, "no level: "+logged.Scenario.Name+" picks one from the clock; find DOTNET_JitStress at the top of the console log, and give it with --env")
	case !s.Settings.HasStress() && logged.Scenario.Name == "":
		missing = append(missing, "no stress settings: the log sets none and names no scenario; if the run had any, give them with --env DOTNET_JitStress=…")
	}
	return missing
}

// Exports writes an explanation's environment for a shell, one variable a line.
func Exports(e Explanation, dialect shell.Dialect) string {
	prefix := "DOTNET_"
	if e.Scheme == catalog.EnumXor {
		prefix = "COMPlus_" // which every JIT of that age reads
	}
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(e.Environment)) {
		lines = append(lines, dialect.Export(prefix+name, e.Environment[name]))
	}
	return strings.Join(lines, "\n")
}
