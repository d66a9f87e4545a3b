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

type compiler struct {
	selector                           *stress.Selector
	noFolding, shiftForDivide, padCode stress.Handle
}

func (c compiler) compile(name string, body []op) (code []op) {
	method := c.selector.Method(name)
	if method.Enabled(c.padCode) {
		code = append(code, op{'*', 1})
	}
	for _, next := range body {
		last := len(code) - 1
		switch {
		case next.code == '+' && last >= 0 && code[last].code == '+' && !method.Enabled(c.noFolding):
			code[last].operand += next.operand
		case next == op{'/', 4} && method.Enabled(c.shiftForDivide):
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
	selector, err := stress.FromEnv()
	if err != nil {
		log.Fatal(err)
	}
	c := compiler{selector, selector.Handle("no-folding"), selector.Handle("shift-for-divide"), selector.Handle("pad-code")}
	operations := 0
	for _, method := range program {
		code := c.compile(method.name, method.body)
		operations += len(code)
		fmt.Printf("%s(10) = %d\n", method.name, execute(code, 10))
	}
	selector.Metric("compiled_methods", float64(len(program)))
	selector.Metric("operations", float64(operations))
}
