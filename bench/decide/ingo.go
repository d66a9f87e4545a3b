package main

import (
	"fmt"
	"io"
	"math/bits"
	"os"
	"strings"
	"time"

	"github.com/jitstress/jitstress/stress"
)

func modeName(i int) string { return fmt.Sprint("STRESS_MODE_", i) }

func modeWeight(i int) int { return 5 + 5*(i%10) }

// ours asks about every mode through the public API. Both sides ask four
// questions a step, since a JIT's call sites are not a loop.
type ours struct {
	selector *stress.Selector
	handles  [modeCount]stress.Handle
}

func newOurs() (o *ours, err error) {
	config := stress.Config{Seed: 1}
	for i := range modeCount {
		config.Modes = append(config.Modes, stress.Mode{Name: modeName(i), Weight: float64(modeWeight(i))})
	}
	o = &ours{}
	o.selector, err = stress.New(config)
	for i := range o.handles {
		o.handles[i] = o.selector.Handle(modeName(i))
	}
	return o, err
}

func (o *ours) decide(name string) (on uint64) {
	method := o.selector.Method(name)
	for i := 0; i < modeCount; i += 4 {
		h := (*[4]stress.Handle)(o.handles[i:])
		on += on + bit(method.Enabled(h[0]))
		on += on + bit(method.Enabled(h[1]))
		on += on + bit(method.Enabled(h[2]))
		on += on + bit(method.Enabled(h[3]))
	}
	return on
}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

// ryuJIT is (hash ^ salt ^ level) % 100 < weight. It has the level folded into
// each salt, and needs no division: x%100 < w just when x*hundredth < w*hundredth
// in 64 bits.
type ryuJIT [modeCount]ryuJITMode

type ryuJITMode struct{ salt, bound uint64 }

const (
	hundredth = 1<<64/100 + 1
	level     = 1
)

func newRyuJIT() *ryuJIT {
	var r ryuJIT
	for i := range r {
		r[i].salt, r[i].bound = uint64(stringHash(modeName(i))^level), uint64(modeWeight(i))*hundredth
	}
	return &r
}

func stringHash(name string) uint32 {
	h := uint32(5381)
	for i := range len(name) {
		h = h*33 ^ uint32(int8(name[i]))
	}
	return h
}

func (r *ryuJIT) decide(name string) (on uint64) {
	h := uint64(stringHash(name))
	for i := 0; i < modeCount; i += 4 {
		m := (*[4]ryuJITMode)(r[i:])
		on = m[3].shiftInto(m[2].shiftInto(m[1].shiftInto(m[0].shiftInto(on, h), h), h), h)
	}
	return on
}

func (m *ryuJITMode) shiftInto(on, hash uint64) uint64 {
	_, inside := bits.Sub64((hash^m.salt)*hundredth, m.bound, 0)
	on, _ = bits.Add64(on, on, inside)
	return on
}

func timeGo() error {
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	names := strings.Split(strings.TrimSuffix(string(input), "\n"), "\n")
	jitstress, err := newOurs()
	if err != nil {
		return err
	}
	formula := newRyuJIT()
	enabled := 0
	for range *passes {
		ourTime, on := timePass(names, jitstress.decide)
		theirTime, _ := timePass(names, formula.decide)
		fmt.Println(ourTime, theirTime)
		enabled = on
	}
	fmt.Println(enabled)
	return nil
}

func timePass(names []string, decide func(string) uint64) (nanoseconds float64, enabled int) {
	start := time.Now()
	for _, name := range names {
		enabled += bits.OnesCount64(decide(name))
	}
	return float64(time.Since(start)) / float64(len(names)), enabled
}
