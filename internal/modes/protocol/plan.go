package protocol

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/jitstress/jitstress/internal/modes/selection"
)

// planHead holds the kinds of a plan's first lines, in their order.
var planHead = [...]string{"jitstress-plan", "seed", "round"}

// WritePlan saves a plan for a target to load.
func WritePlan(path string, plan selection.Plan) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(encodePlan(file, plan), file.Close())
}

func encodePlan(w io.Writer, plan selection.Plan) error {
	buffered := bufio.NewWriter(w)
	write := func(fields ...string) {
		_, _ = buffered.Write(appendLine(buffered.AvailableBuffer(), fields...)) // Flush returns the first error
	}
	for i, value := range [...]string{version, strconv.FormatUint(plan.Seed, 10), strconv.FormatUint(plan.Round, 10)} {
		write(planHead[i], value)
	}
	for _, mode := range plan.Modes {
		write("mode", mode.Name, strconv.Itoa(mode.Points), mode.Key)
	}
	for _, rule := range plan.Rules {
		kind := "forbid"
		if rule.Force {
			kind = "force"
		}
		write(kind, rule.Mode, rule.Pattern)
	}
	for _, pair := range plan.Pairs {
		if pair.Site == "" {
			write("pair", pair.Mode, pair.Method)
		} else {
			write("site", pair.Mode, pair.Method, pair.Site)
		}
	}
	return buffered.Flush()
}

// ReadPlan loads a plan. selection.NewDecider checks the names in it.
func ReadPlan(path string) (selection.Plan, error) {
	file, err := os.Open(path)
	if err != nil {
		return selection.Plan{}, err
	}
	defer func() { _ = file.Close() }()
	plan, err := decodePlan(file)
	if err != nil {
		return selection.Plan{}, fmt.Errorf("%s: %w", path, err)
	}
	return plan, nil
}

func decodePlan(r io.Reader) (plan selection.Plan, err error) {
	lines := 0
	err = readLines(r, func(number int, fields []string) error {
		lines = number
		if number <= len(planHead) {
			return decodeHead(&plan, planHead[number-1], fields)
		}
		return decodeEntry(&plan, fields)
	})
	if err == nil && lines < len(planHead) {
		err = fmt.Errorf("the plan ends before its %s line", planHead[lines])
	}
	return plan, err
}

func decodeHead(plan *selection.Plan, kind string, fields []string) (err error) {
	switch {
	case len(fields) != 2 || fields[0] != kind:
		err = fmt.Errorf("expected %s, a tab and a number", kind)
	case kind == "seed":
		plan.Seed, err = strconv.ParseUint(fields[1], 10, 64)
	case kind == "round":
		plan.Round, err = strconv.ParseUint(fields[1], 10, 64)
	case fields[1] != version:
		err = fmt.Errorf("the plan has version %q and this target reads version %s; build it with a newer package stress", fields[1], version)
	}
	return err
}

func decodeEntry(plan *selection.Plan, fields []string) error {
	switch kind := fields[0]; {
	case kind == "mode" && len(fields) == 4 && len(plan.Rules)+len(plan.Pairs) == 0:
		mode, err := decodeMode(fields[1], fields[2], fields[3])
		plan.Modes = append(plan.Modes, mode)
		return err
	case (kind == "force" || kind == "forbid") && len(fields) == 3:
		plan.Rules = append(plan.Rules, selection.Rule{Mode: fields[1], Pattern: fields[2], Force: kind == "force"})
	case kind == "pair" && len(fields) == 3:
		plan.Pairs = append(plan.Pairs, selection.Pair{Mode: fields[1], Method: fields[2]})
	case kind == "site" && len(fields) == 4 && fields[3] != "":
		plan.Pairs = append(plan.Pairs, selection.Pair{Mode: fields[1], Method: fields[2], Site: fields[3]})
	default:
		return fmt.Errorf("a %.40q line of %d fields does not belong here", kind, len(fields))
	}
	return nil
}

func decodeMode(name, points, key string) (selection.Mode, error) {
	number, err := strconv.ParseUint(points, 10, 64)
	if err != nil || number > selection.FullPoints {
		return selection.Mode{}, fmt.Errorf("points %q are not a number from 0 to %d", points, selection.FullPoints)
	}
	return selection.Mode{Name: name, Points: int(number), Key: key}, nil
}
