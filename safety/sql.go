package safety

import (
	"slices"
	"strings"

	"saysh/internal/is"
)

// readingFunctions are the words that may stand before "(" in a statement that only reads.
const readingFunctions = `count sum avg min max now version length lower upper round coalesce date cast in from and or on as
	where select exists over pg_size_pretty pg_database_size pg_total_relation_size`

// sql judges database clients by the statements that they are given.
func (j *judge) sql(c *invocation) {
	statements := c.values("-c --command -e --execute")
	if strings.HasPrefix(c.program, "sqlite") && len(c.operands) > 0 {
		j.load(c, c.operands[0])
		statements = c.operands[1:]
	}
	if len(statements) == 0 && c.in.fed {
		statements = []value{c.in.value}
	}
	if len(statements) == 0 && !c.has("-l --list") {
		j.unjudged("starts %s, whose statements are not checked", c.program)
	}
	for _, statement := range join(statements, ";").split(";") {
		switch {
		case statement.opaque():
			j.unjudged("runs SQL that is only known when the line runs")
		case !onlyReads(statement.String()):
			j.acts(High, "changes a database: %s", brief(strings.TrimSpace(statement.text)))
		}
	}
}

func onlyReads(statement string) bool {
	statement = strings.ToLower(strings.TrimSpace(statement))
	first, _, _ := strings.Cut(statement, " ")
	if strings.Contains(statement[min(1, len(statement)):], `\`) || strings.Contains(statement, "\n.") {
		return false // a client's own commands can run programs
	}
	if statement == "" || strings.HasPrefix(statement, "pragma table_info(") || is.OneOf(first, `\l \l+ \d \d+ \dt \dt+ \du \dn \di .tables .schema .dump .databases`) {
		return true
	}
	ts, closed := tokenize(statement, "php") // which has no /regexp/
	for i, t := range ts {
		if t.kind == wordToken && ts.at(i+1).is("(") && !is.OneOf(t.text, readingFunctions) {
			return false
		}
	}
	return closed && is.OneOf(first, "select show describe desc explain") && !slices.ContainsFunc(ts, func(t token) bool {
		return t.kind == wordToken && is.OneOf(t.text, "into insert update delete")
	})
}
