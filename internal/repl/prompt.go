package repl

import (
	"fmt"
	"path/filepath"
	"strings"

	"saysh/internal/files"
	"saysh/internal/term"
	"saysh/safety"
)

// whereabouts is the prompt's first line: the user, the folder, the git branch and a failed status.
func (s *Session) whereabouts() string {
	env := safety.CurrentEnv()
	var branch, status string
	if name := gitBranch(env.Dir); name != "" {
		branch = " (" + term.VisibleLine(name) + ")"
	}
	if s.status != 0 {
		status = fmt.Sprintf(" [%d]", s.status)
	}
	user, dir := term.VisibleLine(env.User)+" ", term.VisibleLine(fromHome(env.Dir, env.Home))
	if width := term.Width(s.Out); width > 0 {
		dir = shorten(dir, width-term.Columns(user+branch+status))
	}
	return term.Paint(s.Out, term.Green, user) + term.Paint(s.Out, term.Bold, dir) +
		term.Paint(s.Out, term.Dim, branch) + term.Paint(s.Out, term.Red, status)
}

func fromHome(dir, home string) string {
	if rest, ok := strings.CutPrefix(dir+"/", home+"/"); ok {
		return strings.TrimSuffix("~/"+rest, "/")
	}
	return dir
}

// shorten drops folders from the front of a path until it fits, but keeps the last.
func shorten(path string, room int) string {
	for rest := strings.TrimPrefix(path, "/"); term.Columns(path) > room && strings.Contains(rest, "/"); {
		_, rest, _ = strings.Cut(rest, "/")
		path = ".../" + rest
	}
	return path
}

// gitBranch returns the branch or the detached commit of the repository that
// holds dir, or "". It does not run git, whose settings there could run anything.
func gitBranch(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		gitDir := filepath.Join(dir, ".git")
		// In a worktree or a submodule, .git is a file that points at the folder.
		if target, ok := strings.CutPrefix(shortFile(gitDir), "gitdir: "); ok {
			if gitDir = target; !filepath.IsAbs(target) {
				gitDir = filepath.Join(dir, target)
			}
		}
		head := shortFile(filepath.Join(gitDir, "HEAD"))
		switch branch, named := strings.CutPrefix(head, "ref: refs/heads/"); {
		case branch == ".invalid": // the real one is in a reftable
			return ""
		case named:
			return branch
		case head != "":
			return head[:min(len(head), 7)]
		case dir == filepath.Dir(dir):
			return ""
		}
	}
}

// shortFile returns "" for a file that cannot be read.
func shortFile(path string) string {
	text, _ := files.ReadText(path, 4096)
	return strings.TrimSpace(text)
}
