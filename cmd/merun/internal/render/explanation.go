package render

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/merun-rules/merun/cmd/merun/internal/terminal"
	"github.com/merun-rules/merun/interp"
)

// With no depth given, a tree goes as deep as it can within comfortableSteps, and a step shows
// at most comfortableSteps of those directly below it.
const (
	comfortableSteps = 60
	leastDepth       = 2
)

const fewRulings = 5

// Explanation shows how a value came about, to a depth below the root; 0 chooses one that reads well.
// The rulings it rests on follow the tree, with those of hidden steps if they are few.
func Explanation(style terminal.Style, root *interp.Step, depth int) string {
	levels := stepsByLevel(root)
	tree := tree{style: style, depth: depth, breadth: math.MaxInt}
	if depth == 0 {
		tree.depth, tree.breadth = comfortableDepth(levels), comfortableSteps
	}
	tree.step(root, 0, "", "")
	unseen := slices.DeleteFunc(tree.hiddenRulings, func(ruling string) bool { return slices.Contains(tree.rulings, ruling) })
	hidden := terminal.Count(tree.hidden, "step")
	if len(unseen) > fewRulings {
		hidden += " and their " + terminal.Count(len(unseen), "ruling")
	} else {
		tree.rulings = append(tree.rulings, unseen...)
	}

	if len(tree.rulings) > 0 || tree.hidden > 0 {
		tree.out.WriteString("\n")
	}
	for i, ruling := range tree.rulings {
		tree.out.WriteString(style.Hang(style.Marked(fmt.Sprintf("ruling %d: ", i+1)), terminal.Visible(ruling)))
	}
	if tree.hidden > 0 {
		note := fmt.Sprintf("%s not shown; --depth %d shows everything", hidden, len(levels)-1)
		tree.out.WriteString(style.Dim(note) + "\n")
	}
	return tree.out.String()
}

func stepsByLevel(root *interp.Step) []int {
	var counts []int
	for level := []*interp.Step{root}; len(level) > 0; {
		counts = append(counts, len(level))
		var next []*interp.Step
		for _, step := range level {
			next = append(next, step.Steps...)
		}
		level = next
	}
	return counts
}

func comfortableDepth(levels []int) int {
	const deepest = 12 // beyond this the indent leaves no room
	total := 0
	for depth, count := range levels {
		if total += count; total > comfortableSteps || depth > deepest {
			return max(depth-1, leastDepth)
		}
	}
	return len(levels)
}

type tree struct {
	style          terminal.Style
	depth, breadth int
	out            strings.Builder
	rulings        []string
	hiddenRulings  []string
	hidden         int
}

// step draws one step: its first line after branch, and everything else after trunk.
func (t *tree) step(step *interp.Step, level int, branch, trunk string) {
	shown := step.Steps[:min(len(step.Steps), t.breadth)]
	if level >= t.depth {
		shown = nil
	}
	first := []string{t.headline(step, level), t.marks(step)}
	if level > 0 || step.Kind != "formula" {
		first = append(first, t.style.Dim(Place(step.Place)))
	}
	if step.Repeated {
		first = append(first, t.style.Dim("(as above)"))
	}
	if len(shown) == 0 && len(step.Steps) > 0 {
		first = append(first, t.style.Dim("(+"+terminal.Count(t.hide(step.Steps), "step")+")"))
	}
	first = slices.DeleteFunc(first, func(part string) bool { return part == "" })
	t.out.WriteString(t.style.Dim(branch) + strings.Join(first, "  ") + "\n")

	margin := trunk + "   "
	if len(shown) > 0 {
		margin = trunk + "│  "
	}
	for _, detail := range t.details(step) {
		lines := []string{detail}
		if t.style.Interactive {
			lines = terminal.Wrap(detail, max(t.style.Width-terminal.Width(margin)-2, t.style.Width/2))
		}
		t.out.WriteString(t.style.Dim(margin) + strings.Join(lines, "\n"+t.style.Dim(margin)+"  ") + "\n")
	}
	for i, below := range shown {
		if i == len(step.Steps)-1 {
			t.step(below, level+1, trunk+"└─ ", trunk+"   ")
		} else {
			t.step(below, level+1, trunk+"├─ ", trunk+"│  ")
		}
	}
	if rest := step.Steps[len(shown):]; len(shown) > 0 && len(rest) > 0 {
		t.out.WriteString(t.style.Dim(trunk+"└─ (+"+terminal.Count(t.hide(rest), "step")+")") + "\n")
	}
}

func (t *tree) headline(step *interp.Step, level int) string {
	label, value := terminal.Visible(step.Label), terminal.Visible(step.Value)
	if level > 0 {
		value = terminal.Cut(value, t.style.Width)
	}
	switch {
	case step.Kind == "say":
		return "say “" + label + "”"
	case step.Throw != nil && step.Kind == "dice":
		return Throw(t.style, step.Throw)
	case step.Kind == "return":
		return strings.TrimSpace("return " + t.style.Bold(value))
	case isCondition(step):
		return step.Kind + " " + terminal.Visible(step.Formula) + ": " + t.style.Bold(value)
	}
	if value == "" || value == label {
		return label
	}
	return label + " = " + t.style.Bold(value)
}

func isCondition(step *interp.Step) bool { return step.Kind == "if" || step.Kind == "require" }

// details are the formula as written and as filled in, the row that matched, and the dice.
func (t *tree) details(step *interp.Step) []string {
	var lines []string
	said := []string{"", step.Label, step.Value}
	if isCondition(step) {
		said = append(said, step.Formula)
	}
	for _, formula := range []string{step.Formula, step.Filled} {
		if !slices.Contains(said, formula) {
			lines = append(lines, "= "+terminal.Visible(formula))
			said = append(said, formula)
		}
	}
	if step.Row != "" {
		lines = append(lines, "row "+terminal.Cut(terminal.Visible(step.Row), t.style.Width*3/4))
	}
	if step.Throw != nil && step.Kind != "dice" {
		lines = append(lines, Throw(t.style, step.Throw))
	}
	return lines
}

func (t *tree) marks(step *interp.Step) string {
	var own, below []string
	if step.HouseRule {
		own = append(own, "house rule")
	} else if step.RestsOnHouseRule {
		below = append(below, "a house rule")
	}
	for _, ruling := range step.Rulings {
		own = append(own, fmt.Sprintf("ruling %d", t.number(ruling)))
	}
	if step.RestsOnRuling && len(step.Rulings) == 0 {
		below = append(below, "a ruling")
	}
	if len(below) > 0 {
		own = append(own, "rests on "+strings.Join(below, " and "))
	}
	if len(own) == 0 {
		return ""
	}
	return t.style.Marked("[" + strings.Join(own, ", ") + "]")
}

func (t *tree) number(ruling string) int {
	if !slices.Contains(t.rulings, ruling) {
		t.rulings = append(t.rulings, ruling)
	}
	return slices.Index(t.rulings, ruling) + 1
}

// hide counts steps that are not drawn, and keeps their rulings.
func (t *tree) hide(steps []*interp.Step) int {
	before := t.hidden
	for _, step := range steps {
		t.hidden++
		for _, ruling := range step.Rulings {
			if !slices.Contains(t.hiddenRulings, ruling) {
				t.hiddenRulings = append(t.hiddenRulings, ruling)
			}
		}
		t.hide(step.Steps)
	}
	return t.hidden - before
}

// StepJSON is a step of an explanation.
type StepJSON struct {
	Kind    string     `json:"kind"`
	Label   string     `json:"label"`
	Result  string     `json:"result,omitempty"`
	Formula string     `json:"formula,omitempty"`
	Filled  string     `json:"filled,omitempty"`
	Row     string     `json:"row,omitempty"`
	Roll    *ThrowJSON `json:"roll,omitempty"`
	PlaceJSON
	HouseRule        bool        `json:"house_rule,omitempty"`
	Rulings          []string    `json:"rulings,omitempty"`
	RestsOnHouseRule bool        `json:"rests_on_house_rule,omitempty"`
	RestsOnRuling    bool        `json:"rests_on_ruling,omitempty"`
	Repeated         bool        `json:"repeated,omitempty"`
	Hidden           int         `json:"hidden,omitempty"`
	Steps            []*StepJSON `json:"steps,omitempty"`
}

// StepAsJSON converts a step and those below it, to a depth.
func StepAsJSON(step *interp.Step, depth int) *StepJSON {
	converted := &StepJSON{
		Kind: step.Kind, Label: step.Label, Result: step.Value, Formula: step.Formula, Filled: step.Filled,
		Row: step.Row, Roll: ThrowAsJSON(step.Throw), PlaceJSON: PlaceAsJSON(step.Place),
		HouseRule: step.HouseRule, Rulings: step.Rulings, Repeated: step.Repeated,
		RestsOnHouseRule: step.RestsOnHouseRule, RestsOnRuling: step.RestsOnRuling,
	}
	if depth == 0 {
		converted.Hidden = new(tree).hide(step.Steps)
		return converted
	}
	for _, below := range step.Steps {
		converted.Steps = append(converted.Steps, StepAsJSON(below, depth-1))
	}
	return converted
}
