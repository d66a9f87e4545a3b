package cli

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/jitstress/jitstress/internal/testenv"
)

var update = flag.Bool("update", false, "write docs/commands.md again")

const referenceHeading = `# Commands

<!-- Made from the commands' help by: go test ./internal/cli -run Reference -update -->

Every command exits 0 when it finds nothing, 1 on a finding, 2 when the job could not be done, and 130 when
interrupted. All take ` + "`--json`, and `--help`" + ` adds examples.
`

// sharedBy is how many commands must have a flag for it to be described only once.
const sharedBy = 3

func TestReferenceMatchesTheHelp(t *testing.T) {
	path, want := testenv.Checkout("docs/commands.md"), reference((&app{}).rootCommand().Commands())
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("docs/commands.md is out of date; run this test with -update:\n%s", diff)
	}
}

func reference(commands []*cobra.Command) string {
	users := map[string]int{}
	for _, cmd := range commands {
		cmd.Flags().VisitAll(func(f *pflag.Flag) { users[flagItem(f)]++ })
	}
	var page strings.Builder
	var shared []string
	page.WriteString(referenceHeading)
	for _, cmd := range commands {
		var own, others []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if users[flagItem(f)] < sharedBy {
				own = append(own, flagItem(f))
				return
			}
			others = append(others, "`--"+f.Name+"`")
			shared = append(shared, flagItem(f))
		})
		about := cmd.Long
		if about == "" {
			about = cmd.Short + "."
		}
		fmt.Fprintf(&page, "\n## %s\n\n```\n%s\n```\n\n%s\n", cmd.Name(), cmd.UseLine(), about)
		if len(own) > 0 {
			page.WriteString("\n" + strings.Join(own, ""))
		}
		if len(others) > 0 {
			fmt.Fprintf(&page, "\n[Shared flags](#shared-flags): %s.\n", strings.Join(others, ", "))
		}
	}
	slices.Sort(shared)
	return page.String() + "\n## Shared flags\n\n" + strings.Join(slices.Compact(shared), "")
}

func flagItem(f *pflag.Flag) string {
	value, usage := pflag.UnquoteUsage(f)
	if f.NoOptDefVal != "" {
		value = ""
	}
	if !slices.Contains([]string{"", "0", "0s", "false", "[]"}, f.DefValue) {
		usage += " (default " + f.DefValue + ")"
	}
	return fmt.Sprintf("- `%s`: %s\n", strings.TrimSpace("--"+f.Name+" "+value), strings.ReplaceAll(usage, "*", `\*`))
}
