package main

import "fmt"

func (b *bench) selection() {
	header("Weight", "Scheme", "Worst correlation", "Modes that never meet", "Distinct combinations", "Rounds to cover")
	for _, weight := range []string{"50", "5"} {
		result, _ := ask[struct {
			Schemes []struct {
				Scheme       string
				WorstPair    struct{ Phi float64 } `json:"worst_pair"`
				NeverMeet    int                   `json:"never_meet"`
				Combinations int
				Rounds       int `json:"rounds_to_cover"`
			}
		}](b, "coverage", "--weight", weight)
		for _, s := range result.Schemes {
			row(weight, s.Scheme, fmt.Sprintf("%.3f", s.WorstPair.Phi), fmt.Sprint(s.NeverMeet), fmt.Sprint(s.Combinations), fmt.Sprint(s.Rounds))
		}
	}
}
