package dice

import "strings"

// A stage is a kind of suffix. The stages are listed in the order in which they apply.
type stage int

const (
	rerolling stage = iota
	exploding
	raising
	capping
	selecting
	succeeding
	failing
	stages
)

var stageNames = [stages]string{"reroll", "explosion", "min", "max", "keep or drop", "cs", "cf"}

// suffixWords has each word before any word that it starts with.
var suffixWords = []string{
	"ro", "rr", "r", "!!p", "!!", "!p", "!", "xo", "x", "min", "max", "kh", "kl", "k", "dh", "dl", "d", "cs", "cf",
}

const maxSelections = 4

// commutes reports whether a later stage, written before an earlier one, still gives the same total
// in tools that apply suffixes from left to right.
func commutes(later, earlier stage) bool {
	return earlier == selecting || earlier >= raising && later <= selecting
}

// suffixes reads the suffixes of the pool whose text began at start.
func (p *parser) suffixes(dice *pool, start int) {
	var seen [stages]int
	misordered := false
	for {
		before := p.text[start:p.at]
		word := p.take(suffixWords...)
		if word == "" {
			break
		}
		current := p.suffix(dice, word, before)
		for later := current + 1; later < stages; later++ {
			misordered = misordered || seen[later] > 0 && !commutes(later, current)
		}
		seen[current]++
		if current != selecting && seen[current] > 1 {
			p.refuse("%s has more than one %s, and dice take only one", p.text[start:p.at], stageNames[current])
		}
		if seen[selecting] > maxSelections {
			p.refuse("dice can keep or drop at most %d times", maxSelections)
		}
	}
	if misordered {
		p.refuse("dice rollers disagree on suffixes in the order of %s: write %s", p.text[start:p.at], dice)
	}
}

// suffix reads what follows word. before is the pool's text up to that word, for messages.
func (p *parser) suffix(dice *pool, word, before string) stage {
	switch word {
	case "r", "ro", "rr":
		p.reroll(dice, word, before)
		return rerolling
	case "min":
		dice.least = p.limit(word, before)
		return raising
	case "max":
		dice.most = p.limit(word, before)
		return capping
	case "kh", "kl", "k", "dh", "dl", "d":
		count, ok := p.whole()
		if !ok {
			count = 1
		}
		highest := word == "k" || strings.HasSuffix(word, "h")
		dice.selections = append(dice.selections, selection{word[0] == 'k', highest, p.withinReach(count)})
		return selecting
	case "cs":
		if dice.success = p.test(test{}); !dice.success.set() {
			p.refuse("%scs does not say what counts as a success: write it like %[1]scs>=%d", before, dice.high)
		}
		return succeeding
	case "cf":
		if dice.failure = p.test(test{}); !dice.failure.set() {
			p.refuse("%scf does not say what counts as a failure: write it like %[1]scf<=%d", before, dice.low)
		}
		return failing
	}
	p.explosion(dice, word, before)
	return exploding
}

func (p *parser) reroll(dice *pool, word, before string) {
	dice.reroll, dice.rerollOnce = p.test(test{"=", dice.low}), word == "ro"
	if word == "r" {
		p.refuse("dice rollers disagree on %sr%s: write %[1]sro%[2]s to reroll once, or %[1]srr%[2]s to reroll as often as it takes",
			before, dice.reroll)
	}
}

func (p *parser) explosion(dice *pool, word, before string) {
	start := p.at
	dice.explode = p.test(test{"=", dice.high})
	dice.explodeOnce = word == "xo"
	dice.compound = strings.HasPrefix(word, "!!")
	dice.penetrate = strings.HasSuffix(word, "p")

	switch written := p.text[start:p.at]; {
	case word == "x" && written != "" && !strings.ContainsAny(written, "<=>≤≥"):
		p.refuse("%sx%s could mean two things: write %[1]s×%[2]s to multiply, or %[1]s!%[2]s to explode on that face",
			before, written)
	case strings.HasSuffix(word, "!") && strings.HasPrefix(written, "="):
		p.refuse("%s%s=%s could mean two things: write %[1]s != %[3]s to compare the total, or %[1]s%[2]s%[3]s to explode on that face",
			before, word, strings.TrimLeft(written, "="))
	}
}

func (p *parser) limit(word, before string) limit {
	value, ok := p.whole()
	if !ok {
		p.refuse("%s%s needs a number after it, as in %[1]s%[2]s3", before, word)
	}
	return limit{true, p.withinReach(value)}
}

// test reads a face or a comparison, or returns the fallback if there is neither.
func (p *parser) test(fallback test) test {
	if face, ok := p.whole(); ok {
		return test{"=", p.withinReach(face)}
	}
	op := p.take("<=", ">=", "==", "≤", "≥", "<", ">", "=")
	switch op {
	case "":
		return fallback
	case "==":
		op = "="
	case "≤":
		op = "<="
	case "≥":
		op = ">="
	}
	target, ok := p.signed()
	if !ok {
		p.giveUp()
	}
	return test{op, p.withinReach(target)}
}

func (p *parser) withinReach(n int) int {
	if n < -maxFace || n > maxFace {
		p.refuse("a number in a suffix of dice must be within 1,000,000,000 of zero")
	}
	return n
}
