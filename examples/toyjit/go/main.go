// A toy JIT that takes part in jitstress through package stress. It compiles
// chains of arithmetic, and has one bug that only stress brings out. Its twin
// in C makes the same decisions and prints the same results.
package main

import (
	"fmt"
	"log"

	"github.com/jitstress/jitstress/stress"
)

type op struct {
	code    byte // +, *, / or > for a shift
	operand int
}

var program = []struct {
	name string
	body []op
}{
	{"Cart.total", []op{{'+', 5}, {'+', 7}, {'*', 3}}},
	{"Cart.quarter", []op{{'*', 9}, {'/', 4}}},
	{"Ledger.refund", []op{{'+', -20}, {'+', -3}, {'/', 4}}},
	{"Ledger.double", []op{{'*', 2}}},
}

var modes = []stress.Mode{
	{Name: "no-folding", Weight: 25, Cure: true},
	{Name: "shift-for-divide", Weight: 25},
	{Name: "pad-code", Weight: 50, Process: true},
	{Name: "interpret", Reference: true},
}

type compiler struct {
	selector                                      *stress.Selector
	noFolding, shiftForDivide, padCode, interpret stress.Handle
}

func (c compiler) compile(name string, body []op) (code []op) {
	method := c.selector.Method(name)
	if method.Enabled(c.interpret) {
		return body
	}
	if method.Enabled(c.padCode) {
		nothing := []op{{'*', 1}, {'/', 1}, {'>', 0}}
		code = append(code, nothing[method.Value(c.padCode)%3])
	}
	for i, next := range body {
		last, site := len(code)-1, fmt.Sprint("op ", i+1)
		switch {
		case next.code == '+' && last >= 0 && code[last].code == '+' && !method.EnabledAt(c.noFolding, site):
			code[last].operand += next.operand
		case next == op{'/', 4} && method.EnabledAt(c.shiftForDivide, site):
			code = append(code, op{'>', 2}) // the bug: a shift rounds down, and a division toward zero
		default:
			code = append(code, next)
		}
	}
	return code
}

func execute(code []op, x int) int {
	for _, next := range code {
		switch next.code {
		case '+':
			x += next.operand
		case '*':
			x *= next.operand
		case '/':
			x /= next.operand
		case '>':
			x >>= next.operand
		}
	}
	return x
}

func main() {
	selector, err := stress.FromEnv(modes...)
	if err != nil {
		log.Fatal(err)
	}
	c := compiler{selector, selector.Handle("no-folding"), selector.Handle("shift-for-divide"), selector.Handle("pad-code"), selector.Handle("interpret")}
	for _, method := range program {
		code := c.compile(method.name, method.body)
		selector.Add("compiled_methods", 1)
		selector.Add("operations", float64(len(code)))
		fmt.Printf("%s(10) = %d\n", method.name, execute(code, 10))
	}
}
