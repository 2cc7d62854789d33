// Package rules embeds the bundled games.
package rules

import "embed"

// Files holds each game as NAME.mer, with its chapters in NAME/*.mer.
//
//go:embed *.mer */*.mer
var Files embed.FS
