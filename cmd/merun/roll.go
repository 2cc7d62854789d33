package main

import (
	"context"

	"github.com/merun-rules/merun/cmd/merun/internal/render"
	"github.com/merun-rules/merun/cmd/merun/internal/terminal"
	"github.com/merun-rules/merun/interp"
	"github.com/merun-rules/merun/stdlib/dice"
)

type rollCommand struct {
	Formula words `arg:"" help:"Dice, a table keyed by dice, or any other formula."`
}

func (rollCommand) Help() string {
	return `The last line is the result. For example:

    merun roll 4d6kh3
    merun roll -r game.mer --dice 6,5,2 'fall(Beregond, 9)'`
}

// mostThrows keeps a loop that rolls without end from filling the screen or the memory.
const mostThrows = 10_000

// playedJSON is a result, with what happened on the way to it.
type playedJSON struct {
	valueJSON
	Rolls []*render.ThrowJSON `json:"rolls,omitempty"`
	Said  []string            `json:"said,omitempty"`
}

// narrate gives a session's Say, which prints each line, or with --json keeps it.
func (a *app) narrate(played *playedJSON) func(string) {
	return func(line string) {
		if a.JSON {
			played.Said = append(played.Said, line)
		} else {
			a.out.Println(terminal.VisibleLines(line))
		}
	}
}

func (c *rollCommand) Run(ctx context.Context, a *app) error {
	rules, err := a.loadFor(ctx, c.Formula)
	if err != nil {
		return err
	}
	var played playedJSON
	throws := 0
	threw := func(throw *dice.Throw) {
		switch throws++; {
		case throws > mostThrows:
		case a.JSON:
			played.Rolls = append(played.Rolls, render.ThrowAsJSON(throw))
		default:
			a.out.Print(a.out.Hang("  ", render.Throw(a.out.Style, throw)))
		}
	}
	value, err := a.session(rules, interp.Options{Say: a.narrate(&played), Threw: threw}).Roll(ctx, c.Formula.String())
	if throws > mostThrows {
		a.remark("%s not shown", terminal.Count(throws-mostThrows, "further roll"))
	}
	if err != nil {
		return err
	}
	if a.JSON {
		played.Value = render.ValueAsJSON(value)
		return a.printJSON(played)
	}
	a.out.Println(a.out.Bold(render.Value(value)))
	return nil
}
