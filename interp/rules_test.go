package interp_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/merun-rules/merun/interp"
	"github.com/spf13/afero"
)

// load reads pairs of a file's name and its text, and loads them all in that order.
func load(t testing.TB, namesAndTexts ...string) (*interp.Rules, error) {
	t.Helper()
	files := afero.NewMemMapFs()
	var names []string
	for i := 0; i < len(namesAndTexts); i += 2 {
		if err := afero.WriteFile(files, namesAndTexts[i], []byte(namesAndTexts[i+1]), 0o644); err != nil {
			t.Fatal(err)
		}
		names = append(names, namesAndTexts[i])
	}
	return interp.Load(t.Context(), files, names...)
}

func mustLoad(t testing.TB, text string) *interp.Rules {
	t.Helper()
	rules, err := load(t, "rules.mer", text)
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func faultsIn(t *testing.T, rules *interp.Rules, loadError error) (faults interp.Faults) {
	t.Helper()
	if errors.As(loadError, &faults) {
		return faults
	}
	outcomes, err := rules.Test(t.Context(), nil)
	if err != nil || len(outcomes) == 0 {
		t.Fatalf("no examples ran: %v", err)
	}
	for _, outcome := range outcomes {
		faults = append(faults, outcome.Faults...)
	}
	return faults
}

// A row cannot hold a comment, so its fault is written above it, after "fault below:".
var expectedFault = regexp.MustCompile(`# fault( below)?: (.*)`)

// TestRules loads each file or folder in testdata/rules, and runs its examples if it loads. The faults
// must be exactly those written beside the lines.
func TestRules(t *testing.T) {
	cases, _ := filepath.Glob("testdata/rules/*")
	for _, path := range cases {
		t.Run(filepath.Base(path), func(t *testing.T) {
			names, _ := filepath.Glob(filepath.Join(path, "*.mer"))
			if names == nil {
				names = []string{path}
			}
			expected := map[string]string{}
			for _, name := range names {
				text, err := os.ReadFile(name)
				if err != nil {
					t.Fatal(err)
				}
				for i, line := range strings.Split(string(text), "\n") {
					if match := expectedFault.FindStringSubmatch(line); match != nil {
						expected[fmt.Sprintf("%s:%d", name, i+1+min(len(match[1]), 1))] = match[2]
					}
				}
			}
			rules, err := interp.Load(t.Context(), interp.Folders("testdata"), names...)
			for _, found := range faultsIn(t, rules, err) {
				line, _ := found.Source.Position(found.Start)
				place, said := fmt.Sprintf("%s:%d", found.Source.Name, line), interp.Faults{found}.Error()
				if want, ok := expected[place]; !ok || !strings.Contains(said, want) {
					t.Errorf("%s\n\twant %q", said, want)
				}
				delete(expected, place)
			}
			for place, want := range expected {
				t.Errorf("%s: no fault, want %q", place, want)
			}
		})
	}
}

func TestSpecExamples(t *testing.T) {
	spec, err := os.ReadFile("../spec.md")
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{}
	for _, block := range regexp.MustCompile("(?s)```mer( house)?\n(.*?)```").FindAllStringSubmatch(string(spec), -1) {
		texts[block[1]] += block[2] + "\n"
	}
	rules, err := load(t, "game.mer", texts[""], "house.mer", texts[" house"])
	if faults := faultsIn(t, rules, err); len(faults) > 0 {
		t.Error(faults)
	}
}
