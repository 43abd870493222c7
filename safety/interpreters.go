package safety

import (
	"strings"

	"saysh/internal/is"
)

func languageOf(program string) string {
	for _, language := range []string{"python", "perl", "ruby", "php"} {
		if strings.HasPrefix(program, language) {
			return language
		}
	}
	return "javascript"
}

// interpreter judges python, perl and their like, given code, a module, a file or stdin.
func (j *judge) interpreter(c *invocation) {
	language := languageOf(c.program)
	codeFlags := "-e -E --eval -p --print"
	switch language {
	case "python":
		codeFlags = "-c"
	case "perl", "ruby":
		codeFlags = "-e -E"
	case "php":
		codeFlags = "-r"
	}
	for _, library := range c.values("-M -r") {
		name, _, _ := strings.Cut(library.pattern, "=")
		if (language == "perl" || language == "ruby") && !is.OneOf(name, "strict warnings utf8 List::Util JSON::PP MIME::Base64 json yaml") {
			j.unjudged("loads %s, whose effects are not known", brief(library.text))
		}
	}
	switch {
	case language == "python" && c.has("-m"):
		module, _ := c.value("-m")
		j.module(c, module)
	case c.has(codeFlags):
		j.oneLiner(c, language, join(c.values(codeFlags), "\n"))
		if inPlace := c.has("-i") && language != "python"; inPlace || c.has("-n -p") {
			for _, file := range c.operands {
				j.process(c, file, inPlace)
			}
		}
	case c.is(dry):
	case len(c.operands) > 0 && c.operands[0].pattern != "-":
		j.runFile(c.operands[0])
		j.guess(c.operands[1:])
	case c.in.fed:
		j.oneLiner(c, language, c.in.value)
	default:
		j.unjudged("starts %s, whose code is not checked", c.program)
	}
}

// module judges python -m by the table's entry for the module, or for the program of the same name.
func (j *judge) module(c *invocation, name value) {
	e := findProgram("python-m-" + name.pattern)
	if e == nil && is.OneOf(name.pattern, "pip pytest black ruff mypy virtualenv") {
		e = findProgram(name.pattern)
	}
	if e == nil {
		j.unjudged("runs the module %s, whose effects are not known", brief(name.text))
		return
	}
	inner := newInvocation(name.text, e, c.operands, c.in)
	j.invoke(inner)
	c.out = inner.out
}

// foreignCode judges an interpreter whose language we do not read.
func (j *judge) foreignCode(c *invocation) {
	if c.in.downloaded && (len(c.operands) == 0 || anyOf(c.operands, "-")) {
		j.acts(Danger, downloadedCode)
	}
}
