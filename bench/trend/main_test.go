package main

import "testing"

func TestStepsAreFoundAndQuietHistoriesStayQuiet(t *testing.T) {
	const histories = 100
	var steps tally
	alarmed := 0
	for seed := range uint64(histories) {
		suite, quiet := simulate(2*seed, 200, 30, 10), simulate(2*seed+1, 200, 30, 0)
		steps.add(suite, ours(suite), 0)
		var none tally
		if none.add(quiet, ours(quiet), 0); none.alarms > 0 {
			alarmed++
		}
	}
	if 100*steps.found < 95*steps.steps || 100*alarmed > 5*histories {
		t.Errorf("%d of %d steps were found on their night, and %d of %d quiet histories raised an alarm", steps.found, steps.steps, alarmed, histories)
	}
}
