package main

import (
	"fmt"
	"slices"
	"strings"
)

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func table(title string, columns ...string) {
	fmt.Printf("\n## %s\n\n", title)
	row(columns...)
	row(slices.Repeat([]string{"---"}, len(columns))...)
}

func seconds(value float64) string { return fmt.Sprintf("%.2f s", value) }

// tally counts how often something held.
type tally struct{ held, of int }

// count records one answer, and returns it as a table's cell.
func (t *tally) count(held bool) string {
	t.of++
	if !held {
		return "no"
	}
	t.held++
	return "yes"
}

func (t tally) String() string { return fmt.Sprintf("%d of %d", t.held, t.of) }
