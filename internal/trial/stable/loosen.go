package stable

import "slices"

// mostComparisons bounds the search for the words that two lines share.
const mostComparisons = 1 << 20

// loosen makes a rule accept a line.
func (l *line) loosen(seen *line) {
	if l.accepts(seen) {
		return
	}
	var tokens []token
	want, got := l.tokens, seen.tokens
	if !parallel(want, got) {
		for _, shared := range sharedWords(want, got) {
			tokens = append(append(tokens, loosened(want[:shared[0]], got[:shared[1]])...), want[shared[0]])
			want, got = want[shared[0]+1:], got[shared[1]+1:]
		}
	}
	l.tokens = append(tokens, loosened(want, got)...)
	l.spacing = !l.hasVaryingPart()
}

// parallel reports whether two lists have the same punctuation in the same places.
func parallel(want, got []token) bool {
	return slices.EqualFunc(want, got, func(a, b token) bool {
		return a.kind != gap && (a.text == b.text || a.kind != punctuation && b.kind != punctuation)
	})
}

// loosened frees the tokens that differ, or where the lists are not parallel, all but their equal ends.
func loosened(want, got []token) []token {
	if parallel(want, got) {
		want = slices.Clone(want)
		for i := range want {
			want[i].varies = want[i].varies || want[i].text != got[i].text
		}
		return want
	}
	head, tail, room := 0, 0, min(len(want), len(got))
	for head < room && same(want[head], got[head]) {
		head++
	}
	for head+tail < room && same(want[len(want)-1-tail], got[len(got)-1-tail]) {
		tail++
	}
	return slices.Concat(want[:head], []token{gapOver(want[head : len(want)-tail])}, want[len(want)-tail:])
}

func same(want, got token) bool { return !want.varies && want.text == got.text }

// sharedWords finds a longest common subsequence of words and values. It gives
// each as the numbers of tokens to skip in the two lists.
func sharedWords(want, got []token) (skips [][2]int) {
	if len(want)*len(got) > mostComparisons {
		return nil
	}
	width := len(got) + 1
	longest := make([]int32, (len(want)+1)*width)
	shares := func(i, j int) bool { return want[i].kind != punctuation && same(want[i], got[j]) }
	for i := range slices.Backward(want) {
		for j := range slices.Backward(got) {
			at := i*width + j
			if longest[at] = max(longest[at+1], longest[at+width]); shares(i, j) {
				longest[at] = longest[at+width+1] + 1
			}
		}
	}
	var from [2]int
	for i, j := 0, 0; i < len(want) && j < len(got); {
		switch at := i*width + j; {
		case shares(i, j):
			skips = append(skips, [2]int{i - from[0], j - from[1]})
			i, j = i+1, j+1
			from = [2]int{i, j}
		case longest[at+1] > longest[at+width]:
			j++
		default:
			i++
		}
	}
	return skips
}

// likeness is the share of their words and values that two lines have in common, in
// any order. A value counts for half if the other line has some other value to spare.
func (l *line) likeness(seen *line) float64 {
	counts := map[string]int{}
	var words, values [2]int
	shared := 0
	for side, tokens := range [][]token{l.tokens, seen.tokens} {
		for _, t := range tokens {
			if t.kind == punctuation {
				continue
			}
			words[side]++
			if t.isValue() || t.varies {
				values[side]++
			}
			if side == 0 {
				counts[t.text]++
			} else if counts[t.text]--; counts[t.text] >= 0 {
				shared++
			}
		}
	}
	return float64(2*shared+min(values[0], values[1])) / float64(2*max(words[0], words[1], 1))
}
