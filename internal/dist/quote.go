package main

import (
	"regexp"
	"strings"
	"text/template"
)

// quoting keeps the table's text from being read as roff or shell code. The
// shells' functions give what goes between single quotes.
var quoting = template.FuncMap{
	"join": strings.Join,
	"roff": roff,
	"fish": strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace,
	// _arguments and _describe split their specifications at brackets and colons.
	"zsh": strings.NewReplacer(`\`, `\\`, `'`, `'\''`, `[`, `\[`, `]`, `\]`, `:`, `\:`).Replace,
}

var (
	// Left bare, these would be typeset as characters that a shell does not know.
	roffGlyphs  = strings.NewReplacer(`\`, `\e`, `-`, `\-`, `'`, `\(aq`, "`", `\(ga`, `~`, `\(ti`, `^`, `\(ha`, `"`, `\(dq`)
	roffRequest = regexp.MustCompile(`(?m)^\.`)
)

func roff(text string) string {
	return roffRequest.ReplaceAllLiteralString(roffGlyphs.Replace(text), `\&.`)
}
