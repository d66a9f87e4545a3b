package catalog

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const header = `// #define STRESS_MODES STRESS_MODE(IN_A_COMMENT)
enum class Reason { NONE, STRESS_POISON_IMPLICIT_BYREFS };
const char quote = '"', *opener = "/*";

#define STRESS_MODES                                         \
                                                             \
    STRESS_MODE(NONE)                                        \
    /* "quotes", COUNT_VARN and STRESS_MODE(RETIRED) */      \
    STRESS_MODE(REGS) STRESS_MODE( LCL_FLDS )                \
    STRESS_MODE(64RSLT_MUL)/* isn't spaced, and
                              runs on */                     \
    STRESS_MODE(COUNT_VARN)                                  \
    STRESS_MODE(BRAND_NEW)                                   \
    STRESS_MODE(COUNT)

enum compStressArea {
#define STRESS_MODE(mode) STRESS_##mode,
    STRESS_MODES
};
`

func describe(c *Catalog) []string {
	var lines []string
	for _, m := range c.Modes {
		lines = append(lines, fmt.Sprintf("%s enum=%d after=%v weight=%v sites=%v variable=%v assumed=%v",
			m.Name, m.Enum, m.AfterVarn, m.Weight, m.Sites, m.VariableSite, m.Assumed))
	}
	return lines
}

func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestHeaderAsUsersSaveIt(t *testing.T) {
	want := []string{
		"STRESS_REGS enum=1 after=false weight=50 sites=[] variable=false assumed=true",
		"STRESS_LCL_FLDS enum=2 after=false weight=5 sites=[] variable=false assumed=false",
		"STRESS_64RSLT_MUL enum=3 after=false weight=20 sites=[] variable=false assumed=false",
		"STRESS_BRAND_NEW enum=5 after=true weight=50 sites=[] variable=false assumed=true",
	}
	files := map[string]string{
		"compiler.h": header,
		"no-ending":  header,
		"WINDOWS.H":  "\ufeff" + strings.ReplaceAll(header, "\n", "\r\n"),
		"latin1.h":   "// caf\xe9\n" + header,
	}
	root := writeFiles(t, files)
	for name := range files {
		c, err := Load(filepath.Join(root, name))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, describe(c)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestHeaderTellsItsScheme(t *testing.T) {
	const whole = header + "#define MAX_STRESS_WEIGHT 100\nbool compStressCompile(compStressArea stressArea, unsigned weightPercentage);\n"
	for text, want := range map[string]Scheme{
		header: NameXor,
		whole:  EnumXor,
		whole + "static unsigned compStressAreaHash(compStressArea area);": NameXor,
		strings.Replace(header, "(REGS)", "(USE_CMOV)", 1):                 EnumXor,
	} {
		if c, err := parseHeader("f", text); err != nil || c.Scheme != want {
			t.Errorf("got %+v, %v; want %s", c, err, want)
		}
	}
}

func TestHeaderMistakesNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"int x;": "f has no #define STRESS_MODES",
		"\n#define STRESS_MODES STRESS_MODE(NONE)":                   "f:2: STRESS_MODES lists no modes",
		strings.Replace(header, "BRAND_NEW", "REGS", 1):              `f:13: duplicate mode "STRESS_REGS"`,
		strings.Replace(header, "(BRAND_NEW)", "(BRAND NEW)", 1):     "f:13: STRESS_MODES holds something other",
		strings.Replace(header, "(COUNT_VARN)", "(COUNT_VARN)\n", 1): "f:14: this mode is outside STRESS_MODES",
	} {
		if _, err := parseHeader("f", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFolderGivesCallSiteWeights(t *testing.T) {
	root := writeFiles(t, map[string]string{
		"src/coreclr/jit/compiler.h": header,
		"src/coreclr/jit/a.cpp": `if (compStressCompile(STRESS_BRAND_NEW, 30) || c->compStressCompile(Compiler::STRESS_BRAND_NEW,
			/* weight */ 7)) {}
			// compStressCompile(STRESS_BRAND_NEW, 99)
			puts("compStressCompile(STRESS_BRAND_NEW, 98)");
			compStressCompile(STRESS_REGS, MAX_STRESS_WEIGHT); compStressCompile(STRESS_REGS, 2 * bias);`,
		"src/coreclr/jit/sub/b.hpp": "compStressCompile(STRESS_BRAND_NEW, 30); compStressCompile(STRESS_LCL_FLDS, 8);",
		"src/coreclr/jit/notes.txt": "compStressCompile(STRESS_LCL_FLDS, 97)",
	})
	want := []string{
		"STRESS_REGS enum=1 after=false weight=100 sites=[] variable=true assumed=false",
		"STRESS_LCL_FLDS enum=2 after=false weight=8 sites=[] variable=false assumed=false",
		"STRESS_64RSLT_MUL enum=3 after=false weight=0 sites=[] variable=false assumed=false",
		"STRESS_BRAND_NEW enum=5 after=true weight=30 sites=[7 30] variable=false assumed=false",
	}
	for _, folder := range []string{root, filepath.Join(root, "src/coreclr/jit")} {
		c, err := Load(folder)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, describe(c)); diff != "" {
			t.Error(diff)
		}
	}
	if _, err := Load(t.TempDir()); err == nil || !strings.Contains(err.Error(), "no compiler.h") {
		t.Errorf("an empty folder gave %v", err)
	}
}

func TestBuiltinListsHaveTheEnumsValues(t *testing.T) {
	for name, table := range map[string]string{RyuJIT: "modes-2026.tsv", RyuJIT2023: "modes-2023-01.tsv"} {
		c, err := Load(name)
		text, readErr := os.ReadFile("testdata/" + table)
		if err != nil || readErr != nil {
			t.Fatal(err, readErr)
		}
		var got, want []string
		for _, mode := range c.Modes {
			got = append(got, fmt.Sprint(mode.Name, mode.Enum, mode.Assumed, mode.AfterVarn))
		}
		after := false
		for _, row := range strings.Split(strings.TrimSpace(string(text)), "\n")[1:] {
			fields := strings.Split(row, "\t")
			after = after || fields[0] == varnMarker
			if fields[3] != "marker" {
				want = append(want, fmt.Sprint(fields[0]+fields[1]+" ", fields[2] == "unknown", after))
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func FuzzHeader(f *testing.F) {
	f.Add(header + "compStressCompile(STRESS_REGS, 5); compStressCompile(Compiler::STRESS_REGS, x);")
	f.Fuzz(func(t *testing.T, text string) {
		c, err := parseHeader("f", text)
		if err != nil {
			return
		}
		calls := findCalls([]string{text}, nil)
		for i := range c.Modes {
			c.Modes[i].setSites(calls[c.Modes[i].Name])
		}
		if err := Validate(c.Modes); err != nil {
			t.Error(err)
		}
	})
}
