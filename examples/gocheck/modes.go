// Package gocheck shows how a JIT written in Go pins its stress modes: its test
// runs jitstress check on the very list that it gives to stress.New.
package gocheck

import "github.com/jitstress/jitstress/stress"

// Config is what the JIT gives to stress.New.
var Config = stress.Config{
	Seed: 1,
	Modes: []stress.Mode{
		{Name: "SpillEverything", Weight: 10},
		{Name: "NoInlining", Weight: 25},
		{Name: "ShuffleBlocks", Weight: 50, Key: "ReverseBlocks"},
	},
}
