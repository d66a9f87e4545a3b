package stable

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"
)

const (
	bucketCount = 509
	columnCount = 251
	// A bucket's lines are kept whole while they are this few and this short.
	mostRareLines = 4
	mostRareBytes = 400
	exampleBytes  = 100
)

// sketch stands for a long text. Lines go to buckets by their shape, and each
// bucket has digests of its shapes and of each column of values. The lines of a
// bucket that got few, such as a closing checksum, are compared one by one instead.
type sketch struct {
	// Order covers the order of the shapes.
	Order   digest          `json:"order"`
	Buckets map[int]*bucket `json:"buckets"`
	// Grid still compares the rest of a column in which a few values vary.
	Grid *grid `json:"grid,omitempty"`
}

type bucket struct {
	Example string `json:"example"`
	// Columns starts with the shapes. Values past the last column wrap around.
	Columns []digest `json:"columns"`
	// results marks the columns that hold more than readings of the clock.
	results []bool
}

// digest has a hash that depends on the order of what was added, and one that
// does not. Learning replaces a hash that varies by zero.
type digest [2]uint32

const ordered, unordered = 0, 1

func (d *digest) add(hash uint64) {
	const oddMultiplier = 0x9E3779B1
	d[ordered] = (d[ordered]^d[ordered]>>15)*oddMultiplier + uint32(hash)
	d[unordered] += uint32(hash >> 32)
}

func (d digest) accepts(seen digest) bool { return d.common(seen) == d }

func (d digest) common(seen digest) digest {
	for i := range d {
		if d[i] != seen[i] {
			d[i] = 0
		}
	}
	return d
}

// sketcher builds a sketch from lines.
type sketcher struct {
	clock   Clock
	lines   int
	order   digest
	grid    gridder
	buckets [bucketCount]tally
	tokens  []token
	shape   []byte
}

type tally struct {
	example      string
	columns      []digest
	results      []bool
	lines, bytes int
	rare         [mostRareLines]struct {
		text   string
		number int
	}
}

func (t *tally) isRare() bool { return t.lines <= mostRareLines && t.bytes <= mostRareBytes }

func newSketcher(clock Clock) *sketcher { return &sketcher{clock: clock} }

// addLines adds the finished lines of a text, and returns the rest.
func (s *sketcher) addLines(text []byte) []byte {
	for {
		end := bytes.IndexByte(text[:min(len(text), maxLineBytes)], '\n')
		switch {
		case end >= 0:
			s.add(printable(text[:end]))
			text = text[end+1:]
		case len(text) >= maxLineBytes:
			s.add(printable(text[:maxLineBytes]))
			text = text[maxLineBytes:]
		default:
			return text
		}
	}
}

func bucketOf(shape []byte) int { return int(xxhash.Sum64(shape) % bucketCount) }

func (s *sketcher) add(text string) {
	s.lines++
	s.tokens = tokenize(s.tokens[:0], text)
	s.clock.markReadings(s.tokens)
	s.shape = appendShape(s.shape[:0], s.tokens)
	t := &s.buckets[bucketOf(s.shape)]
	if t.lines == 0 {
		t.example = fmt.Sprintf("%.*s", exampleBytes, text)
		t.columns, t.results = make([]digest, 1), make([]bool, 1)
	}
	t.lines++
	t.bytes += len(text)
	if t.isRare() {
		t.rare[t.lines-1].text, t.rare[t.lines-1].number = text, s.lines
	}
	shape := xxhash.Sum64(s.shape)
	s.order.add(shape)
	values := 0
	for i, token := range s.tokens {
		hash := xxhash.Sum64String(token.text)
		s.grid.add(s.lines, i, hash, token.varies)
		if !token.isValue() {
			continue
		}
		// Readings are added too, since a result may be one by chance in a later run.
		at := 1 + values%columnCount
		if at == len(t.columns) {
			t.columns, t.results = append(t.columns, digest{}), append(t.results, false)
		}
		t.columns[at].add(hash * (shape | 1))
		t.results[at] = t.results[at] || !token.varies
		values++
	}
	if values == 0 {
		shape = xxhash.Sum64String(text) // with no value to pad, space counts
	}
	t.columns[0].add(shape)
}

// finish leaves the sketcher as it is, so that a Text can be read concurrently.
func (s *sketcher) finish(lastLine []byte) (*sketch, []line) {
	final := *s
	final.tokens, final.shape = nil, nil
	for i := range final.buckets {
		t := &final.buckets[i]
		t.columns, t.results = slices.Clone(t.columns), slices.Clone(t.results)
	}
	final.add(printable(lastLine))
	result := &sketch{Order: final.order, Buckets: map[int]*bucket{}, Grid: final.grid.finish()}
	var rare []line
	for i := range final.buckets {
		t := &final.buckets[i]
		if !t.isRare() {
			result.Buckets[i] = &bucket{Example: t.example, Columns: t.columns, results: t.results}
			continue
		}
		for _, kept := range t.rare[:t.lines] {
			rare = append(rare, readLine(kept.text, s.clock, kept.number))
		}
	}
	slices.SortFunc(rare, func(a, b line) int { return a.number - b.number })
	return result, rare
}

// dropReadings frees the columns of a new sketch that only tell the time.
func (s *sketch) dropReadings() {
	s.Grid = s.Grid.without(s.Grid.timed)
	for _, b := range s.Buckets {
		for at := 1; at < len(b.Columns); at++ {
			if !b.results[at] {
				b.Columns[at] = digest{}
			}
		}
	}
}

// column is zero where a bucket is absent or narrower.
func (b *bucket) column(at int) digest {
	if b == nil || at >= len(b.Columns) {
		return digest{}
	}
	return b.Columns[at]
}

// difference describes how a text's crowded buckets depart from a learnt sketch, or is "".
func (s *sketch) difference(seen *sketch) string {
	for i := range bucketCount {
		want, got := s.Buckets[i], seen.Buckets[i]
		if want == nil && got != nil {
			return fmt.Sprintf("there are more lines such as %q than in the baseline", got.Example)
		}
		if want == nil {
			continue
		}
		for at, column := range want.Columns {
			if column.accepts(got.column(at)) {
				continue
			}
			if at == 0 {
				return fmt.Sprintf("the lines such as %q differ from the baseline's in number or wording", want.Example)
			}
			return fmt.Sprintf("value %d of a line such as %q differs from the baseline's", at, want.Example)
		}
	}
	return ""
}

// common returns what a learnt sketch shares with another good run's.
func (s *sketch) common(seen *sketch) *sketch {
	both := &sketch{Order: s.Order.common(seen.Order), Buckets: map[int]*bucket{}, Grid: s.Grid.common(seen.Grid)}
	for i, b := range seen.Buckets {
		both.Buckets[i] = &bucket{Example: b.Example}
	}
	for i, b := range s.Buckets {
		if b == nil {
			continue
		}
		both.Buckets[i] = &bucket{Example: b.Example}
		if b.column(0).common(seen.Buckets[i].column(0)) == (digest{}) {
			continue
		}
		for at, column := range b.Columns {
			both.Buckets[i].Columns = append(both.Buckets[i].Columns, column.common(seen.Buckets[i].column(at)))
		}
	}
	return both
}

// withoutIgnored drops the rare lines of buckets that are crowded in other runs.
func (s *sketch) withoutIgnored(rare []line) []line {
	return slices.DeleteFunc(rare, func(l line) bool { return s.Buckets[bucketOf(appendShape(nil, l.tokens))] != nil })
}

func (s *sketch) ignored() (parts []string) {
	for _, i := range slices.Sorted(maps.Keys(s.Buckets)) {
		b := s.Buckets[i]
		if b == nil {
			continue
		}
		if len(b.Columns) == 0 {
			parts = append(parts, fmt.Sprintf("all lines such as %q", b.Example))
		}
		for at, column := range b.Columns {
			if column == (digest{}) && s.Grid != nil {
				parts = append(parts, fmt.Sprintf("value %d of a few of the lines such as %q", at, b.Example))
			} else if column == (digest{}) {
				parts = append(parts, fmt.Sprintf("value %d of lines such as %q", at, b.Example))
			}
		}
	}
	if s.Order[ordered] == 0 {
		parts = append(parts, "the order of lines")
	}
	return parts
}
