package agent

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"saysh/internal/files"
)

const introduction = `I can find, read, copy, move, rename, pack and delete things in the folder shown under Files, and I ask before I change anything.
Tell me what to do and name the files, as in “make a folder called Taxes, then move the pdf files there”.`

var (
	thanksUs       = pattern(`\b(?:` + thanks + `)\b`)
	asksForHelp    = pattern(`^(?:help|what (?:can|do) you do|(?:who|what) are you|how (?:does this work|do i use (?:this|you)))$`)
	asksWhatIsIn   = pattern(`^(?:(?:tell|show) me |see )?what(?: is|['’]?s) (?:in|inside) (?:my |the )?(.+?)(?: folder| directory| file)?$`)
	asksForRules   = pattern(`^(?:(?:show|list|print|display)(?: me)?|what are)(?: all)?(?: the| my| your)? (?:guard rules|rules|blocked paths)$`)
	asksForHistory = pattern(`^(?:search|show|look in|check)(?: me)?(?: the| my)? (?:saysh |command )?history(?: for (.+))?$`)
	asksToUndo     = pattern(`^(?:undo|revert)(?: that| it| this| the last (?:step|change))?$|^(?:put|change) (?:it|them|that) back$`)
	asksToGoBack   = pattern(`^(?:go back|return)$`)
	asksToGoUp     = pattern(`^(?:go|move) (?:back )?(?:up(?: (?:a|one) (?:level|folder|directory))?|to the parent (?:folder|directory))$`)
	asksToEnter    = pattern(`^(?:(?:go|cd|change|switch|navigate)(?: back| directory)?(?: to| into| in| inside)?|enter) (?:the |my )?(?:folder |directory )?(.+?)(?: folder| directory)?$`)
)

// builtin does a step that is about the agent's own state, of which a
// translating model knows nothing. It returns false for any other step.
func (a *Agent) builtin(ctx context.Context, text string) (result, bool) {
	if match := asksForHistory().FindStringSubmatch(text); match != nil {
		return a.use(ctx, call{Tool: "history", Input: unquoted(match[1])}), true
	}
	if look, ok := a.lookInside(text); ok {
		return a.use(ctx, look), true
	}
	switch folder := a.folderToEnter(text); {
	case asksForHelp().MatchString(text):
		a.say(introduction)
		return result{}, true
	case asksForRules().MatchString(text):
		return a.use(ctx, call{Tool: "rules"}), true
	case asksToUndo().MatchString(text):
		a.say("Press Undo on the last step that changed something. Only a step that had a preview has that button.")
		return result{}, true
	case folder != "":
		return a.runCommand(ctx, text, "cd "+operand(folder), a.dir), true
	}
	return result{}, false
}

// lookInside returns the call that answers "what is in NAME", if the workspace has that name.
func (a *Agent) lookInside(text string) (look call, ok bool) {
	match := asksWhatIsIn().FindStringSubmatch(text)
	if match == nil {
		return look, false
	}
	name := unquoted(match[1])
	if name == "this" || name == "here" {
		name = ""
	}
	info, err := os.Stat(files.Abs(name, a.dir))
	if _, outside := a.Workspace.Locate(a.dir, name); err != nil || outside != nil {
		return look, false
	}
	if info.IsDir() {
		return call{Tool: "list", Input: name}, true
	}
	return call{Tool: "read", Input: name}, true
}

// folderToEnter returns the existing folder that a step asks to go to, or "".
func (a *Agent) folderToEnter(text string) string {
	switch match := asksToEnter().FindStringSubmatch(text); {
	case asksToGoBack().MatchString(text):
		back, _ := filepath.Rel(a.dir, a.cameFrom) // both are absolute
		return back
	case asksToGoUp().MatchString(text):
		return ".."
	case match != nil && isFolder(files.Abs(unquoted(match[1]), a.dir)):
		return unquoted(match[1])
	}
	return ""
}

func unquoted(text string) string { return strings.Trim(text, "\"'`“”‘’") }
