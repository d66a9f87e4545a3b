package main

import (
	"fmt"
	"strconv"
	"strings"
)

// A pattern is bisect's way to name a set of changes, by the last bits of their
// IDs. The syntax is documented in golang.org/x/tools/internal/bisect.
type pattern struct {
	disable        bool // the set is turned off, and everything else on
	added, removed []suffix
}

type suffix struct{ bits, mask uint64 }

func parsePattern(text string) (pattern, error) {
	var p pattern
	text = strings.TrimPrefix(text, "v") // our reports are always verbose
	if text == "n" {
		text = "!y"
	}
	text, p.disable = strings.CutPrefix(text, "!")
	if strings.HasPrefix(text, "-") {
		text = "y" + text
	}
	terms := strings.Split(strings.TrimPrefix(text, "+"), "-")
	var err error
	p.added, err = parseSuffixes(strings.Split(terms[0], "+"))
	if err != nil {
		return p, err
	}
	p.removed, err = parseSuffixes(terms[1:])
	return p, err
}

// parseSuffixes reads terms that are binary, hexadecimal after "x", or "y" for all.
func parseSuffixes(terms []string) ([]suffix, error) {
	suffixes := make([]suffix, len(terms))
	for i, term := range terms {
		if term == "y" {
			continue
		}
		digitBits := 1
		digits, hex := strings.CutPrefix(term, "x")
		if hex {
			digitBits = 4
		}
		bits, err := strconv.ParseUint(digits, 1<<digitBits, 64)
		if err != nil {
			return nil, fmt.Errorf("pattern term %q: %w", term, err)
		}
		suffixes[i] = suffix{bits, 1<<(digitBits*len(digits)) - 1}
	}
	return suffixes, nil
}

func (p pattern) matches(id uint64) bool {
	return endsWithAny(id, p.added) && !endsWithAny(id, p.removed)
}

func endsWithAny(id uint64, suffixes []suffix) bool {
	for _, s := range suffixes {
		if id&s.mask == s.bits {
			return true
		}
	}
	return false
}
