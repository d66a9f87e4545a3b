package schedule

import (
	"cmp"
	"math"
	"slices"

	"github.com/jitstress/jitstress/hash"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/selection"
)

// Shares of a way's turns, in percent. A slow mode has at most its share in the
// first lap, and at least that later. The others are the least that a mode has.
const (
	slowShare     = 12
	seededShare   = 80
	laterLapShare = 25
)

// lap is the rounds of one lap while they are planned.
type lap struct {
	schedule *Schedule
	number   uint64
	rounds   []Round
	// The ways take turns from round first up to end. The rest are fixed.
	first, end int
	seeded     []int // the rounds that have only the seeded modes
}

func (s *Schedule) planLap(number uint64) []Round {
	l := &lap{schedule: s, number: number, rounds: make([]Round, s.length)}
	if number == 0 {
		l.placeOpening()
	}
	l.placeEnding()
	newest := slices.MaxFunc(s.modes, func(a, b catalog.Mode) int { return cmp.Compare(a.Generation, b.Generation) }).Generation
	for generation := range newest + 1 {
		isOther := func(mode catalog.Mode) bool { return mode.Generation != generation }
		l.placePerMethodModes(slices.DeleteFunc(slices.Clone(s.modes), isOther))
		if generation == 0 {
			l.placeWays()
		}
		l.placeProcessModes(slices.DeleteFunc(s.dealt(), isOther))
	}
	return l.rounds
}

// roll is a number that is fixed for a seed, a lap and a name.
func (l *lap) roll(name string) uint64 { return hash.ModeKey(l.schedule.seed, l.number, name) }

// inRollOrder shuffles places in a name's own way.
func (l *lap) inRollOrder(name string, places []int) []int {
	roll := l.roll(name)
	return slices.SortedStableFunc(slices.Values(places), func(a, b int) int { return cmp.Compare(hash.Draw(uint64(a), roll), hash.Draw(uint64(b), roll)) })
}

func (l *lap) setWay(round int, way catalog.Tiering) {
	l.rounds[round].Tiering = way
	l.rounds[round].Modes = append(l.rounds[round].Modes, way.Modes...)
}

// placeOpening gives the ranked ways their plain rounds, and then their seeded ones.
func (l *lap) placeOpening() {
	for _, way := range l.schedule.waysByRank() {
		if way.Rank > 0 {
			l.setWay(l.first, way)
			l.first++
		}
	}
	l.first += l.placeSeededRounds(l.first)
}

// placeEnding has the seeded rounds again, since in the turns other modes hide
// much of what a seed would show. The plain rounds of the dear ways follow them.
func (l *lap) placeEnding() {
	l.end = len(l.rounds)
	seeded := 0
	for _, way := range l.schedule.ways {
		seeded += way.Seeds
		if way.Last {
			l.end--
			l.setWay(l.end, way)
		}
	}
	l.end -= l.placeSeededRounds(l.end - seeded)
}

// placeSeededRounds gives the ways their rounds with only the seeded modes, by turns.
func (l *lap) placeSeededRounds(from int) (count int) {
	ways := l.schedule.waysByRank()
	mostSeeds := slices.MaxFunc(ways, func(a, b catalog.Tiering) int { return cmp.Compare(a.Seeds, b.Seeds) }).Seeds
	for seed := range mostSeeds {
		for _, way := range ways {
			if seed < way.Seeds {
				l.setWay(from+count, way)
				l.seeded = append(l.seeded, from+count)
				count++
			}
		}
	}
	return count
}

// cycles says which of the cycles that fit in a lap a per-method mode gets.
// Modes are placed in this order, since the earlier kinds have less choice.
type cycles int

const (
	// firstCycle is for modes that narrow the choice of ways, so that they all narrow the same rounds.
	firstCycle cycles = iota
	// lastCycle is for slow modes.
	lastCycle
	firstAndHalfTheRest
)

func cyclesOf(mode catalog.Mode) cycles {
	switch {
	case len(mode.Needs) > 0:
		return firstCycle
	case mode.Slow:
		return lastCycle
	}
	return firstAndHalfTheRest
}

func (l *lap) placePerMethodModes(modes []catalog.Mode) {
	byChoice := func(a, b catalog.Mode) int { return cmp.Compare(cyclesOf(a), cyclesOf(b)) }
	for _, mode := range slices.SortedStableFunc(slices.Values(modes), byChoice) {
		if mode.Scope == catalog.PerMethod && mode.Weight > 0 {
			l.placeCycles(mode)
		}
	}
}

func (l *lap) placeCycles(mode catalog.Mode) {
	length := int(selection.CycleLength(mode.Selection().Points))
	starts := l.cycleStarts(mode, length, max(l.first, len(l.rounds)/3))
	if len(starts) == 0 {
		// Cycles are counted from round 0, so the only whole one of a lap may start early.
		starts = l.cycleStarts(mode, length, l.first)
	}
	switch {
	case len(starts) == 0:
		// A cycle that is longer than a lap has to run through it.
		starts, length = []int{l.first}, len(l.rounds)-l.first
	case cyclesOf(mode) == firstCycle:
		starts = starts[:1]
	case cyclesOf(mode) == lastCycle:
		starts = starts[len(starts)-1:]
	default:
		starts = append(l.inRollOrder(mode.HashedName(), starts[1:])[:(len(starts)-1)/2], starts[0])
	}
	for _, start := range starts {
		for round := start; round < start+length; round++ {
			l.add(round, mode)
		}
	}
}

// cycleStarts lists the rounds, from one on, that begin a whole cycle which the mode can join.
func (l *lap) cycleStarts(mode catalog.Mode, length, from int) (starts []int) {
	clashes := func(round Round) bool { return !l.fits(round, mode) }
	for start := from; start+length <= l.end; start++ {
		aligned := (l.number*l.schedule.length+uint64(start))%uint64(length) == 0
		if aligned && !slices.ContainsFunc(l.rounds[start:start+length], clashes) {
			starts = append(starts, start)
		}
	}
	return starts
}

// fits reports whether a mode can join a round, whose way may be yet to choose.
func (l *lap) fits(round Round, mode catalog.Mode) bool {
	return (round.Tiering.Name == "" || l.schedule.actsIn(mode.Name, round.Tiering)) && l.schedule.admits(round.Modes, mode.Name)
}

func (l *lap) add(round int, mode catalog.Mode) bool {
	admitted := l.fits(l.rounds[round], mode)
	if admitted {
		l.rounds[round].Modes = append(l.rounds[round].Modes, mode.Name)
	}
	return admitted
}

// placeWays gives each round to the way that is owed the most turns, among
// those that suit its per-method modes. The last rounds go first, because they
// suit the fewest ways.
func (l *lap) placeWays() {
	ways := slices.DeleteFunc(slices.Clone(l.schedule.ways), func(way catalog.Tiering) bool { return way.Turns == 0 })
	total := 0
	for _, way := range ways {
		total += way.Turns
	}
	owed := make([]int, len(ways))
	for round := l.end - 1; round >= l.first; round-- {
		best, fewest := 0, math.MaxInt
		for i, way := range ways {
			owed[i] += way.Turns
			if unsuited := l.unsuited(round, way); unsuited < fewest || unsuited == fewest && owed[i] > owed[best] {
				best, fewest = i, unsuited
			}
		}
		// A debt of more than a turn would be paid as a long run of one way.
		for i := range owed {
			owed[i] = min(owed[i], total)
		}
		owed[best] = max(owed[best]-total, -total)
		l.rounds[round].Modes = slices.DeleteFunc(l.rounds[round].Modes, func(mode string) bool { return !l.schedule.actsIn(mode, ways[best]) })
		l.setWay(round, ways[best])
	}
}

// unsuited counts a round's modes that cannot act in a way.
func (l *lap) unsuited(round int, way catalog.Tiering) (count int) {
	for _, mode := range l.rounds[round].Modes {
		if !l.schedule.actsIn(mode, way) {
			count++
		}
	}
	return count
}

// placeProcessModes gives every mode its first turn before any has a second,
// so that alternatives do not crowd each other out.
func (l *lap) placeProcessModes(modes []catalog.Mode) {
	const always = 100
	for _, mode := range modes {
		if mode.Seeded() && !mode.Slow {
			for _, round := range l.seeded {
				l.add(round, mode)
			}
		}
	}
	var shared []catalog.Mode
	for _, mode := range modes {
		if mode.Weight < always {
			shared = append(shared, mode)
			continue
		}
		for round := range l.rounds {
			l.add(round, mode)
		}
	}
	// A mode that clashes with many goes first, while there is still room for it.
	slices.SortStableFunc(shared, func(a, b catalog.Mode) int {
		return cmp.Or(cmp.Compare(l.schedule.clashes[b.Name], l.schedule.clashes[a.Name]), cmp.Compare(l.roll(a.HashedName()), l.roll(b.HashedName())))
	})
	for _, way := range l.schedule.ways {
		turns := l.turnsOf(way)
		acting := slices.DeleteFunc(slices.Clone(shared), func(mode catalog.Mode) bool { return !l.schedule.actsIn(mode.Name, way) })
		for nth := range turns {
			for _, mode := range acting {
				l.placeTurn(mode, turns, nth)
			}
		}
	}
}

func (l *lap) turnsOf(way catalog.Tiering) (rounds []int) {
	for round := l.first; round < l.end; round++ {
		if l.rounds[round].Tiering.Name == way.Name {
			rounds = append(rounds, round)
		}
	}
	return rounds
}

// placeTurn gives a mode its nth turn, if its share has so many. The turns are
// spread over the lap, so that a sweep which stops early has tried most modes.
func (l *lap) placeTurn(mode catalog.Mode, turns []int, nth int) {
	wanted := max(1, int(math.Round(l.share(mode)*float64(len(turns))/100)))
	if nth >= wanted {
		return
	}
	field := turns
	if mode.Slow && l.number == 0 {
		field = turns[len(turns)/2:]
	}
	preferred := field[nth*len(field)/wanted : (nth+1)*len(field)/wanted]
	for _, round := range slices.Concat(l.inRollOrder(mode.HashedName(), preferred), l.inRollOrder(mode.HashedName(), turns)) {
		if l.add(round, mode) {
			return
		}
	}
	if nth == 0 && mode.Generation > 0 {
		l.takeTurn(mode, turns)
	}
}

// takeTurn gives a mode one of the turns of an alternative that has several.
func (l *lap) takeTurn(mode catalog.Mode, turns []int) {
	for _, other := range l.schedule.dealt() {
		held := slices.DeleteFunc(slices.Clone(turns), func(round int) bool { return !l.rounds[round].Has(other.Name) })
		if mode.Group == "" || other.Group != mode.Group || len(held) < 2 {
			continue
		}
		for _, round := range slices.Backward(held) {
			rest := slices.DeleteFunc(slices.Clone(l.rounds[round].Modes), func(name string) bool { return name == other.Name })
			if l.schedule.admits(rest, mode.Name) {
				l.rounds[round].Modes = append(rest, mode.Name)
				return
			}
		}
	}
}

func (l *lap) share(mode catalog.Mode) float64 {
	switch {
	case mode.Slow && l.number > 0:
		return max(mode.Weight, slowShare)
	case mode.Slow:
		return min(mode.Weight, slowShare)
	case mode.Seeded():
		return max(mode.Weight, seededShare)
	case l.number > 0:
		return max(mode.Weight, laterLapShare)
	}
	return mode.Weight
}
