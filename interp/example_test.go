package interp_test

import (
	"context"
	"fmt"
	"log"

	"github.com/merun-rules/merun/interp"
	"github.com/spf13/afero"
)

func Example() {
	ctx, files := context.Background(), afero.NewMemMapFs()
	game := `
rule hit_points(con, siz) = ceil((con + siz) / 2)
rule survives(con, siz) = 3d6 < hit_points(con, siz)`
	house := `
use "game.mer"
replace rule hit_points(con, siz) = base(con, siz) + 2`
	for name, text := range map[string]string{"game.mer": game, "house.mer": house} {
		if err := afero.WriteFile(files, name, []byte(text), 0o644); err != nil {
			log.Fatal(err)
		}
	}

	rules, err := interp.Load(ctx, files, "house.mer")
	if err != nil {
		log.Fatal(err)
	}
	session := rules.Session(interp.Options{})
	step, err := session.Explain(ctx, "hit_points(10, 13)")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(step.Value, "=", step.Filled, "in", step.Place.Source.Name)

	odds, err := session.Odds(ctx, "survives(10, 13)", interp.OddsOptions{Exact: true})
	if err != nil {
		log.Fatal(err)
	}
	for _, outcome := range odds.Outcomes {
		fmt.Println(outcome.Value, outcome.Fraction)
	}

	_, err = rules.Eval(ctx, "hit_ponts(10, 13)")
	fmt.Println(err)
	// Output:
	// 14 = 12 + 2 in house.mer
	// false 35/216
	// true 181/216
	// formula:1:1: there is no rule called "hit_ponts" (did you mean hit_points?)
}
