package stdlib

import "embed"

// Modules holds each standard module as modules/NAME.mer.
//
//go:embed modules
var Modules embed.FS
