package catalog

import "strings"

// CoreCLR is how a per-method mode reaches .NET: as settings of the JIT, or as
// an action of the agent.
type CoreCLR struct {
	Knobs  map[string]string `toml:"knobs" json:"knobs,omitempty"`
	Action string            `toml:"action" json:"action,omitempty"`
	// Widened marks a mode that is per-method in its catalog, and was made process-wide
	// for want of the agent. The process draws it, as one method would have.
	Widened bool `toml:"-" json:"-"`
}

func (c CoreCLR) perMethod() bool { return len(c.Knobs)+len(c.Action) > 0 }

// coreCLRName gives Ns.Outer+Inner:Method for a name as the JIT prints it,
// with instantiations in brackets and a signature. The .NET agent applies the
// same rule, in names.c.
func coreCLRName(printed string) string {
	name, balanced := withoutSignature(printed, true)
	if !balanced { // as in the F# name ``a < b``
		name, _ = withoutSignature(printed, false)
	}
	// IL and debuggers write Type::Method.
	if owner, method, found := strings.Cut(name, ":"); found && !strings.Contains(owner, "<") {
		return owner + ":" + strings.TrimLeft(method, ":")
	}
	return name
}

// withoutSignature keeps what stands in angle brackets if it heeds them, for
// that is part of a name, as in IList<(int, int[])>.Add.
func withoutSignature(printed string, heedAngles bool) (name string, balanced bool) {
	kept := make([]byte, 0, len(printed))
	angles, brackets := 0, 0
	for i := range len(printed) {
		switch c := printed[i]; {
		case heedAngles && brackets == 0 && (c == '<' || angles > 0):
			angles += nesting(c, '<', '>')
		case c == '[' || brackets > 0:
			brackets += nesting(c, '[', ']')
			continue
		case c == '(' && i > 0:
			return string(kept), true
		}
		kept = append(kept, printed[i])
	}
	return string(kept), angles == 0
}

func nesting(c, opens, closes byte) int {
	switch c {
	case opens:
		return 1
	case closes:
		return -1
	}
	return 0
}
