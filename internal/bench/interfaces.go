package main

import (
	"cmp"
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"

	_ "github.com/mattn/go-sqlite3"
)

// A usage is one way to call saysh. REQUEST in it stands for each request in turn.
type usage struct {
	name      string
	program   string // in place of saysh, which it finds on PATH
	env, args []string
}

func usages(serverURL string) []usage {
	const command = "find . -type f -name '*.log' -mtime +7 -print0 | xargs -0 tar czf old.tgz"
	all := []usage{
		{name: "`--version`", args: []string{"--version"}},
		{name: "A request, `--raw`", args: []string{"--raw", "REQUEST"}},
		{name: "A request", args: []string{"REQUEST"}},
		{name: "A request, `history` off", env: []string{"SAYSH_HISTORY=false"}, args: []string{"REQUEST"}},
		{name: "A press of the key binding", env: []string{"__SAYSH_LINE=REQUEST"}, args: []string{"hook", "--press", "bash"}},
		{name: "Three explained options", args: []string{"-n", "3", "-x", "REQUEST"}},
		{name: "A request to a server that answers at once", args: []string{"REQUEST"},
			env: []string{"SAYSH_API=openai", "SAYSH_MODEL=any", "SAYSH_OPENAI_BASE_URL=" + serverURL}},
		{name: "`explain`, a pipeline", args: []string{"explain", command}},
		{name: "`explain`, 200 of them in one line", args: []string{"explain", strings.Repeat(command+"; ", 200)}},
		{name: "`fix`, a typo", args: []string{"fix", "-c", "gerp -r main ."}},
		{name: "`history --search`, 100,000 entries", args: []string{"history", "--search", "folder99999"}},
	}
	for shell, load := range map[string]string{"bash": `eval "$(saysh hook bash)"`, "zsh": `eval "$(saysh hook zsh)"`, "fish": "saysh hook fish | source"} {
		all = append(all,
			usage{name: shell + " starts", program: shell, args: []string{"-ic", "true"}},
			usage{name: shell + " starts and loads the hook", program: shell, args: []string{"-ic", load}})
	}
	slices.SortStableFunc(all, func(a, b usage) int { return strings.Compare(a.program, b.program) })
	return all
}

// timeInterfaces prints how long each usage takes, with a warm resident.
func timeInterfaces(binary string, s setting, requests []string) error {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		io.WriteString(w, `data: {"choices":[{"delta":{"content":"ls"},"finish_reason":"stop"}]}`+"\n\ndata: [DONE]\n\n")
	}))
	defer server.Close()
	saysh, err := newSaysh(binary, s)
	if err != nil {
		return err
	}
	defer saysh.close()
	if err := fillHistory(saysh); err != nil {
		return err
	}

	fmt.Println("| Call | Median, ms | 90th percentile |\n|---|---|---|")
	for _, u := range usages(server.URL) {
		var results side
		for _, request := range requests {
			with := func(texts []string) []string {
				return strings.Split(strings.ReplaceAll(strings.Join(texts, "\x00"), "REQUEST", request), "\x00")
			}
			t := tool{cmp.Or(u.program, binary), saysh.home, slices.Concat(saysh.env, with(append(u.env, "PATH="+filepath.Dir(binary)+":/usr/bin:/bin")))}
			_, elapsed, err := t.run(with(u.args)...)
			if err != nil {
				return err
			}
			results.times = append(results.times, elapsed)
		}
		fmt.Printf("| %s | %.1f | %.1f |\n", u.name, results.percentile(50).Seconds()*1000, results.percentile(90).Seconds()*1000)
	}
	return nil
}

// fillHistory makes one request, and then copies its entry until there are 100,000.
func fillHistory(saysh *tool) error {
	if _, _, err := saysh.run("find the ten largest log files"); err != nil {
		return err
	}
	db, err := sql.Open("sqlite3", filepath.Join(saysh.home, ".local/state/saysh/history.db"))
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.Exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n WHERE i < 99999)
		INSERT INTO history SELECT id-i, request || ' in folder' || i, command, dir, risk, verdict, action, status FROM history, n`)
	return err
}
