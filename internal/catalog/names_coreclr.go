package catalog

import "strings"

// coreCLRName gives Ns.Outer+Inner:Method for a name as the JIT prints it,
// with instantiations in brackets and a signature. What stands in angle
// brackets is part of a name, as in IList<(int, int[])>.Add.
func coreCLRName(printed string) string {
	var name strings.Builder
	angles, brackets := 0, 0
	for i := range len(printed) {
		c := printed[i]
		switch {
		case c == '<' && brackets == 0:
			angles++
		case c == '>' && brackets == 0 && angles > 0:
			angles--
		case angles > 0:
		case c == '[':
			brackets++
		case c == ']' && brackets > 0:
			brackets--
			continue
		case c == '(' && brackets == 0 && i > 0:
			return name.String()
		}
		if brackets == 0 {
			name.WriteByte(c)
		}
	}
	return name.String()
}
