package report

import (
	"context"
	"encoding/json"
	"html/template"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jitstress/jitstress/internal/testenv"
)

// A frame is one page at one width and in one colour scheme.
type frame struct {
	Name, Scheme, Page string
	Width              int
}

// A sighting is what testdata/probe.html found in a frame.
type sighting struct {
	Text                    string
	Active, Overflow, Marks int
	Dark                    bool
	Contrast                float64
	MapTops                 []float64
}

func browse(t *testing.T, frames []frame) []sighting {
	t.Helper()
	chromium := testenv.Program(t, "chromium")
	var probe strings.Builder
	if err := template.Must(template.ParseFiles("testdata/probe.html")).Execute(&probe, frames); err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	file := filepath.Join(dir, "probe.html")
	if err := os.WriteFile(file, []byte(probe.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + filepath.Join(dir, "profile"), "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	var complaints strings.Builder
	cmd := exec.CommandContext(ctx, chromium, append(args, file)...)
	cmd.Stderr, cmd.WaitDelay = &complaints, 30*time.Second
	dom, err := cmd.Output()
	match := regexp.MustCompile(`<pre id="seen">(.+?)</pre>`).FindSubmatch(dom)
	if err != nil || match == nil {
		t.Fatalf("Chromium saw nothing: %v\n%s", err, complaints.String())
	}
	text, err := url.PathUnescape(string(match[1]))
	var seen []sighting
	if err != nil || json.Unmarshal([]byte(text), &seen) != nil || len(seen) != len(frames) {
		t.Fatalf("Chromium reported %s", match[1])
	}
	return seen
}

func TestPagesInChromium(t *testing.T) {
	const phone, desktop = 360, 1200
	var frames []frame
	for name, page := range map[string]string{
		"coverage": html(t, Coverage.View, coverageOf(8)),
		"variance": html(t, Variances, variancesOf(1, 32)),
		"compare":  html(t, Comparison, comparisonOf(1, 8)),
		"suite":    html(t, Comparison, comparisonOf(2, 8)),
		"report":   html(t, Sweep, sweepOf(1, 20)),
		"reports":  html(t, Sweep, sweepOf(2, 20)),
	} {
		frames = append(frames, frame{name, "light", page, desktop}, frame{name, "dark", page, phone})
	}
	for i, seen := range browse(t, frames) {
		f := frames[i]
		t.Run(f.Name+"/"+f.Scheme, func(t *testing.T) {
			if whole, begun := strings.Count(seen.Text, markup), strings.Count(seen.Text, "List"); whole == 0 || whole != begun || seen.Active > 0 {
				t.Errorf("%d of %d names stayed text, and %d elements load or run something", whole, begun, seen.Active)
			}
			if seen.Overflow > 0 {
				t.Errorf("the page is %d pixels wider than a screen of %d", seen.Overflow, f.Width)
			}
			if seen.Dark != (f.Scheme == "dark") || seen.Contrast < 4.5 {
				t.Errorf("dark is %v, and the lowest contrast is %.1f", seen.Dark, seen.Contrast)
			}
			if seen.Marks < 2 {
				t.Errorf("the charts have %d visible marks", seen.Marks)
			}
			if rows := len(slices.Compact(seen.MapTops)); f.Name == "coverage" && (len(seen.MapTops) != 3 || (rows == 1) != (f.Width == desktop)) {
				t.Errorf("%d heat maps stand in %d rows", len(seen.MapTops), rows)
			}
		})
	}
}
