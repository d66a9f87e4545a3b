package hotspot

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// The JVM reads a class or method name of up to 255 bytes and a line of about
// a thousand, and leaves room in the line for the longest command.
const (
	maxNamePart = 254
	maxPattern  = 700
)

var (
	// plainMethod admits only characters that mean themselves in the JVM's
	// patterns and in JSON, so no name can smuggle in an option. The JVM holds
	// characters past U+FFFF in another encoding than the file's.
	plainMethod = regexp.MustCompile(`^([\w$.\x{80}-\x{FFFF}-]+)::([\w$\x{80}-\x{FFFF}-]+|<init>|<clinit>)(\([\w$/;\[\x{80}-\x{FFFF}-]*\)[\w$/;\[\x{80}-\x{FFFF}-]+)?$`)
	// hiddenClass had its address taken off the end when its name was normalised.
	hiddenClass = regexp.MustCompile(`\$\$(Lambda|TypeSwitch|StringConcat|InjectedInvoker)$|^java\.lang\.invoke\.LambdaForm\$[A-Z]+$`)
	// keywords are refused as method names like the options, though no help lists them.
	keywords = []string{"intx", "uintx", "bool", "ccstr", "ccstrlist", "double", "option", "help", "quiet"}
)

// patterns writes method names as the JVM's patterns.
type patterns struct {
	reserved map[string]bool        // CompileCommand's option names
	names    map[[2]string][]string // method names by class and signature
}

func newPatterns(reserved map[string]bool, methods []string) patterns {
	p := patterns{reserved, map[[2]string][]string{}}
	for _, method := range methods {
		class, rest, _ := strings.Cut(method, "::")
		if open := strings.IndexByte(rest, '('); open >= 0 {
			overloads := [2]string{class, rest[open:]}
			p.names[overloads] = append(p.names[overloads], rest[:open])
		}
	}
	return p
}

// of returns the pattern for exactly this method, or false if there is none.
func (p patterns) of(method string) (string, bool) {
	parts := plainMethod.FindStringSubmatch(method)
	if parts == nil || len(method) > maxPattern || len(parts[1]) > maxNamePart || len(parts[2]) > maxNamePart {
		return "", false
	}
	class, name, signature := parts[1], parts[2], parts[3]
	// The JVM takes a method named like an option, such as print, for a mistake.
	// It accepts *rint, which will do unless that also matches another method.
	if lower := strings.ToLower(name); p.reserved[lower] || slices.Contains(keywords, lower) {
		_, first := utf8.DecodeRuneInString(name)
		alsoMatches := func(other string) bool { return other != name && strings.HasSuffix(other, name[first:]) }
		if p.reserved[lower[first:]] || slices.Contains(keywords, lower[first:]) || slices.ContainsFunc(p.names[[2]string{class, signature}], alsoMatches) {
			return "", false
		}
		name = "*" + name[first:]
	}
	if hiddenClass.MatchString(class) {
		class += "*"
	}
	return class + "::" + name + signature, true
}
