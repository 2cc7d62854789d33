// @ts-check
// Times one job in a JavaScript peer, and prints its seconds. Use: node peers.js dice|sheet|load [RULES]
import { DiceRoll } from "@dice-roller/rpg-dice-roller";
import Engine from "publicodes";

/**
 * The median over several rounds of the seconds that work takes, after a round to warm up.
 * @param {number} calls in each round
 * @param {(i: number) => unknown} work
 */
function seconds(calls, work) {
  const rounds = Array.from({ length: 6 }, () => {
    const start = performance.now();
    for (let i = 0; i < calls; i++) work(i);
    return (performance.now() - start) / 1000 / calls;
  });
  return rounds.slice(1).sort((a, b) => a - b)[2];
}

/**
 * The same rules as manyRules in generate.go.
 * @param {number} count
 * @returns {Record<string, string>}
 */
function manyRules(count) {
  const entries = Array.from({ length: count }, (_, i) => [`r${i}`, i % 10 ? `r${i - 1} * 2 + ${i}` : `${i}`]);
  return Object.fromEntries(entries);
}

/**
 * The same sheet as thirtyFields in generate.go.
 * @param {number} others
 */
function sheet(others) {
  const rules = manyRules(others);
  const fields = Array.from({ length: 30 }, (_, i) => `f${i}`);
  fields.forEach((name, i) => (rules[name] = i < 6 ? "10" : `f${i - 6} * 2 + f${i - 1}`));
  const engine = new Engine(rules);
  return seconds(others ? 10 : 200, (i) => {
    engine.setSituation({ f0: i % 18 });
    return fields.map((name) => engine.evaluate(name).nodeValue);
  });
}

const [job, size = "0"] = process.argv.slice(2);
if (job === "dice") {
  const parsedOnce = new DiceRoll("4d6kh3");
  console.log(seconds(20000, () => (parsedOnce.roll(), parsedOnce.total)));
} else if (job === "sheet") {
  console.log(sheet(Number(size)));
} else {
  const rules = manyRules(Number(size));
  console.log(seconds(1, () => new Engine(rules)));
}
