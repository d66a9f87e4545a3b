package stress_test

import (
	"fmt"
	"log"

	"github.com/jitstress/jitstress/stress"
)

func ExampleNew() {
	for round := range uint64(2) {
		selector, err := stress.New(stress.Config{Modes: []stress.Mode{{Name: "no-unroll", Weight: 50}}, Seed: 1, Round: round})
		if err != nil {
			log.Fatal(err)
		}
		// At weight 50, every method gets the mode in one of two rounds.
		fmt.Println(round, selector.Enabled("List.Add", "no-unroll"), selector.Enabled("Map.Put", "no-unroll"))
	}
	// Output:
	// 0 false false
	// 1 true true
}

func ExampleFromEnv() {
	selector, err := stress.FromEnv(
		stress.Mode{Name: "no-unroll", Weight: 50, Cure: true},
		stress.Mode{Name: "interpret", Reference: true},
	)
	if err != nil {
		log.Fatal(err)
	}
	// Outside the jitstress command, every mode is off and metrics go nowhere.
	fmt.Println(selector.Enabled("List.Add", "no-unroll"))
	selector.Add("compiled_methods", 1)
	// Output: false
}

func ExampleSelector_Method() {
	selector, err := stress.New(stress.Config{Seed: 1, Modes: []stress.Mode{
		{Name: "no-unroll", Weight: 50},
		{Name: "spill-all", Weight: 25},
	}})
	if err != nil {
		log.Fatal(err)
	}
	noUnroll, spillAll := selector.Handle("no-unroll"), selector.Handle("spill-all")

	for _, name := range []string{"List.Add", "Map.Put", "Set.Union", "Queue.Pop"} {
		method := selector.Method(name)
		fmt.Println(name, method.Enabled(noUnroll), method.Enabled(spillAll))
	}
	// Output:
	// List.Add false false
	// Map.Put false false
	// Set.Union false false
	// Queue.Pop true true
}
