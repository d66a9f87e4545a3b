package source

import "regexp"

var (
	descriptor = regexp.MustCompile(`(::[^\s(]+)\(\S*`)
	qualifiers = regexp.MustCompile(`(?:[\pL_$][\pL\d_$]*\.)+([\p{Lu}<]|[\pL\d_$+]+:[:<\pL])`)
	// ordinals number lambdas, local functions and anonymous classes by their place in the file.
	ordinals = regexp.MustCompile(`(\$|\||>[bd]__|DisplayClass)\d+(_\d+)?`)
)

// Loose takes out of a method's name what cuts change while it stays the same
// method: its package, its signature and its ordinals. It does so for every
// name in a longer text too.
func Loose(text string) string {
	text = descriptor.ReplaceAllString(text, "$1")
	text = qualifiers.ReplaceAllString(text, "$1")
	return ordinals.ReplaceAllString(text, "$1")
}
