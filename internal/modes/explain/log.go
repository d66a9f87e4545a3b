package explain

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/ryujit"
	"github.com/jitstress/jitstress/internal/modes/ryujit/faillog"
	"github.com/jitstress/jitstress/internal/text/shell"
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
	// Candidates are the lists of modes that the log's JIT may have had, where
	// there are several. Modes has the nearest; OnInAll and OnInSome weigh them all.
	Candidates []string   `json:"candidates,omitempty"`
	OnInAll    []string   `json:"on_in_all,omitempty"`
	OnInSome   []Doubtful `json:"on_in_some,omitempty"`
	// Tool ran the JIT in place of the runtime, and Context is SuperPMI's number for the method.
	Tool     faillog.Tool `json:"tool,omitempty"`
	Context  string       `json:"context,omitempty"`
	Variants []Variant    `json:"variants,omitempty"`
	Advice   []string     `json:"advice,omitempty"`
	Assumed  []string     `json:"assumed,omitempty"`
	Missing  []string     `json:"missing,omitempty"`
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
		result.Settings = log.Last.Settings.Map()
		if len(result.Settings) == 0 {
			return result, errors.New("no method and no stress settings found: it has no JIT assert (Assertion failed '…' in 'Class:Method()') and nothing like DOTNET_JitStress=2; give the run's whole console log")
		}
	}
	lists := builtinLists{}
	for _, logged := range log.Failures {
		r, err := s.read(logged, lists, cmp.Or(dialect, logged.Shell, logged.Host.Machine))
		if err != nil {
			return result, err
		}
		result.Failures = append(result.Failures, r.failure())
	}
	return result, nil
}

// reading is a logged failure with all that is needed to explain it.
type reading struct {
	setup      Setup
	logged     faillog.Failure
	candidates []*catalog.Catalog // the oldest first
	overrides  ryujit.Settings
	dialect    shell.Dialect
	assumed    []string // about the scheme and the list
}

// read completes the setup from the log.
func (s Setup) read(f faillog.Failure, lists builtinLists, dialect shell.Dialect) (reading, error) {
	r := reading{setup: s, logged: f, overrides: s.Settings.InForce(), dialect: dialect}
	r.setup.Settings = r.overridden(f.Settings)
	if s.Scheme == "" {
		scheme, reason := schemeOf(f)
		r.setup.Scheme = scheme
		r.assumed = append(r.assumed, fmt.Sprintf("the scheme is %s, %s; --scheme changes it", scheme, reason))
	}
	if s.Catalog != nil {
		r.candidates = []*catalog.Catalog{s.Catalog}
		return r, nil
	}
	err := r.chooseLists(lists)
	return r, err
}

func (r reading) overridden(settings ryujit.Settings) ryujit.Settings {
	for _, setting := range r.overrides {
		settings = settings.Override(setting)
	}
	return settings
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

func (r reading) failure() Failure {
	s, logged := r.setup, r.logged
	f := Failure{Line: logged.Line, Count: logged.Count, Assertion: logged.Condition, Phase: logged.Phase, Tier: logged.Tier}
	method := f.checkHash(logged)
	for _, scenario := range logged.Scenarios {
		f.Scenarios = append(f.Scenarios, s.scenario(scenario, method))
	}
	if s.Scheme == catalog.XXHash {
		method.Name = s.Catalog.Names.Apply(method.Name)
	}
	f.Explanation = Explanation{Subject: s.subject(method), Modes: []Mode{}}
	f.Tool, f.Context = logged.Host.Tool, logged.Host.Context
	f.Assumed = slices.Concat(logged.Notes, f.Assumed)
	f.Missing = s.missing(logged)
	if len(f.Missing) == 0 {
		f.Explanation = s.explain(f.Subject, method)
		f.Assumed = slices.Concat(r.assumed, f.Assumed)
		r.weighCandidates(&f, method)
	}
	if s.Scheme != catalog.XXHash {
		r.reproduce(&f, method)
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
	switch {
	case logged.Method != "":
	case logged.Condition != "":
		missing = append(missing, "no method: the assert is quoted without it; the run's console log has the whole line, with the method and its hash")
	default:
		missing = append(missing, "no method: the log has no JIT assert")
	}
	switch {
	case s.Scheme == catalog.XXHash || s.Settings.Value(ryujit.Stress) != "":
	case logged.Scenario.Random:
		missing = append(missing, "no level: "+logged.Scenario.Name+" picks one from the clock; find DOTNET_JitStress at the top of the console log, and give it with --env")
	case !s.Settings.HasStress() && logged.Scenario.Name == "":
		missing = append(missing, "no stress settings: the log sets none and names no scenario; a stress leg lists its own at the top of each work item's console log, so give that log, or --env DOTNET_JitStress=…")
	}
	return missing
}
