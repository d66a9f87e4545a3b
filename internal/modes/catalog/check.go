package catalog

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/jitstress/jitstress/internal/modes/selection"
)

const maxModeName = 255

// fault is a mistake in one field of one mode.
type fault struct {
	mode  int
	field string
	err   error
}

// Validate checks modes that were stored outside a catalog file.
func Validate(modes []Mode) error {
	if fault := check(modes); fault != nil {
		return fault.err
	}
	return nil
}

func check(modes []Mode) *fault {
	if len(modes) > selection.MaxModes {
		return &fault{selection.MaxModes, "name", fmt.Errorf("%d modes are over the limit of %d; split the catalog", len(modes), selection.MaxModes)}
	}
	names := map[string]bool{}
	hashedBy := map[string]string{}
	for i, mode := range modes {
		if field, err := checkMode(mode); err != nil {
			return &fault{i, field, fmt.Errorf("mode %q: %w", mode.Name, err)}
		}
		if names[mode.Name] {
			return &fault{i, "name", fmt.Errorf("duplicate mode %q; rename or remove one of the two", mode.Name)}
		}
		if other, taken := hashedBy[mode.HashedName()]; taken {
			return &fault{i, "key", fmt.Errorf("modes %q and %q both hash %q, and so would select the same methods; change one key", other, mode.Name, mode.HashedName())}
		}
		names[mode.Name], hashedBy[mode.HashedName()] = true, mode.Name
	}
	for i, mode := range modes {
		for _, masked := range mode.Masks {
			if !names[masked] || masked == mode.Name || isMarker(masked) {
				return &fault{i, "masks", fmt.Errorf("mode %q masks %q, which is not another mode of this catalog; correct or remove it", mode.Name, masked)}
			}
		}
	}
	return nil
}

func checkMode(mode Mode) (field string, err error) {
	if mode.Name == "" || len(mode.Name) > maxModeName || strings.Contains(mode.Name, "=") || strings.ContainsFunc(mode.Name, unicode.IsControl) {
		return "name", fmt.Errorf("give it a name of 1 to %d bytes, with no = and no control character", maxModeName)
	}
	if _, err := selection.Points(mode.Weight); err != nil {
		return "weight", err
	}
	if len(mode.Sites) > 0 && (slices.Min(mode.Sites) < 0 || float64(slices.Max(mode.Sites)) != mode.Weight) {
		return "sites", fmt.Errorf("sites are weights from 0 to 100, and the largest is the mode's weight; correct them or weight = %v", mode.Weight)
	}
	perProcess := len(mode.Args)+len(mode.Env) > 0
	perMethod := mode.HotSpot.perMethod() || mode.CoreCLR.perMethod()
	switch {
	case mode.Scope != PerMethod && mode.Scope != ProcessWide:
		return "scope", fmt.Errorf("unknown scope %q; use %q or %q", mode.Scope, PerMethod, ProcessWide)
	case mode.Scope == PerMethod && perProcess:
		return "scope", errors.New(`args and env act on a whole process; use scope = "process"`)
	case !mode.Place.valid() || mode.Place != "" && len(mode.Args) == 0:
		return "place", errors.New(`place says where args go: "after WORD", "before WORD" or "end"`)
	case !(mode.OwnThresholds >= 0 && mode.OwnThresholds <= 1) || mode.OwnThresholds > 0 && mode.Scope == PerMethod:
		return "own_thresholds", errors.New(`own_thresholds is a share from 0 to 1, in a mode with scope = "process"`)
	case len(mode.Bailouts) > 0 && mode.Scope == PerMethod:
		return "bailouts", errors.New(`bailouts act on a whole process; use scope = "process"`)
	case mode.Scope == ProcessWide && perMethod:
		return "scope", errors.New("it has per-method settings but is process-wide; split it in two")
	}
	return "", nil
}
