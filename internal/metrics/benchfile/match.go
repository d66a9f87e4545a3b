package benchfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Pair is one benchmark as two files give it, or as two jobs ran it.
type Pair struct {
	Name     string
	Old, New Benchmark
}

// Match pairs the benchmarks of two files, in the old file's order, and names
// those left over. Equal names pair first. The rest pair where no doubt is
// left after ignoring a class that only one file states, and then the job.
func Match(before, after File) (pairs []Pair, onlyOld, onlyNew []string) {
	if before.Format == OwnFormat && after.Format == OwnFormat && len(before.Benchmarks) == 1 && len(after.Benchmarks) == 1 {
		// These are named by their commands, which differ when the runtimes do.
		return []Pair{{before.Benchmarks[0].Name, before.Benchmarks[0], after.Benchmarks[0]}}, nil, nil
	}
	partner, taken := map[int]int{}, map[int]bool{}
	for _, key := range []func(Benchmark) [2]string{
		func(b Benchmark) [2]string { return [2]string{b.Name} },
		func(b Benchmark) [2]string { return [2]string{cmp.Or(b.id.base, b.Name), b.id.variant} },
		func(b Benchmark) [2]string { return [2]string{cmp.Or(b.id.base, b.Name)} },
	} {
		olds, news := groupBy(before.Benchmarks, key), groupBy(after.Benchmarks, key)
		for i, old := range before.Benchmarks {
			if _, paired := partner[i]; paired {
				continue
			}
			j := onlyFit(old, after, news[key(old)])
			if j >= 0 && !taken[j] && onlyFit(after.Benchmarks[j], before, olds[key(old)]) == i {
				partner[i], taken[j] = j, true
			}
		}
	}
	fullName := func(b Benchmark) string {
		return dotted(b.id.namespace, strings.TrimPrefix(b.Name, b.id.namespace+"."))
	}
	for i, b := range before.Benchmarks {
		if j, ok := partner[i]; ok {
			pairs = append(pairs, Pair{b.Name, b, after.Benchmarks[j]})
		} else {
			onlyOld = append(onlyOld, fullName(b))
		}
	}
	for j, b := range after.Benchmarks {
		if !taken[j] {
			onlyNew = append(onlyNew, fullName(b))
		}
	}
	return pairs, onlyOld, onlyNew
}

// onlyFit returns the one candidate that may be in the benchmark's class, or -1.
func onlyFit(b Benchmark, file File, candidates []int) int {
	found := -1
	for _, i := range candidates {
		if other := file.Benchmarks[i].id; sameScope(b.id.scope, other.scope) && sameScope(b.id.namespace, other.namespace) {
			if found >= 0 {
				return -1
			}
			found = i
		}
	}
	return found
}

// sameScope reports whether two dotted names agree as far as both go, from the
// right. JMH's table leaves a package out, or cuts its parts to their initials.
func sameScope(a, b string) bool {
	for last := true; a != "" && b != ""; last = false {
		i, j := strings.LastIndex(a, "."), strings.LastIndex(b, ".")
		x, y := a[i+1:], b[j+1:]
		if x != y && (last || min(len(x), len(y)) != 1 || x[0] != y[0]) {
			return false
		}
		a, b = a[:max(0, i)], b[:max(0, j)]
	}
	return true
}

// An axis splits an identity into what a comparison varies, and what it holds fixed.
type axis func(identity) (level string, fixed identity)

func byJob(id identity) (string, identity) {
	job := id.variant
	id.variant = ""
	return job, id
}

func byMethod(id identity) (method string, _ identity) {
	method, id.base, _ = strings.Cut(id.base, " [")
	return method, id
}

// Within pairs the benchmarks of a file that is a comparison by itself, and says
// how. Each is set against the baseline that the file marks, which is a job or a
// method. Without one, A is the first job, or the first of hyperfine's commands or of two benchmarks.
func Within(file File) (pairs []Pair, note string, err error) {
	all := file.Benchmarks
	for _, split := range []axis{byJob, byMethod} {
		if baseline, levels, marked := findBaseline(all, split); marked && levels > 1 {
			if pairs, note = against(all, split, baseline); pairs != nil {
				return pairs, fmt.Sprintf("A is the file's baseline, %s.%s", baseline, note), nil
			}
		}
	}
	if len(all) == 2 {
		return []Pair{{all[0].Name, all[0], all[1]}}, "", nil
	}
	if first, levels, _ := findBaseline(all, byJob); levels >= 2 {
		if pairs, note = against(all, byJob, first); pairs != nil {
			return pairs, fmt.Sprintf("The file marks no job as its baseline, so A is %s.%s", first, note), nil
		}
	}
	if file.Format == hyperfineFormat && len(all) > 2 {
		for _, b := range all[1:] {
			pairs = append(pairs, Pair{b.Name, all[0], b})
		}
		return pairs, fmt.Sprintf("A is the first command, %s.", all[0].Name), nil
	}
	return nil, "", errors.New("one file is enough only if it marks a baseline, or holds several jobs or commands, or exactly two benchmarks; give an old file and a new one")
}

// findBaseline returns the first level with the most rows that are marked as a
// baseline, and reports whether it has no others. A ratio of 1.00 may be chance.
func findBaseline(all []Benchmark, split axis) (baseline string, levels int, marked bool) {
	marks, others := map[string]int{}, map[string]int{}
	for _, b := range all {
		if level, _ := split(b.id); b.baseline {
			marks[level]++
		} else if len(b.Metrics) > 0 {
			others[level]++
		}
	}
	seen := map[string]bool{}
	for _, b := range all {
		level, _ := split(b.id)
		if len(seen) == 0 || marks[level] > marks[baseline] {
			baseline = level
		}
		seen[level] = true
	}
	return baseline, len(seen), marks[baseline] > 0 && others[baseline] == 0
}

func against(all []Benchmark, split axis, baseline string) (pairs []Pair, note string) {
	groups := groupBy(all, func(b Benchmark) identity { _, fixed := split(b.id); return fixed })
	isBaseline := func(i int) bool { level, _ := split(all[i].id); return level == baseline }
	alone := 0
	for i, b := range all {
		_, fixed := split(b.id)
		group := groups[fixed]
		if at := slices.IndexFunc(group, isBaseline); at < 0 || len(group) == 1 {
			alone++
		} else if group[at] != i {
			pair := Pair{b.Name, all[group[at]], b}
			if len(group) == 2 && fixed.variant == "" {
				pair.Name = strings.TrimSuffix(b.Name, " ("+b.id.variant+")")
			}
			pairs = append(pairs, pair)
		}
	}
	if alone > 0 {
		note = fmt.Sprintf(" Rows with no counterpart are left out: %d.", alone)
	}
	return pairs, note
}
