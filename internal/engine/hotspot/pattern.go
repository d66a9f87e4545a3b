package hotspot

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/jitstress/jitstress/internal/modes/selection"
)

// The JVM's patterns have no escapes, and a wildcard only at either end of a
// class or method name. So a name such as Kotlin's `adds two numbers` is matched
// by one of its parts: adds*, *two* or *numbers. Where each of them also reaches
// another known method, patterns for those others are put in front.

// The JVM reads a class or method name of up to 255 bytes and a line of about
// a thousand, and leaves room in the line for the longest command.
const (
	maxNamePart  = 253
	maxSignature = 190
	maxPattern   = 700
)

// plain holds the characters that mean themselves in the JVM's patterns and in
// JSON, so no name can smuggle in an option. The JVM holds characters past
// U+FFFF in another encoding than the file's.
const plain = `\w$!%&'+=?@^{|}~\x{80}-\x{FFFC}-`

var (
	plainMethod    = regexp.MustCompile(`^([.` + plain + `]+)::([` + plain + `]+|<init>|<clinit>)(\([/;\[` + plain + `]*\)[/;\[` + plain + `]+)?$`)
	legalMethod    = regexp.MustCompile(`(?s)^([^\[;/]+?)::([^\[;/.]+)(\((?:\[*(?:[BCDFIJSZ]|L[^;]+;))*\)\[*(?:[BCDFIJSZV]|L[^;]+;))$`)
	plainPart      = regexp.MustCompile(`^<(cl)?init>$|[.` + plain + `]+`)
	plainSignature = regexp.MustCompile(`^\([)/;\[` + plain + `]*`)
	// hiddenClass had its address taken off the end when its name was normalised.
	hiddenClass = regexp.MustCompile(`\$\$(Lambda|TypeSwitch|StringConcat|InjectedInvoker)$|^java\.lang\.invoke\.LambdaForm\$[A-Z]+$`)
	// keywords are refused as method names like the options, though no help lists them.
	keywords = []string{"intx", "uintx", "bool", "ccstr", "ccstrlist", "double", "option", "help", "quiet"}
)

// patterns writes method names as the JVM's patterns.
type patterns struct {
	reserved map[string]bool // CompileCommand's option names
	// known has the methods that a wildcard has to tell apart, by class.
	known func() map[string][]string
	found map[string][]pattern
}

// A pattern matches a method, and perhaps other known ones too.
type pattern struct {
	text   string
	others []string
}

func newPatterns(reserved map[string]bool, methods []string) patterns {
	return patterns{reserved: reserved, found: map[string][]pattern{}, known: sync.OnceValue(func() map[string][]string {
		byClass := map[string][]string{}
		for _, method := range slices.Compact(slices.Sorted(slices.Values(methods))) {
			class, _, _ := strings.Cut(method, "::")
			byClass[class] = append(byClass[class], method)
		}
		return byClass
	})}
}

// of returns a pattern that reaches no other known method, or false if there is none.
func (p patterns) of(method string) (string, bool) {
	return p.among(method, func(known string) string { return known })
}

// among returns a pattern that reaches only methods that get the same treatment as this one.
func (p patterns) among(method string, treatment func(string) string) (string, bool) {
	for _, candidate := range p.candidates(method) {
		if !slices.ContainsFunc(candidate.others, func(other string) bool { return treatment(other) != treatment(method) }) {
			return candidate.text, true
		}
	}
	return "", false
}

// behind returns a pattern that is right as long as the exceptions are tried before it.
// They map a pattern to the treatment of its methods.
func (p patterns) behind(method string, treatment func(string) string) (text string, exceptions map[string]string, ok bool) {
	if text, ok := p.among(method, treatment); ok {
		return text, nil, true
	}
	for _, candidate := range p.candidates(method) {
		exceptions = map[string]string{}
		inseparable := slices.ContainsFunc(candidate.others, func(other string) bool {
			if treatment(other) == treatment(method) {
				return false
			}
			exception, ok := p.among(other, treatment)
			exceptions[exception] = treatment(other)
			return !ok
		})
		if !inseparable {
			return candidate.text, exceptions, true
		}
	}
	return "", nil, false
}

// candidates lists the patterns that match a method, the most telling first.
func (p patterns) candidates(method string) []pattern {
	if _, done := p.found[method]; !done {
		p.found[method] = p.spell(method)
	}
	return p.found[method]
}

func (p patterns) spell(method string) (found []pattern) {
	parts := plainMethod.FindStringSubmatch(method)
	if parts != nil && len(method) <= maxPattern && len(parts[1]) <= maxNamePart && len(parts[2]) <= maxNamePart && !p.isReserved(parts[2]) {
		return []pattern{{text: withAddress(parts[1]) + "::" + parts[2] + parts[3]}}
	}
	if parts == nil || !p.isReserved(parts[2]) {
		parts = legalMethod.FindStringSubmatch(method)
	}
	if parts == nil {
		return nil
	}
	// The JVM takes a signature as a prefix.
	signature := clipped(plainSignature.FindString(parts[3]), maxSignature)
	for _, class := range wildcards(parts[1]) {
		known := p.inClasses(class)
		for _, name := range append(wildcards(parts[2]), "*") {
			name = p.unreserved(name)
			reached := func(other string) bool {
				_, rest, _ := strings.Cut(other, "::")
				open := strings.LastIndexByte(rest, '(')
				isOverload := parts[3] == "" && strings.HasPrefix(other, method+"(")
				return other != method && !isOverload && open >= 0 && selection.Match(name, rest[:open]) && strings.HasPrefix(rest[open:], signature)
			}
			// A bare * is only for a name with no part to spell, since it reaches methods that nobody knows.
			if name != "*" || len(wildcards(parts[2])) == 0 {
				found = append(found, pattern{withAddress(class) + "::" + name + signature, filter(known, reached)})
			}
		}
	}
	return found
}

func filter(methods []string, keep func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(methods), func(method string) bool { return !keep(method) })
}

func (p patterns) inClasses(wildcard string) (methods []string) {
	if !strings.Contains(wildcard, "*") {
		return p.known()[wildcard]
	}
	for class, members := range p.known() {
		if selection.Match(wildcard, class) {
			methods = append(methods, members...)
		}
	}
	return methods
}

func withAddress(class string) string {
	if hiddenClass.MatchString(class) {
		return class + "*"
	}
	return class
}

// wildcards returns a pattern for each part of a name that can be spelt, the longest first.
func wildcards(name string) (found []string) {
	for _, span := range plainPart.FindAllStringIndex(name, -1) {
		part := clipped(name[span[0]:span[1]], maxNamePart)
		if span[0]+len(part) < len(name) {
			part += "*"
		}
		if span[0] > 0 {
			part = "*" + part
		}
		found = append(found, part)
	}
	slices.SortStableFunc(found, func(a, b string) int { return len(b) - len(a) })
	return found
}

func clipped(text string, most int) string {
	return strings.ToValidUTF8(text[:min(len(text), most)], "")
}

// isReserved reports whether the JVM takes a method's name, such as print, for a misplaced option.
func (p patterns) isReserved(name string) bool {
	lower := strings.ToLower(strings.Trim(name, "*"))
	return p.reserved[lower] || slices.Contains(keywords, lower)
}

// unreserved turns print into *rint.
func (p patterns) unreserved(name string) string {
	for p.isReserved(name) {
		name = strings.TrimPrefix(name, "*")
		_, first := utf8.DecodeRuneInString(name)
		name = "*" + name[first:]
	}
	return name
}
