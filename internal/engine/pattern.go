package engine

import (
	"regexp"
	"slices"
)

// A Pattern is a regular expression in a profile. An absent one matches nothing.
type Pattern struct{ regexp *regexp.Regexp }

// UnmarshalText compiles the pattern, in which ^ and $ match at every line.
func (p *Pattern) UnmarshalText(text []byte) (err error) {
	if _, err := regexp.Compile(string(text)); err != nil {
		return err // which quotes the pattern as it was written
	}
	p.regexp, err = regexp.Compile("(?m)" + string(text))
	return err
}

// Matches reports whether any of the texts matches.
func (p Pattern) Matches(texts ...string) bool {
	return p.regexp != nil && slices.ContainsFunc(texts, p.regexp.MatchString)
}

// Find returns the first group of every match.
func (p Pattern) Find(text string) (found []string) {
	if p.hasGroup() {
		for _, match := range p.regexp.FindAllStringSubmatch(text, -1) {
			found = append(found, match[1])
		}
	}
	return found
}

// Regexp is nil for an absent pattern.
func (p Pattern) Regexp() *regexp.Regexp { return p.regexp }

func (p Pattern) hasGroup() bool { return p.regexp != nil && p.regexp.NumSubexp() > 0 }
