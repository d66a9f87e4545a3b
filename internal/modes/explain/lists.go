package explain

import (
	"fmt"
	"slices"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/ryujit"
	"github.com/jitstress/jitstress/internal/modes/ryujit/faillog"
)

// listOfVersion names the built-in list of each version of .NET.
var listOfVersion = map[int]string{
	faillog.LastEnumXor: catalog.RyuJIT2023, 8: catalog.RyuJIT8, 9: catalog.RyuJIT9, 10: catalog.RyuJIT10, faillog.Newest: catalog.RyuJIT,
}

// builtinLists keeps the lists that a log's failures have needed, by version.
type builtinLists map[int]*catalog.Catalog

func (lists builtinLists) of(version int) (list *catalog.Catalog, err error) {
	if lists[version] == nil {
		lists[version], err = catalog.Load(listOfVersion[version])
	}
	return lists[version], err
}

// Doubtful is a mode that was on if the JIT had one of some lists.
type Doubtful struct {
	Name     string   `json:"name"`
	Catalogs []string `json:"catalogs"`
}

// chooseLists takes the lists that fit both the scheme and the log's age.
func (r *reading) chooseLists(lists builtinLists) error {
	age := r.logged.Age
	reason := "going by " + age.Sign
	switch {
	case r.setup.Scheme == catalog.EnumXor:
		age.From, age.To, age.Nearest = faillog.LastEnumXor, faillog.LastEnumXor, faillog.LastEnumXor
		reason = "in the order of January 2023; under enum-xor, one mode more or less changes the answer for all after it"
	case age.Nearest == 0 || age.Old:
		age.From, age.To, age.Nearest = faillog.LastEnumXor+1, faillog.Newest, faillog.Newest
		reason = "or an earlier one, as the log gives no version, branch or date that fits"
	case age.From < age.To:
		reason = fmt.Sprintf("or near it, as %s puts the main branch between %s and %s", age.Sign, listOfVersion[age.From], listOfVersion[age.To])
	}
	for version := age.From; version <= age.To; version++ {
		list, err := lists.of(version)
		if err != nil {
			return err
		}
		r.candidates = append(r.candidates, list)
	}
	r.setup.Catalog = lists[age.Nearest]
	r.assumed = append(r.assumed, fmt.Sprintf("the modes are the built-in list %s, %s; --modes path/to/src/coreclr/jit reads the real ones", r.setup.Catalog.Source, reason))
	return nil
}

// anyModes is every mode of any candidate, as the nearest list that has it gives it.
func (r reading) anyModes() []catalog.Mode {
	modes := slices.Clone(r.setup.Catalog.Modes)
	for _, list := range r.candidates {
		for _, mode := range list.Modes {
			if !slices.ContainsFunc(modes, func(m catalog.Mode) bool { return m.Name == mode.Name }) {
				modes = append(modes, mode)
			}
		}
	}
	return modes
}

// modesOn names the modes of a list that a method gets.
func (r reading) modesOn(list *catalog.Catalog, settings ryujit.Settings, method ryujit.Method) []string {
	var names []string
	table := ryujit.NewTable(list.Modes, r.setup.Scheme, settings, 0)
	for i, mode := range list.Modes {
		if table.Decide(method, i).Enabled {
			names = append(names, mode.Name)
		}
	}
	return names
}

// weighCandidates separates the modes that were on whichever list the JIT had.
func (r reading) weighCandidates(f *Failure, method ryujit.Method) {
	if len(r.candidates) < 2 || r.setup.Scheme == catalog.XXHash {
		return
	}
	onIn := map[string][]string{}
	for _, list := range r.candidates {
		f.Candidates = append(f.Candidates, list.Source)
		for _, name := range r.modesOn(list, r.setup.settingsOfRound(), method) {
			onIn[name] = append(onIn[name], list.Source)
		}
	}
	for _, mode := range r.anyModes() {
		if lists := onIn[mode.Name]; len(lists) == len(r.candidates) {
			f.OnInAll = append(f.OnInAll, mode.Name)
		} else if len(lists) > 0 {
			f.OnInSome = append(f.OnInSome, Doubtful{mode.Name, lists})
		}
	}
}
