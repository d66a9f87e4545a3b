package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// watchFailures notes how much CPU a sweep has used when it keeps the folder of a
// failing round, which is before it reruns anything. The returned function ends
// the watch, and gives the seconds by round. It needs Linux.
func watchFailures(pid int, out string) (stop func() map[int]float64) {
	stopped, answer := make(chan struct{}), make(chan map[int]float64)
	go func() {
		cpuAt := map[int]float64{}
		for tick := time.Tick(5 * time.Millisecond); ; {
			select {
			case <-stopped:
				answer <- cpuAt
				return
			case <-tick:
			}
			folders, _ := os.ReadDir(filepath.Join(out, "failures")) // absent until a round fails
			for _, folder := range folders {
				var round int
				if _, err := fmt.Sscanf(folder.Name(), "round-%d", &round); err == nil && cpuAt[round] == 0 {
					cpuAt[round] = cpuWithKeepers(pid)
				}
			}
		}
	}()
	return func() map[int]float64 {
		close(stopped)
		return <-answer
	}
}

// cpuWithKeepers adds the processes through which a sweep starts its runs, and which reap those.
func cpuWithKeepers(pid int) float64 {
	seconds := cpuSoFar(pid)
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list) // the thread may have ended
		for child := range bytes.FieldsSeq(children) {
			keeper, _ := strconv.Atoi(string(child))
			seconds += cpuSoFar(keeper)
		}
	}
	return seconds
}

// cpuSoFar is that of a process and its ended children, or 0 if it has gone.
func cpuSoFar(pid int) (seconds float64) {
	// Among the fields after the name: user and system time, its own and the children's.
	const first, end, ticksPerSecond = 11, 15, 100
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) < end {
		return 0
	}
	for _, field := range fields[first:end] {
		ticks, _ := strconv.Atoi(string(field))
		// Each is rounded down, so a whole tick more never flatters the sweep.
		seconds += float64(ticks+1) / ticksPerSecond
	}
	return seconds
}
