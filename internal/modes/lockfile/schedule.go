package lockfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/schedule"
)

func (l *Lock) pinSchedule(modes *catalog.Catalog) {
	planned := schedule.New(modes, l.Draw().Seed)
	if planned == nil {
		return
	}
	l.Version, l.Schedule = codeVersion, map[string]string{}
	for _, mode := range modes.Modes {
		if rounds := planned.RoundsOf(mode.Name); len(rounds) > 0 {
			l.Schedule[mode.HashedName()] = strings.Trim(fmt.Sprint(rounds), "[]")
		}
	}
}

// Rescheduled is a mode that is on in other rounds than the lock pins.
type Rescheduled struct {
	Name string `json:"name"`
	Was  string `json:"was"`
	Now  string `json:"now"`
}

func rescheduled(old, now *Lock) (moved []Rescheduled) {
	for _, name := range slices.Sorted(maps.Keys(old.Schedule)) {
		if was := old.Schedule[name]; was != now.Schedule[name] {
			moved = append(moved, Rescheduled{name, was, now.Schedule[name]})
		}
	}
	return moved
}
