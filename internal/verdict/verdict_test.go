package verdict

import (
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/lab/minimize"
	"github.com/jitstress/jitstress/internal/trial"
)

func TestDecide(t *testing.T) {
	method, race := []string{"A::m"}, []engine.Advice{{Reason: "It races."}}
	hang, wrong := trial.Failure{Outcome: trial.Timeout}, trial.Failure{Outcome: trial.Mismatch}
	for name, c := range map[string]struct {
		Evidence
		want Verdict
		says string
	}{
		"fixed":                         {Evidence{Stored: true, Rate: minimize.Tally{Trials: 44}}, NoFailure, "44 runs"},
		"seen once":                     {Evidence{Rate: minimize.Tally{Failures: 1, Trials: 45}}, Unknown, "too rare"},
		"gone":                          {Evidence{Gone: true, Methods: method}, Unknown, "stopped"},
		"one compilation":               {Evidence{Methods: method, Tiers: []string{"C2"}}, JITBug, "A::m by C2"},
		"only a cure":                   {Evidence{Cure: "NoFolding"}, JITBug, "no one method"},
		"a hazard casts doubt":          {Evidence{Methods: method, Cure: "NoFolding", Hazards: race}, Unknown, "It races."},
		"a hazard never acquits":        {Evidence{Hazards: race}, Unknown, "no way"},
		"a variation acquits":           {Evidence{Methods: method, Variation: &race[0]}, NotTheJIT, "It races."},
		"the interpreter acquits":       {Evidence{Methods: method, InInterpreter: true}, NotTheJIT, "interpreter"},
		"two compilers":                 {Evidence{Methods: method, InBothCompilers: true}, Unknown, "either compiler"},
		"every compiler off":            {Evidence{EveryTier: true}, NotTheJIT, "every compiler off"},
		"slow or hung":                  {Evidence{Failure: hang, EveryTier: true}, Unknown, "slow code"},
		"a hang in compiled code":       {Evidence{Failure: hang, Methods: method}, Unknown, "volatile"},
		"a hang in the compiler":        {Evidence{Failure: hang, Methods: method, CompilerStuck: true}, JITBug, "compiler itself"},
		"a hazard with no method":       {Evidence{NeedsCompiler: true, Hazards: race}, Unknown, "It races."},
		"no interpreter":                {Evidence{EveryTier: true, AlwaysCompiles: true}, Unknown, "no interpreter"},
		"no interpreter, but a version": {Evidence{EveryTier: true, AlwaysCompiles: true, PassesOn: []string{"10.0.12"}}, Unknown, "not come on 10.0.12"},
		"no interpreter, but a cure":    {Evidence{EveryTier: true, AlwaysCompiles: true, Cure: "NoAVX512"}, JITBug, "every tier"},
		"no trusted output":             {Evidence{Failure: wrong, EveryTier: true, AlwaysCompiles: true, Cure: "NoAVX512"}, Unknown, "no trusted run"},
		"cures that do not help":        {Evidence{HasCures: true}, Unknown, "no mode turns the optimiser off"},
		"only a trigger":                {Evidence{Trigger: "Shuffle"}, Unknown, "follows its stress"},
	} {
		if c.Rate.Trials == 0 {
			c.Rate = minimize.Tally{Failures: 5, Trials: 5}
		}
		if got := Decide(c.Evidence); got.Verdict != c.want || !strings.Contains(got.Reason, c.says) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
