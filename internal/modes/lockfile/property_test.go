package lockfile

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/coverage"
	"github.com/jitstress/jitstress/internal/modes/schedule"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

// The tests here edit a model at random, write it out as users' files, and hold
// Check against every decision of the model, made without this package.

var fewMethods = methods[:40]

func checkFiles(t *testing.T, dir, source string, update bool, files map[string]string) Diff {
	t.Helper()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	outcome, err := Check(Request{
		Path: filepath.Join(dir, "stress.lock"), Update: update, Modes: source, Given: Given{Corpus: true},
		Load: func(source string) (*catalog.Catalog, coverage.Draw, CorpusSource, error) {
			c, err := catalog.Load(source)
			draw := ours
			if err == nil && c.Scheme != "" {
				draw = coverage.Draw{Scheme: c.Scheme, Level: 1}
			}
			return c, draw, CorpusSource{Name: "-", Read: func() ([]string, error) { return fewMethods, nil }}, err
		},
	})
	if err != nil {
		t.Fatal(err, files)
	}
	return outcome.Diff
}

// differs compares what each old mode decides and does, by the mode's id.
func differs(old, now map[int]string) bool {
	for id, was := range old {
		if is, kept := now[id]; !kept || is != was {
			return true
		}
	}
	return false
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// requireBoth keeps a test from passing because its edits all fail, or all pass.
func requireBoth(t *testing.T, verdicts map[bool]int) {
	if min(verdicts[true], verdicts[false]) < (verdicts[true]+verdicts[false])/5 {
		t.Errorf("%d edits failed and %d passed", verdicts[true], verdicts[false])
	}
}

type modelMode struct {
	id                            int
	name, key, group, effect, say string
	weight                        float64
	process, slow                 bool
	masks                         int // an id, or 0
}

type modelCatalog struct {
	modes         []modelMode
	rounds, turns int // no schedule at 0 rounds
	inWay         int // the id of the mode that makes up the second way of tiering
}

func randomMode(random *rand.Rand, id int) modelMode {
	return modelMode{
		id: id, name: fmt.Sprint(pick(random, "A", "M", "Z"), id), group: pick(random, "", "", "gc"), effect: pick(random, "+x", "x={seed}"),
		weight: pick(random, 0, 10, 25, 50, 50, 100.0), process: random.IntN(2) == 0, masks: random.IntN(12),
	}
}

func (c modelCatalog) text() string {
	names := map[int]string{}
	for _, m := range c.modes {
		names[m.id] = m.name
	}
	var text strings.Builder
	if c.rounds > 0 {
		fmt.Fprintf(&text, "rounds = %d\n[[tiering]]\nname = 'a'\nrank = 1\nseeds = 1\nturns = 2\n[[tiering]]\nname = 'b'\nturns = %d\n", c.rounds, c.turns)
		if slices.ContainsFunc(c.modes, func(m modelMode) bool { return m.id == c.inWay && m.weight > 0 }) {
			fmt.Fprintf(&text, "modes = [%q]\n", names[c.inWay])
		}
	}
	for _, m := range c.modes {
		fmt.Fprintf(&text, "[[mode]]\nname = %q\nkey = %q\nweight = %v\ngroup = %q\ndescription = %q\nslow = %v\n%s = [%q]\n",
			m.name, m.key, m.weight, m.group, m.say, m.slow, map[bool]string{true: "args", false: "compile_commands"}[m.process], m.effect)
		if masked := names[m.masks]; masked != "" && m.masks != m.id {
			fmt.Fprintf(&text, "masks = [%q]\n", masked)
		}
	}
	return text.String()
}

func (c modelCatalog) edited(random *rand.Rand, newID int) modelCatalog {
	c.modes = slices.Clone(c.modes)
	at := random.IntN(len(c.modes))
	m := &c.modes[at]
	pick(random,
		func() {
			random.Shuffle(len(c.modes), func(i, j int) { c.modes[i], c.modes[j] = c.modes[j], c.modes[i] })
		},
		func() { c.modes = append(c.modes, randomMode(random, newID)) },
		func() { c.modes = append(c.modes, randomMode(random, newID)) },
		func() { c.modes = slices.Delete(c.modes, at, at+1) },
		func() {
			if m.key == "" {
				m.name, m.key = fmt.Sprint(pick(random, "B", "Y"), newID), m.name
			}
		},
		func() {
			if m.key == "" {
				m.key = fmt.Sprint("key", newID)
			}
		},
		func() { m.say += "reworded" },
		func() { m.weight = pick(random, 0, 10, 25, 49.99, 50, 100) },
		func() { m.effect = pick(random, "+x", "-x") },
		func() { m.masks = random.IntN(7) },
		func() { m.group = pick(random, "", "gc") },
		func() { m.process = !m.process },
		func() { m.slow = !m.slow },
		func() { c.rounds = pick(random, 0, 12, 13) },
		func() { c.turns = 1 + random.IntN(3) },
		func() { c.inWay = random.IntN(7) },
	)()
	return c
}

// sweepLength leaves out the rounds that only an added mode needs.
func (c modelCatalog) sweepLength() (rounds int) {
	for _, m := range c.modes {
		if m.id < firstAddedID {
			rounds = max(rounds, int(selection.CycleLength(int(m.weight*100))))
		}
	}
	if c.rounds > 0 {
		return c.rounds
	}
	return rounds
}

// decisions asks what a run would apply, in each round and for each method.
func (c modelCatalog) decisions(t *testing.T, rounds int) map[int]string {
	loaded, err := catalog.Edition{"c": c.text()}.Load("c")
	if err != nil {
		t.Fatal(err)
	}
	byID := map[int]string{}
	for _, m := range c.modes {
		byID[m.id] = fmt.Sprint(m.process, m.effect)
	}
	stress := trial.Stress{Modes: loaded.Modes, Seed: 1, Drawn: true, Schedule: schedule.New(loaded, 1)}
	for round := range rounds {
		if c.rounds > 0 && round >= c.rounds {
			break
		}
		stress.Round = uint64(round)
		process, _ := stress.Process()
		decider, _ := selection.NewDecider(stress.Plan())
		for i, m := range c.modes {
			if m.process {
				if slices.Contains(process.Applied, selection.Pair{Mode: m.name}) {
					byID[m.id] += fmt.Sprint(" ", round)
				}
				continue
			}
			for n, method := range fewMethods {
				on := decider.Enabled(method, i)
				for j, other := range c.modes {
					on = on && (j == i || other.masks != m.id || !decider.Enabled(map[bool]string{false: method}[other.process], j))
				}
				if on {
					byID[m.id] += fmt.Sprint(" ", round, ":", n)
				}
			}
		}
	}
	return byID
}

const firstAddedID = 100

func TestACatalogFailsExactlyWhenADecisionOrEffectDiffers(t *testing.T) {
	verdicts := map[bool]int{}
	for seed := range uint64(40) {
		random, dir := rand.New(rand.NewPCG(seed, 1)), t.TempDir()
		old := modelCatalog{rounds: pick(random, 0, 12), turns: 1, inWay: random.IntN(7)}
		for id := range 6 {
			old.modes = append(old.modes, randomMode(random, id+1))
		}
		checkFiles(t, dir, filepath.Join(dir, "m.toml"), true, map[string]string{"m.toml": old.text()})
		for range 20 {
			now := old
			for edit := range 1 + random.IntN(2) {
				now = now.edited(random, firstAddedID+edit)
			}
			rounds := max(old.sweepLength(), now.sweepLength())
			want := differs(old.decisions(t, rounds), now.decisions(t, rounds))
			verdicts[want]++
			if diff := checkFiles(t, dir, "", false, map[string]string{"m.toml": now.text()}); diff.Fails() != want {
				t.Fatalf("seed %d: got %q, want failure %v, from\n%s\nto\n%s", seed, outline(diff), want, old.text(), now.text())
			}
		}
	}
	requireBoth(t, verdicts)
}

type modelSite struct {
	mode, weight   int
	function, file string
	form           int // an index of siteForms
}

// siteForms are the ways to write a call. The compiler sees the first liveForms.
var siteForms = []string{
	"    if (compStressCompile(STRESS_M%d, %d)) act();",
	"    if (comp->compStressCompile(Compiler::STRESS_M%d, /* percent */\n        %d)) act();",
	"#ifdef DEBUG\n    act(compStressCompile(STRESS_M%d, %du));\n#endif",
	"#if 0\n#else\n    act(compStressCompile(STRESS_M%d, %d));\n#endif",
	"    // act(compStressCompile(STRESS_M%d, %d));",
	"    /* act(compStressCompile(STRESS_M%d, %d)); */",
	"#if 0\n#ifdef DEBUG\n#endif\n    act(compStressCompile(STRESS_M%d, %d));\n#endif",
}

const liveForms = 4

type modelJIT struct {
	enum   []int // ids, with 0 for COUNT_VARN
	sites  []modelSite
	byName bool
}

func (j modelJIT) files() map[string]string {
	salt := map[bool]string{true: "compStressAreaHash(area)", false: "area"}[j.byName]
	files := map[string]string{
		"compiler.h": "#define STRESS_MODES STRESS_MODE(NONE)", "a.cpp": "", "b.cpp": "",
		"compiler.cpp": "bool Compiler::compStressCompileHelper(compStressArea area, unsigned weight)\n{\n" +
			"    return (info.compMethodHash() ^ " + salt + " ^ level) % 100 < weight;\n}\n",
	}
	for _, id := range j.enum {
		files["compiler.h"] += strings.Replace(fmt.Sprintf(" STRESS_MODE(M%d)", id), "M0", "COUNT_VARN", 1)
	}
	for _, s := range j.sites {
		files[s.file] += fmt.Sprintf("void Compiler::%s()\n{\n"+siteForms[s.form]+"\n}\n", s.function, s.mode, s.weight)
	}
	return files
}

func (j modelJIT) edited(random *rand.Rand) modelJIT {
	j.enum, j.sites = slices.Clone(j.enum), slices.Clone(j.sites)
	at, a, b := random.IntN(len(j.sites)), random.IntN(len(j.enum)), random.IntN(len(j.enum))
	s, other := &j.sites[at], &j.sites[random.IntN(len(j.sites))]
	pick(random,
		func() { j.enum[a], j.enum[b] = j.enum[b], j.enum[a] },
		func() {
			j.enum = slices.Insert(j.enum, random.IntN(len(j.enum)+1), firstAddedID)
			j.sites = append(j.sites, modelSite{firstAddedID, 50, "added", "a.cpp", 0})
		},
		func() { j.enum = slices.DeleteFunc(j.enum, func(id int) bool { return id == s.mode }) },
		func() { j.sites = slices.Delete(j.sites, at, at+1) },
		func() {
			j.sites = append(j.sites, modelSite{s.mode, pick(random, 0, s.weight, 7), "added", "b.cpp", 0})
		},
		func() { s.weight = pick(random, 0, 5, 6, 30, 100) },
		func() { s.weight, other.weight = other.weight, s.weight },
		func() { s.form = random.IntN(len(siteForms)) },
		func() { s.form = random.IntN(len(siteForms)) },
		func() { s.file = pick(random, "a.cpp", "b.cpp") },
		func() { s.function += "Renamed" },
		func() { *s, *other = *other, *s },
		func() { j.byName = !j.byName },
	)()
	return j
}

func stringHash(text string) uint32 {
	h := uint32(5381)
	for _, c := range []byte(text) {
		h = h*33 ^ uint32(c)
	}
	return h
}

// decisions runs RyuJIT's rule at each live site, for each level and method.
func (j modelJIT) decisions() map[int]string {
	byID := map[int]string{}
	for place, id := range j.enum {
		salt := uint32(place + 1)
		if j.byName {
			salt = stringHash(fmt.Sprint("STRESS_M", id))
		}
		bySite := map[string][]byte{}
		for _, s := range j.sites {
			if s.mode != id || s.form >= liveForms || s.weight == 0 {
				continue
			}
			name := strings.TrimSuffix(s.function, "Renamed")
			for _, method := range fewMethods {
				hash := stringHash(method)
				for level := uint32(1); level < 256; level++ {
					on := level == 2 && place > slices.Index(j.enum, 0) || (hash^salt^level)%100 < uint32(s.weight)
					bySite[name] = append(bySite[name], map[bool]byte{true: 1}[on])
				}
			}
		}
		byID[id] = ""
		for _, name := range slices.Sorted(maps.Keys(bySite)) {
			byID[id] += name + string(bySite[name])
		}
	}
	return byID
}

func TestAJITFailsExactlyWhenADecisionDiffers(t *testing.T) {
	verdicts := map[bool]int{}
	for seed := range uint64(15) {
		random, dir := rand.New(rand.NewPCG(seed, 2)), t.TempDir()
		old := modelJIT{enum: []int{1, 2, 0, 3, 4}, byName: seed%3 > 0}
		for i := range 7 {
			old.sites = append(old.sites, modelSite{1 + random.IntN(4), pick(random, 5, 30, 30, 100), fmt.Sprint("phase", i), "a.cpp", random.IntN(liveForms + 1)})
		}
		checkFiles(t, dir, dir, true, old.files())
		before := old.decisions()
		for range 25 {
			now := old.edited(random)
			want := differs(before, now.decisions())
			verdicts[want]++
			if diff := checkFiles(t, dir, "", false, now.files()); diff.Fails() != want {
				t.Fatalf("seed %d: got %q, want failure %v, from\n%+v\nto\n%+v", seed, outline(diff), want, old, now)
			}
		}
	}
	requireBoth(t, verdicts)
}
