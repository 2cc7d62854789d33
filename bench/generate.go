package main

import (
	"fmt"
	"strings"
)

func lines(count int, line func(i int) string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}

func manyRules(count int) string {
	return lines(count, func(i int) string {
		if i%10 == 0 {
			return fmt.Sprintf("rule r%d = %[1]d", i)
		}
		return fmt.Sprintf("rule r%d = r%d * 2 + %[1]d", i, i-1)
	})
}

// thirtyFields has six inputs, and the first of them reaches all 24 derived fields.
func thirtyFields() string {
	return "sheet Character {\n" + lines(30, func(i int) string {
		if i < 6 {
			return fmt.Sprintf("input f%d = 10", i)
		}
		return fmt.Sprintf("f%d = f%d * 2 + f%d", i, i-6, i-1)
	}) + "}\ncreate Character Sam {}\nrule changed(n) = Sam with {f0: n}\n"
}

func textTable(rows int) string {
	return "table things(name) gives cost {\n| name | cost |\n" + lines(rows, func(i int) string { return fmt.Sprintf("| thing %d | %[1]d |", i) }) + "}\n"
}

func bandTable(rows int) string {
	return "table things(n) gives cost {\n| n | cost |\n" + lines(rows, func(i int) string { return fmt.Sprintf("| %d-%d | %d |", 10*i, 10*i+9, i) }) + "}\n"
}

// manyMods are files that each stack a change on one rule, add a row, and add a rule.
func manyMods(count int) []string {
	files := []string{"rule power(n) = n\n" + textTable(10)}
	for i := range count {
		files = append(files, fmt.Sprintf(`use "0.mer"
replace rule power(n) = base(n) + 1
rule extra%d(n) = power(n) * 2
amend table things {
  | name | cost |
  | added %[1]d | 1 |
}`, i))
	}
	return files
}

func manyStored(count int) string {
	return thirtyFields() + lines(count, func(i int) string { return fmt.Sprintf("create Character C%d { f0 = %[1]d }", i) }) +
		"rule everyone = [" + lines(count, func(i int) string { return fmt.Sprintf("C%d.f29,", i) }) + "]"
}
