package repl

import (
	"os"
	"path/filepath"
	"strings"

	"saysh/internal/files"
	"saysh/internal/shell"
	"saysh/internal/term"
)

// completePath completes the file name that a line ends in, spelt as bash would read it.
func completePath(line string) (before string, candidates []string) {
	start := 0
	for i := 0; i < len(line); i++ {
		if line[i] == '\\' {
			i++
		} else if strings.IndexByte(" <>|;&=(", line[i]) >= 0 {
			start = i + 1
		}
	}
	typedDir, typedName := filepath.Split(line[start:])
	dir := unescape(typedDir)
	if rest, ok := strings.CutPrefix(typedDir, "~/"); ok {
		dir = files.Home() + "/" + unescape(rest)
	}
	entries, _ := os.ReadDir(dir + ".")
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, unescape(typedName)) || typedName == "" && name[0] == '.' {
			continue
		}
		ending := " "
		if info, err := os.Stat(dir + name); err == nil && info.IsDir() {
			ending = "/"
		}
		candidates = append(candidates, escape(name)+ending)
	}
	return line[:start] + typedDir, candidates
}

// escape prefers backslashes to quotes, so that names with a common start keep it.
func escape(name string) string {
	if term.Visible(name) != name || strings.ContainsAny(name, "\t\n") {
		quoted := shell.QuoteName(name)
		return quoted
	}
	var out strings.Builder
	for _, r := range name {
		if strings.ContainsRune(" !\"#$&'()*;<=>?[\\]`{|}~", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

func unescape(word string) string { return strings.NewReplacer(`\\`, `\`, `\`, "").Replace(word) }
