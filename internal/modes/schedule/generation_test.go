package schedule

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/store"
)

func TestStoredCampaignsKeepTheirRounds(t *testing.T) {
	for _, name := range []string{"hotspot", "coreclr"} {
		path := "../../../cmd/jitstress/testdata/released/2/stored/runtimes/" + name
		c, err := store.Folder{Dir: path}.Edition(name).Load(name)
		if err != nil {
			t.Fatal(err)
		}
		var lock struct{ Schedule map[string]string }
		text, _ := os.ReadFile(path + ".lock")
		if err := toml.Unmarshal(text, &lock); err != nil || len(lock.Schedule) == 0 {
			t.Fatal("no schedule in the lock:", err)
		}
		s := New(c, 1)
		for _, mode := range c.Modes {
			if got := strings.Trim(fmt.Sprint(s.RoundsOf(mode.Name)), "[]"); got != lock.Schedule[mode.Name] {
				t.Errorf("%s: %s has rounds %s, and had %s", name, mode.Name, got, lock.Schedule[mode.Name])
			}
		}
	}
}

func TestAnAddedModeMovesOnlyItsAlternatives(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, name := range []string{"hotspot", "coreclr", "v8"} {
		text := catalog.EditionOf(name)[name]
		c, _ := catalog.Load(name)
		pick := func() catalog.Mode { return c.Modes[random.IntN(len(c.Modes))] }
		for seed := range uint64(12) {
			group := ""
			for group == "" && seed%2 == 0 {
				group = pick().Group
			}
			kind := []string{"scope = 'method'", "args = ['-x']", "args = ['-x={seed}']"}[seed%3]
			added := fmt.Sprintf("\n[[mode]]\nname = 'Added'\nweight = %d\ngroup = %q\navoids = [%q]\nmasks = [%q]\n%s\n",
				[]int{5, 25, 60, 100}[random.IntN(4)], group, pick().Name, pick().Name, kind)
			grown, err := catalog.Edition{name: text + added}.Load(name)
			if err != nil {
				t.Fatal(err)
			}
			before, after := New(c, seed), New(grown, seed)
			for number := range 2 * before.Length() {
				for _, mode := range c.Modes {
					if before.Round(number).Has(mode.Name) != after.Round(number).Has(mode.Name) && (group == "" || mode.Group != group) {
						t.Fatalf("%s, seed %d: %s moved in round %d for%s", name, seed, mode.Name, number, added)
					}
				}
			}
		}
	}
}

func TestANewModeTakesOneTurnFromAFullGroup(t *testing.T) {
	c, err := catalog.Edition{"c": `
		rounds = 6
		generations = [["Old"]]
		tiering = [{name = "only", turns = 1}]
		mode = [{name = "Old", weight = 99, group = "gc", args = ["-a"]}, {name = "New", weight = 50, group = "gc", args = ["-b"]}]
	`}.Load("c")
	if err != nil {
		t.Fatal(err)
	}
	if s := New(c, 1); len(s.RoundsOf("Old")) != 5 || len(s.RoundsOf("New")) != 1 {
		t.Errorf("Old has rounds %v, and New %v", s.RoundsOf("Old"), s.RoundsOf("New"))
	}
}
