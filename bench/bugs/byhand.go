package main

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/jitstress/jitstress/bench/buglist"
)

// handSearch is the result of trying, in order, what an expert would type.
type handSearch struct {
	// failing counts from 1, and is 0 if no run failed.
	failing int
	// cpu is that of a plain run and of the others up to the first failure, or of all of them.
	cpu float64
}

func searchByHand(program buglist.Program, command buglist.Command) (handSearch, error) {
	tries := dotnetTries
	if program.IsJava() {
		var err error
		tries, err = hotspotTries(command.Args[0])
		if err != nil {
			return handSearch{}, err
		}
	}
	plain, err := run(command, programLimit)
	if err != nil {
		return handSearch{}, err
	}
	search := handSearch{cpu: plain.cpu}
	for i, settings := range tries {
		tried, err := run(command.With(settings...), programLimit)
		if err != nil {
			return handSearch{}, err
		}
		search.cpu += tried.cpu
		if tried.differs(plain) {
			search.failing = i + 1
			break
		}
	}
	return search, nil
}

var dotnetTries = [][]string{
	{"DOTNET_TieredCompilation=0"},
	{"DOTNET_ReadyToRun=0"},
	{"DOTNET_TieredPGO=0"},
	{"DOTNET_EnableAVX2=0"},
	{"DOTNET_EnableHWIntrinsic=0"},
}

var stressFlag = regexp.MustCompile(`bool (Stress\w+) .*\{C2 diagnostic\}`)

// hotspotTries returns five ways of tiering, and then three seeds of all the
// Stress flags that this JVM's C2 has.
func hotspotTries(java string) ([][]string, error) {
	const unlock = "-XX:+UnlockDiagnosticVMOptions"
	listed, err := run(buglist.Command{Args: []string{java, unlock, "-XX:+PrintFlagsFinal", "-version"}}, programLimit)
	if err != nil {
		return nil, err
	}
	stress := []string{"-Xbatch", unlock}
	flags := stressFlag.FindAllStringSubmatch(listed.stdout, -1)
	if len(flags) == 0 {
		return nil, fmt.Errorf("%s lists no Stress flags: %s", java, listed.stderr)
	}
	for _, flag := range flags {
		stress = append(stress, "-XX:+"+flag[1])
	}
	tries := [][]string{
		{"-Xbatch"},
		{"-Xbatch", "-XX:-TieredCompilation"},
		{"-Xcomp"},
		{"-Xcomp", "-XX:-TieredCompilation"},
		{"-Xcomp", "-XX:TieredStopAtLevel=1"},
	}
	for seed := 1; seed <= 3; seed++ {
		tries = append(tries, slices.Concat(stress, []string{fmt.Sprint("-XX:StressSeed=", seed)}))
	}
	return tries, nil
}
