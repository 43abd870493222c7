package main

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"

	"saysh/model/train"
)

const (
	respeltShare     = 0.7  // of commands
	alternativeShare = 0.08 // of commands
	maxBlurredShare  = 0.4  // of a request's words
)

// An example is an answer to learn, with what the drafter would know of it.
type example struct {
	request, command string
	similar          []string
}

// A respelling turns part of a command into another way of saying much the same.
type respelling struct {
	chance  float64
	pattern *regexp.Regexp
	with    string
}

// respellings cover how models commonly differ from the grammar's one way of writing each task.
var respellings = sync.OnceValue(func() []respelling {
	const filter = `(?:grep|sed|awk|sort|cut|tr|head|tail|wc|uniq|rev|jq)`
	rule := func(chance float64, pattern, with string) respelling {
		return respelling{chance, regexp.MustCompile(pattern), with}
	}
	return []respelling{
		rule(0.3, `(find .*) -type f( -i?name| -size| -[acm](?:time|min)| -perm| -user)`, "$1$2"),
		rule(0.3, `^(find [^ ]+)( -i?name [^ ]+(?: -exec| -print| \||$))`, "$1 -type f$2"),
		rule(0.2, `( -type [fd])( -i?name [^ ]+)`, "$2$1"),
		rule(0.2, ` -delete$`, " -exec rm {} +"),
		rule(0.25, `^(find [^|]*) -exec ([^{}|;]+) \{\} \+`, "$1 | xargs $2"),
		rule(0.25, `^(find [^|]*) -exec ([^{}|;]+) \{\} \+`, "$1 -print0 | xargs -0 $2"),
		rule(0.5, ` \{\} \+`, ` {} \;`),
		rule(0.1, `^(find [^|]*) -exec ([^|;]+) \\;`, "$1 | xargs -I {} $2"),
		rule(0.3, ` -print0 \| xargs -0`, " | xargs"),
		rule(0.5, ` -- `, " "),
		rule(0.2, `\b(head|tail) -n (\d)`, "$1 -$2"),
		rule(0.3, `\b(sort|ls|du|rm|cp|grep|uniq|df) -([a-zA-Z])([a-zA-Z])\b`, "$1 -$3$2"),
		rule(0.1, `^(`+filter+`(?: [^|<>&;]*)?) ([\w/~.-]+\.\w+)( \||$)`, "cat $2 | $1$3"),
		rule(0.3, `^(`+filter+`[^|<>&;]*) < ([\w/~.-]+)`, "cat $2 | $1"),
		rule(0.3, `^sudo `, ""),
		rule(0.4, `(name|path) '([^'"$\\!]*)'`, `$1 "$2"`),
		rule(0.25, ` '([^'"$\\!{}]*)'( |$)`, ` "$1"$2`),
	}
})

// vary makes a row look more like what real users and models write.
func vary(row train.Row, random *rand.Rand) example {
	e := example{request: blur(row.Request, row.Command, random), command: row.Command}
	if random.Float64() < respeltShare {
		e.command = respell(row.Command, random)
	}
	switch {
	case row.Earlier != nil:
		e.similar = []string{row.Earlier.Command}
	case random.Float64() < alternativeShare:
		e.similar = []string{rival(respell(row.Command, random), random)}
	}
	return e
}

func respell(command string, random *rand.Rand) string {
	for _, r := range respellings() {
		if random.Float64() < r.chance {
			command = r.pattern.ReplaceAllString(command, r.with)
		}
	}
	return command
}

// blur loses some of a request's words, as if they were ones that the table
// does not know, so that no single word is relied on.
func blur(request, command string, random *rand.Rand) string {
	words := strings.Fields(request)
	share := maxBlurredShare * random.Float64()
	for i, word := range words {
		if random.Float64() < share && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "" && !strings.Contains(command, word) {
			unknown := []byte("qxxxx")
			for j := range unknown[1:] {
				unknown[1+j] = byte('a' + random.IntN(26))
			}
			words[i] = string(unknown)
		}
	}
	return strings.Join(words, " ")
}

// rival returns a command that another could be an alternative to: it has a word or two more, fewer or different.
func rival(command string, random *rand.Rand) string {
	words := strings.Fields(command)
	for range 1 + random.IntN(2) {
		from := random.IntN(len(words) + 1)
		to := min(len(words), from+random.IntN(3))
		option := "-" + string(rune('a'+random.IntN(26)))
		words = slices.Replace(words, from, to, []string{option}[:random.IntN(2)]...)
	}
	return strings.Join(words, " ")
}
