package source

import "slices"

// Draft is a plan's program under some of its cuts. It never changes.
type Draft struct {
	plan *Plan
	// sweeps says that a cut takes with it the declarations that only it used.
	sweeps bool
	// chosen are the cuts' own edits, and edits also has what they swept away.
	chosen, edits []Edit
	gone          gaps
}

// Draft starts with no cut.
func (p *Plan) Draft(sweeps bool) Draft { return Draft{plan: p, sweeps: sweeps} }

// Edited makes the draft's program.
func (d Draft) Edited() Edited { return d.plan.Program.Apply(d.edits) }

// Allows reports whether a cut still has the text that it was made for.
func (d Draft) Allows(cut Cut) bool {
	return !slices.ContainsFunc(cut.Edits, func(edit Edit) bool {
		if edit.Text == "" && len(cut.Edits) == 1 {
			return d.gone.hold(edit.Span)
		}
		return d.gone.touch(edit.Span) && (len(cut.Edits) > 1 || d.gone.hold(edit.Span))
	})
}

// With adds cuts, and returns those that it took. It leaves out any that would
// remove a declaration still in use. It takes none if a method that the failure
// needs would go. Either way, no compiler has to be asked.
func (d Draft) With(cuts []Cut) (Draft, []Cut) {
	g := d.plan.graph
	for len(cuts) > 0 {
		next := d
		next.chosen = slices.Clone(d.chosen)
		for _, cut := range cuts {
			next.chosen = append(next.chosen, cut.Edits...)
		}
		next.edits = next.chosen
		next.gone = gapsOf(next.chosen)
		if movesText(cuts[0].Kind) {
			return next, cuts
		}
		roots := d.plan.roots
		if !d.sweeps {
			roots = g.owners
		}
		r := g.reach(roots, next.gone)
		if len(r.dangling) > 0 {
			cuts = d.sparing(cuts, r.dangling)
			continue
		}
		for _, overloads := range d.plan.needed {
			if !slices.ContainsFunc(overloads, func(method int) bool { return r.live[method] }) {
				return d, nil
			}
		}
		next.edits = slices.Clone(next.chosen)
		for _, orphan := range g.dead(r) {
			next.edits = append(next.edits, Edit{Span: g.declarations[orphan].Span})
		}
		next.gone = gapsOf(next.edits)
		return next, cuts
	}
	return d, nil
}

// movesText reports whether a kind of cut copies uses to where the outline does not see them.
func movesText(kind Kind) bool {
	return kind == InlineMethod || kind == InlineVariable || kind == Signature
}

// sparing drops the cuts that remove any of some declarations. It drops all if none is to blame.
func (d Draft) sparing(cuts []Cut, declarations []int) []Cut {
	var wanted []Edit
	for _, declaration := range declarations {
		wanted = append(wanted, Edit{Span: d.plan.graph.declarations[declaration].Span})
	}
	spared := gapsOf(wanted)
	kept := slices.DeleteFunc(slices.Clone(cuts), func(cut Cut) bool {
		return slices.ContainsFunc(cut.Edits, func(edit Edit) bool { return spared.touch(edit.Span) })
	})
	if len(kept) == len(cuts) {
		return nil
	}
	return kept
}

// Orphans reports whether a cut would leave a method or type unused.
func (d Draft) Orphans(cut Cut) bool {
	g := d.plan.graph
	own := gapsOf(cut.Edits)
	calls := slices.ContainsFunc(g.usesIn[d.plan.ownerOf(cut)], func(use int) bool {
		kind := g.declarations[g.uses[use].Of].Kind
		return (kind == Method || kind == Type) && own.hold(g.uses[use].Span)
	})
	if !calls {
		return false
	}
	next, _ := d.With([]Cut{cut})
	return slices.ContainsFunc(next.edits[len(next.chosen):], func(orphan Edit) bool { return !d.gone.hold(orphan.Span) })
}
