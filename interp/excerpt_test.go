package interp

import (
	"testing"

	"github.com/merun-rules/merun/interp/internal/model"
	"github.com/merun-rules/merun/lang"
	"github.com/merun-rules/merun/stdlib"
	"github.com/spf13/afero"
)

// An excerpt that lacked something would only make LoadFor load the whole game, so this looks at it directly.
func TestExcerptsAgreeWithWholeGames(t *testing.T) {
	for _, game := range Games() {
		whole, err := Load(t.Context(), afero.NewMemMapFs(), game)
		if err != nil {
			t.Fatal(err)
		}
		smallest := len(whole.set.Symbols)
		for i, symbol := range whole.set.Symbols {
			if i%5 != 0 || model.IsPrivate(symbol.Name) {
				continue
			}
			excerpt, err := loadOnly(t.Context(), afero.NewMemMapFs(), []string{game}, &lang.Name{Text: symbol.Name})
			if err != nil {
				t.Fatalf("%s %s: %v", game, symbol.Name, err)
			}
			smallest = min(smallest, len(excerpt.set.Symbols))
			got, gotErr := excerpt.Eval(t.Context(), symbol.Name)
			want, wantErr := whole.Eval(t.Context(), symbol.Name)
			if stdlib.Literal(got) != stdlib.Literal(want) || (gotErr == nil) != (wantErr == nil) {
				t.Errorf("%s %s is %v, %v; want %v, %v", game, symbol.Name, got, gotErr, want, wantErr)
			}
			cut, full := excerpt.Declaration(symbol.Name), whole.Declaration(symbol.Name)
			cutLine, _ := cut.Place.Source.Position(cut.Place.Start)
			if line, _ := full.Place.Source.Position(full.Place.Start); cutLine != line || cut.Doc != full.Doc || len(cut.Rulings) != len(full.Rulings) {
				t.Errorf("%s %s has lost its place, documentation or rulings", game, symbol.Name)
			}
		}
		if smallest > 3 {
			t.Errorf("the smallest excerpt of %s has %d declarations", game, smallest)
		}
	}
}

func TestLoadForReportsWhatAChangeBreaks(t *testing.T) {
	files := afero.NewMemMapFs()
	house := "use \"brp\"\nreplace table races(name) {\n| name | colour |\n| Man | red |\n}\n"
	if err := afero.WriteFile(files, "house.mer", []byte(house), 0o644); err != nil {
		t.Fatal(err)
	}
	_, want := Load(t.Context(), files, "house.mer")
	if _, got := LoadFor(t.Context(), "1", files, "house.mer"); got == nil || want == nil || got.Error() != want.Error() {
		t.Errorf("got %v, want %v", got, want)
	}
}
