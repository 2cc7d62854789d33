package main

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryRuleFileInTheProjectIsFormatted(t *testing.T) {
	t.Chdir(repository)
	paths := slices.DeleteFunc(filesUnder(t, ".", ".mer"), func(path string) bool { return strings.Contains(path, "testdata") })
	if len(paths) == 0 {
		t.Fatal("no rule files were found")
	}
	if output, status := merun(t.Context(), append([]string{"fmt", "--check"}, paths...)...); status != 0 {
		t.Errorf("run merun fmt -w on these:\n%s", output)
	}
}
