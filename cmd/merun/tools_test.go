//go:build unix

package main

// These tests run the built command under a real terminal, editor and shells.

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"
)

const patience = 2 * time.Minute

const toolsGame = `# Half of health.
rule hit_points(con) = con / 2
sheet Fighter {
  input CON = 10
  HP = hit_points(CON)
}
create Fighter Éowyn {}
procedure forever() {
  say "off " + "we go"
  while true {}
}
`

// program prepares a command to run in a folder that is also its home. testscript has put merun on PATH.
func program(t *testing.T, folder, name string, args ...string) *exec.Cmd {
	if _, err := exec.LookPath(name); err != nil && os.Getenv("MERUN_REQUIRE_TOOLS") == "1" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(name, "is not installed")
	}
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	command := exec.CommandContext(ctx, name, args...)
	command.Dir, command.Env = folder, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + folder, "TERM=xterm", "LC_ALL=C.UTF-8", "NO_COLOR=1"}
	return command
}

func gameFolder(t *testing.T) string {
	folder := t.TempDir()
	write(t, filepath.Join(folder, "game.mer"), []byte(toolsGame))
	return folder
}

// console is a terminal with a program in it.
type console struct {
	*testing.T
	keys   *os.File
	lock   sync.Mutex
	unread string
}

func openConsole(t *testing.T, command *exec.Cmd) *console {
	keys, err := pty.StartWithSize(command, &pty.Winsize{Rows: 40, Cols: 200})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = keys.Close(), command.Wait() })
	c := &console{T: t, keys: keys}
	go func() {
		for buffer := make([]byte, 4096); ; {
			n, err := keys.Read(buffer)
			if err != nil {
				return
			}
			c.lock.Lock()
			c.unread += string(buffer[:n])
			c.lock.Unlock()
		}
	}()
	return c
}

// press types keys, and waits for each of the patterns to be shown in turn.
func (c *console) press(keys string, patterns ...string) {
	c.Helper()
	if _, err := c.keys.WriteString(keys); err != nil {
		c.Fatal(err)
	}
	for deadline := time.Now().Add(patience); len(patterns) > 0; time.Sleep(5 * time.Millisecond) {
		c.lock.Lock()
		shown := c.unread
		if at := regexp.MustCompile(patterns[0]).FindStringIndex(shown); at != nil {
			c.unread, patterns = shown[at[1]:], patterns[1:]
		}
		c.lock.Unlock()
		if len(patterns) > 0 && time.Now().After(deadline) {
			c.Fatalf("after %q the screen never showed %q, only:\n%q", keys, patterns[0], shown)
		}
	}
}

func TestReplInATerminal(t *testing.T) {
	const ready, up, ctrlC, ctrlD = `\n> `, "\x1b[A", "\x03", "\x04"
	folder := gameFolder(t)
	command := program(t, folder, "merun", "repl", "-r", "game.mer", "--budget", "1000")
	c := openConsole(t, command)
	c.press("", ready)
	c.press("let hero = Éo\t with {CON: 14}\r", ready)
	c.press("hero.H\t * 100\r", `\n700\r`+ready)
	c.press("replace rule hit_\t(con) =\r", `\n\. `)
	c.press("base(con) + 1\r", ready)
	c.press(up+up+up+"\r", `\n800\r`+ready)
	c.press("1 / 0\r", "cannot divide by zero", ready)
	c.press("(1 +\r", `\n\. `)
	c.press("2", "2")
	c.press(ctrlC, ready)
	c.press("forever()\r", "off we go")
	c.press(ctrlC, "interrupted", ready)

	write(t, filepath.Join(folder, "game.mer"), []byte(toolsGame+"rule half = ("))
	c.press("rule unaffected = 1\r", ready)
	c.press(":reload\r", "the rules stay as they were", ready)
	write(t, filepath.Join(folder, "game.mer"), []byte(strings.Replace(toolsGame, "con / 2", "con * 2", 1)))
	c.press(":reload\r", "read 1 file again", ready)
	c.press("hero.HP * 100\r", `\n2900\r`+ready)
	c.press(ctrlD, "not saved", ready)
	c.press(ctrlD)
	if err := command.Wait(); err != nil {
		t.Fatal(err)
	}

	c = openConsole(t, program(t, folder, "merun", "repl"))
	c.press("", ready)
	c.press(up, `hero\.HP \* 100`)
}

// What is typed, with a Tab after it, and the arguments that the command then gets.
var completions = [][2]string{
	{"expl", "<explain>"},
	{"odds --exa", "<odds><--exact>"},
	{"init skir", "<init><skirmish>"},
	{"-r rolem", "<-r><rolemaster>"},
	{"check my", "<check><my mod.mer>"},
	{"check cha\tco", "<check><chapters/combat.mer>"},
	{"show --rules=gam", "<show><--rules=game.mer>"},
	{"show -r game.mer hit_p", "<show><-r><game.mer><hit_points>"},
	{"-r brp new Pick", "<-r><brp><new><PickedCharacter>"},
	{"eval -r game.mer Éowyn.H", "<eval><-r><game.mer><Éowyn.HP>"},
	{"eval -r game.mer '2 * hit_p", "<eval><-r><game.mer><2 * hit_points>"},
}

func completionFolder(t *testing.T) string {
	folder := gameFolder(t)
	for _, name := range []string{"my mod.mer", "my notes.txt", "chapters/combat.mer"} {
		write(t, filepath.Join(folder, name), nil)
	}
	return folder
}

func TestShellCompletion(t *testing.T) {
	const ctrlA = "\x01"
	for _, shell := range [][]string{
		{"source <(merun completion bash)", "bash", "--norc", "--noprofile"},
		{"bindkey -e; autoload compinit; compinit -u -D; source <(merun completion zsh)", "zsh", "-f"},
		{"merun completion fish | source", "fish", "--no-config", "--private"},
	} {
		t.Run(shell[1], func(t *testing.T) {
			c := openConsole(t, program(t, completionFolder(t), shell[1], shell[2:]...))
			c.press(shell[0]+"; printf '<%s>' ready\r", "<ready>")
			for _, pair := range completions {
				c.press("merun "+pair[0]+"\t"+ctrlA+"printf '<%s>' \r", regexp.QuoteMeta("<merun>"+pair[1]))
			}
		})
	}
}

func TestNeovim(t *testing.T) {
	script, err := filepath.Abs("testdata/neovim.lua")
	if err != nil {
		t.Fatal(err)
	}
	folder := gameFolder(t)
	// The set-up is the one that the manual gives.
	for _, block := range fencedBlocks(string(read(t, repository+"/docs/editors.md"))) {
		if block.info == "lua" {
			write(t, filepath.Join(folder, "init.lua"), []byte(strings.Join(block.lines, "\n")))
		}
	}
	write(t, filepath.Join(folder, "mod.mer"), []byte("use \"game.mer\"\nuse \"d6\"\n"))
	write(t, filepath.Join(folder, "game.mer"), []byte("# Twice health.\nrule stamina_of(con) = con * 2\n"))
	output, err := program(t, folder, "nvim", "--headless", "-n", "-i", "NONE", "-u", "init.lua", "mod.mer", "-S", script).CombinedOutput()
	if err != nil || !strings.Contains(string(output), "all is well") {
		t.Errorf("%v\n%s", err, output)
	}
}
