package shrink

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jitstress/jitstress/internal/program/compiler"
	"github.com/jitstress/jitstress/internal/program/source"
)

// A step is one way of making the best program smaller.
type step struct {
	name string
	run  func(context.Context) error
}

// tiers go from the steps that gain the most for a run to those that gain the least.
func (s *search) tiers() [][]step {
	if s.project.Language == nil {
		return [][]step{
			{{"files", s.together(source.WholeFile)}, {"blocks and lines", s.byGroup(source.Line)}},
			{{"runs of lines", s.lineRuns}},
		}
	}
	// A brief walk is enough where the faulty code is merely buried, and keeps the program's own calls of it.
	const brief = 16
	unused := step{"unused code", s.together(source.Unused)}
	return [][]step{
		{
			{"direct calls", s.shortcut(manyLines)}, unused, {"code that never runs", s.cold}, {"statements", s.walk(brief)},
			{"direct calls", s.shortcut(fewLines)}, {"statements", s.walk(0)}, {"one file", s.merge},
		},
		{
			{"modifiers", s.modifiers}, {"helpers", s.oneByOne(source.InlineMethod)}, unused,
			{"branches", s.oneAtATime(source.Branch)}, {"variables", s.oneByOne(source.InlineVariable)},
			{"signatures", s.oneByOne(source.Signature)}, {"members", s.oneAtATime(source.Member, source.Clause)},
		},
		{{"layout", s.format}, {"expressions", s.oneAtATime(source.Expression)}},
	}
}

// shrink cuts until nothing more can go.
func (s *search) shrink(ctx context.Context) error {
	for {
		if err := s.exhaust(ctx, s.tiers()); err != nil {
			return err
		}
		before := s.best
		if err := s.compileEarly(ctx); err != nil {
			return err
		}
		if slices.Equal(before, s.best) {
			s.thorough = true
			err := s.round(ctx, slices.Concat(s.tiers()...))
			s.thorough = false
			if err != nil {
				return err
			}
		}
		if s.best.Weight() >= before.Weight() {
			break
		}
	}
	if s.project.Language == nil {
		return nil
	}
	return s.round(ctx, []step{{"constants", s.constants}, {"braces", s.together(source.Braces)}, {"layout", s.format}})
}

// exhaust goes down the tiers, and back to the first after any gain.
func (s *search) exhaust(ctx context.Context, tiers [][]step) error {
	for tier := 0; tier < len(tiers); {
		before := s.best.Weight()
		if err := s.round(ctx, tiers[tier]); err != nil {
			return err
		}
		tier++
		if s.best.Weight() < before {
			tier = 0
		}
	}
	return nil
}

// round takes some steps, and then checks that luck has not let the failure slip away.
func (s *search) round(ctx context.Context, steps []step) error {
	start, asked := s.best, s.question
	for _, step := range steps {
		s.show(step.name)
		if err := step.run(ctx); err != nil {
			return err
		}
	}
	if slices.Equal(start, s.best) && s.question.Rate == asked.Rate {
		return nil
	}
	if err := s.benches[0].load(ctx, s.best); err != nil {
		return err
	}
	measured := s.question
	if err := measured.measure(ctx, s.benches[0], s.trialLimit()); err != nil {
		return err
	}
	if measured.Rate.Failures == 0 {
		return errors.Join(s.refuse(s.verdictKey(s.best)), s.adopt(start, asked))
	}
	s.question = measured
	_, err := s.writeSources()
	return err
}

// compileEarly tries compilation before the first call in place of warm-up, and keeps it if that saves a line.
func (s *search) compileEarly(ctx context.Context) error {
	if err := s.benches[0].load(ctx, s.best); err != nil {
		return err
	}
	mode, usable := s.isolation.Mode(s.isolation.Profile.Roles.Early)
	if !usable || s.question.Stress.Names(mode.Name) {
		return nil
	}
	s.show("warm-up")
	start, asked := s.best, s.question
	for seed := range seedsWhenThorough {
		changed, err := s.prefer(ctx, with(asked.Stress, mode).Reseeded(seed))
		if err != nil {
			return err
		}
		if changed {
			break
		}
		if !asked.Stress.Seeded() || seed == seedsWhenThorough-1 {
			return nil
		}
	}
	steps := s.tiers()[0]
	if s.project.Language != nil {
		steps = []step{{"warm-up", s.walk(0)}, {"warm-up", s.oneAtATime(source.Branch)}}
	}
	err := s.round(ctx, steps)
	if s.best.Weight() >= start.Weight() {
		s.question = asked
	}
	return err
}

func (s *search) plan(ctx context.Context) (*source.Plan, error) {
	if s.planned != nil {
		return s.planned, nil
	}
	language := s.project.Language
	if language == nil {
		s.planned = source.NewPlan(s.best, source.Outline{}, source.Anchors{})
		return s.planned, nil
	}
	outline, err := language.Compiler.Outline(ctx, s.best)
	if err != nil {
		return nil, fmt.Errorf("the compiler could not describe the program: %w", err)
	}
	s.planned = source.NewPlan(s.best, outline, source.Anchors{IsEntry: language.IsEntry, Needed: s.needed()})
	return s.planned, nil
}

// passOver is a step that tries the chunks which a function makes of the plan.
func (s *search) passOver(chunks func(*source.Plan) [][]source.Cut) func(context.Context) error {
	return func(ctx context.Context) error {
		plan, err := s.plan(ctx)
		if err != nil {
			return err
		}
		return s.newPass(plan, chunks(plan)).run(ctx)
	}
}

// together suits cuts that can nearly all be made.
func (s *search) together(kind source.Kind) func(context.Context) error {
	return s.passOver(func(plan *source.Plan) [][]source.Cut { return [][]source.Cut{plan.Cuts(kind)} })
}

// oneAtATime suits cuts that are mostly refused, or that exclude each other.
func (s *search) oneAtATime(kinds ...source.Kind) func(context.Context) error {
	return s.passOver(func(plan *source.Plan) [][]source.Cut { return singly(slices.Concat(plan.Groups(kinds...)...)) })
}

func (s *search) byGroup(kind source.Kind) func(context.Context) error {
	return s.passOver(func(plan *source.Plan) [][]source.Cut { return plan.Groups(kind) })
}

// oneByOne plans afresh after each gain, for cuts that move text about.
func (s *search) oneByOne(kind source.Kind) func(context.Context) error {
	return func(ctx context.Context) error {
		for {
			plan, err := s.plan(ctx)
			if err != nil {
				return err
			}
			p := s.newPass(plan, singly(plan.Cuts(kind)))
			p.once = true
			if err := p.run(ctx); err != nil || s.planned == plan {
				return err
			}
		}
	}
}

// walk follows the calls from the entry point, so that a cut high up spares the runs for all below it.
func (s *search) walk(patience int) func(context.Context) error {
	return func(ctx context.Context) error {
		if patience > 0 && s.best.Lines() < fewLines {
			return nil
		}
		plan, err := s.plan(ctx)
		if err != nil {
			return err
		}
		var chunks [][]source.Cut
		for _, group := range plan.Groups(source.Body, source.Statement, source.Element, source.Expression) {
			if group[0].Kind == source.Expression || len(group) == 1 {
				chunks = append(chunks, singly(group)...)
			} else {
				chunks = append(chunks, split(group)...) // all of it would be the same as an earlier cut
			}
		}
		p := s.newPass(plan, chunks)
		p.patience = patience
		p.wanted = func(draft source.Draft, cut source.Cut) bool {
			return cut.Kind != source.Expression || draft.Orphans(cut)
		}
		return p.run(ctx)
	}
}

// constants leaves the loop counts and pauses of a program that races with the
// compiler, since the least that fail on this machine would pass on the next.
func (s *search) constants(ctx context.Context) error {
	if !s.isolation.Profile.Settings.Foreground.Matches(s.question.Stress.Settings()...) {
		return nil
	}
	return s.oneAtATime(source.Constant)(ctx)
}

// modifiers saves no line, but lets code move between classes.
func (s *search) modifiers(ctx context.Context) error {
	if len(s.best) > 1 {
		return nil
	}
	return s.together(source.Modifier)(ctx)
}

func (s *search) lineRuns(ctx context.Context) error {
	for _, length := range []int{3, 2, 1} {
		err := s.passOver(func(plan *source.Plan) [][]source.Cut { return singly(plan.LineRuns(length)) })(ctx)
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *search) merge(ctx context.Context) error {
	plan, err := s.plan(ctx)
	if err != nil {
		return err
	}
	merged, err := s.project.Language.Compiler.Format(ctx, plan.Merged(s.project.Language.Extension))
	if _, rejected := errors.AsType[*compiler.RejectedError](err); rejected {
		return s.format(ctx)
	}
	if err == nil {
		err = s.offer(ctx, merged)
	}
	if err == nil && !slices.Equal(s.best, merged) {
		return s.format(ctx)
	}
	return err
}

func (s *search) format(ctx context.Context) error {
	formatted, err := s.project.Language.Compiler.Format(ctx, s.best)
	if err != nil {
		return err
	}
	return s.offer(ctx, formatted)
}
