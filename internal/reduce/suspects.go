package reduce

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/trial"
)

var libraryPrefixes = []string{"java.", "jdk.", "sun.", "System."}

// bySuspicion orders methods for a search that prefers early ones. Excluding an
// inlined callee often cures its caller too, and says less. So first comes the
// method that a crash names, then the program's own, then the runtime's library.
func bySuspicion(methods []string, crash *trial.Fatal) []string {
	named := map[string]bool{}
	if crash != nil {
		for word := range strings.FieldsSeq(crash.Where + " " + crash.Detail) {
			named[word] = true
		}
	}
	rank := func(method string) int {
		withoutSignature, _, _ := strings.Cut(method, "(")
		switch {
		case named[method] || named[withoutSignature]:
			return 0
		case slices.ContainsFunc(libraryPrefixes, func(prefix string) bool { return strings.HasPrefix(method, prefix) }):
			return 2
		}
		return 1
	}
	return slices.SortedStableFunc(slices.Values(methods), func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
}
