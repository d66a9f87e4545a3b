package stress_test

import (
	"fmt"
	"log"

	"github.com/jitstress/jitstress/stress"
)

func ExampleNew() {
	for round := range uint64(2) {
		selector, err := stress.New(stress.Config{Modes: []stress.Mode{{Name: "no-inline", Weight: 50}}, Seed: 1, Round: round})
		if err != nil {
			log.Fatal(err)
		}
		// At weight 50, every method gets the mode in one of two rounds.
		fmt.Println(round, selector.Enabled("List.Add", "no-inline"), selector.Enabled("Map.Put", "no-inline"))
	}
	// Output:
	// 0 true true
	// 1 false false
}

func ExampleFromEnv() {
	selector, err := stress.FromEnv()
	if err != nil {
		log.Fatal(err)
	}
	// Outside the jitstress command, every mode is off and metrics go nowhere.
	fmt.Println(selector.Enabled("List.Add", "no-inline"))
	selector.Metric("compiled_methods", 1)
	// Output: false
}

func ExampleSelector_Method() {
	selector, err := stress.New(stress.Config{Seed: 1, Modes: []stress.Mode{
		{Name: "no-inline", Weight: 50},
		{Name: "spill-all", Weight: 25},
	}})
	if err != nil {
		log.Fatal(err)
	}
	noInline, spillAll := selector.Handle("no-inline"), selector.Handle("spill-all")

	for _, name := range []string{"List.Add", "Map.Put", "Set.Union", "Queue.Pop"} {
		method := selector.Method(name)
		fmt.Println(name, method.Enabled(noInline), method.Enabled(spillAll))
	}
	// Output:
	// List.Add true false
	// Map.Put true false
	// Set.Union true false
	// Queue.Pop true true
}
