package history

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Redacted stands where a secret was.
const Redacted = "[redacted]"

// Redact returns texts that belong together, such as a request and its command,
// without the keys and passwords in them. What is recognised in one is
// removed from all: "with password x1y2" gives away the command's "x1y2".
func Redact(texts ...string) []string {
	var secrets []string
	clean := slices.Clone(texts)
	for i := range clean {
		for _, p := range secretPatterns() {
			clean[i] = p.redact(clean[i], &secrets)
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, secret := range secrets {
		for i := range clean {
			// A shorter one would hit other words, and so give itself away.
			if len(secret) >= 4 && !strings.Contains(Redacted, secret) {
				clean[i] = strings.ReplaceAll(clean[i], secret, Redacted)
			}
		}
	}
	return clean
}

// A pattern finds secrets as its one group.
type pattern struct {
	cues   []string // in lower case; a text with none is spared the compiling and the search
	regexp func() *regexp.Regexp
	accept func(secret string) bool
}

func (p pattern) redact(text string, secrets *[]string) string {
	lower := strings.ToLower(text)
	if !slices.ContainsFunc(p.cues, func(cue string) bool { return strings.Contains(lower, cue) }) {
		return text
	}
	for _, match := range slices.Backward(p.regexp().FindAllStringSubmatchIndex(text, -1)) {
		start, end := match[2], match[3]
		if found := text[start:end]; p.accept(found) && !strings.Contains(found, Redacted) {
			*secrets = append(*secrets, strings.Trim(found, `'"`), strings.Trim(found, `'".,`))
			text = text[:start] + Redacted + text[end:]
		}
	}
	return text
}

const (
	// word is a shell word, quoted or not.
	word = `('[^']*'|"(?:[^"\\]|\\.)*"|(?:\\.|[^\s'";|&)])+)`
	// within stays inside one command of a line.
	within = `\b[^|;&\n]*?`
	// label is a name that announces a secret.
	label = `(?:pass(?:word|wd|phrase)?|[_-]pwd|secret|token|credentials?|(?:api|access|secret|private|auth|license|account)[ _-]?key|_key)`
)

var secretPatterns = sync.OnceValue(func() []pattern {
	rule := func(cues, expression string, accept func(string) bool) pattern {
		return pattern{strings.Fields(cues), sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) }), accept}
	}
	const labels = "pass pwd secret token credential key"
	return []pattern{
		// Known by their form.
		rule("-----begin", `(?s)(-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END [A-Z ]*-----|\z))`, func(string) bool { return true }),
		rule("sk- _live_ _test_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xox hf_ npm_ pypi- gsk_ dop_v1_ aiza age-secret-key-",
			`\b((?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hf_|npm_|pypi-|gsk_|dop_v1_|AIza|AGE-SECRET-KEY-)[\w-]{16,})`, isRandom),
		rule("akia asia eyj", `\b(A[KS]IA[A-Z0-9]{16}\b|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`, isLiteral),
		rule("://", `://[^\s/:@]*:([^\s/]+)@`, isLiteral),
		rule("hooks", `(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([\w/-]+)`, isLiteral),

		// Known by a name.
		rule("authorization", `(?i)authorization: *(?:(?:bearer|basic|token) +)?([^\s'"]+)`, isLiteral),
		rule("bearer", `(?i)\bbearer +(?:token +)?([^\s'"]+)`, isOdd),
		rule("cookie", `(?i)\bcookie: *([^'"\n]+=[^'"\n]+)`, isLiteral),
		rule("key= sig= signature=", `(?i)[?&](?:key|sig|[\w-]*signature)=([^\s'"&]+)`, isLiteral),
		rule(labels, `(?i)`+label+`(?:\\?["'] *: *| *= *|: *)`+word, isLiteral),
		rule(labels, `(?i)(?:\s-[\w-]*`+label+`|configure set \w+_(?:key|token)|_authToken) +`+word, isLiteral),
		rule("identified", `(?i)\bidentified (?:with \w+ )?by +`+word, isLiteral),
		rule("pass", `(?i)\b(?:(?:with|using|and) (?:the |a )?pass(?:word|phrase)(?: of| is| to)?|(?:my|the) password is) +`+sentenceWord, isNotProse),
		rule("password", `(?i)\b(?:set|change|reset)\b.{0,40}?\bpassword (?:(?:of|for) (?:\S+ ){1,3}?)?to +`+sentenceWord, isNotProse),
		rule(labels, `(?i)\b(?:pass(?:word|phrase)?|secret|token|key)(?: is| to|:)? +`+sentenceWord, isOdd),

		// Known by the program that takes them.
		rule("mysql maria 7z rar", `\b(?:mysql\w*|mariadb[\w-]*|7z[ar]?|rar|unrar)`+within+` -p`+word, isLiteral),
		rule("sshpass login mongo", `\b(?:sshpass|(?:docker|podman|az|oc|registry) login|mongo\w*)`+within+` -p *`+word, isLiteral),
		rule("zip sqlcmd ipmitool mosquitto", `\b(?:zip|unzip|sqlcmd|ipmitool|mosquitto_\w+)`+within+` -P *`+word, isLiteral),
		rule("redis-cli", `\bredis-cli`+within+` -a +`+word, isLiteral),
		rule("ldap", `\bldap\w+`+within+` -w +`+word, isLiteral),
		rule("openssl", `\bopenssl`+within+` -[kK] +`+word, isLiteral),
		rule("ssh-keygen", `\bssh-keygen`+within+` -[NP] +`+word, isLiteral),
		rule("htpasswd", `\bhtpasswd +-\w*b\w* [^|;&\n]* `+word, isLiteral),
		rule("curl http", `\b(?:curl`+within+` (?:-[a-zA-Z]*u|--user|--proxy-user)|https? +(?:-a|--auth))[ =]*['"]?[^\s:]*:([^\s'"]+)`, isLiteral),
		rule("chpasswd", `:([^\s'"]+)['"]? *\| *(?:sudo +)?chpasswd`, isLiteral),
		rule("sudo stdin", `\b(?:echo|printf) +(?:-n +)?`+word+` *\| *(?:sudo +-k?S|[^|;&\n]*(?:--password-stdin|passwd +--stdin))`, isLiteral),
	}
})

// sentenceWord is a word of a request, where a password need not be quoted.
const sentenceWord = `('[^']*'|"[^"]*"|\S+)`

// isLiteral tells a secret from a variable or a flag that stands in its place.
func isLiteral(found string) bool {
	found = strings.TrimLeft(found, `"`)
	return strings.Trim(found, "'") != "" && !strings.ContainsAny(found[:1], "$`-<")
}

// isOdd tells a secret from the next word of a sentence, or the name of a file.
func isOdd(found string) bool {
	if !isLiteral(found) || len(found) < 6 || strings.ContainsAny(found[:1], "/~.*") || strings.HasPrefix(found, "id_") {
		return false
	}
	quoted := strings.ContainsAny(found[:1], `'"`)
	return quoted || strings.ContainsAny(found, "0123456789!@#%^") || len(found) >= 20 && !strings.ContainsAny(found, "./")
}

// isRandom tells a key from a name with the same start, such as sk-learn-examples.
func isRandom(found string) bool {
	return strings.ContainsAny(found, "0123456789") || found != strings.ToLower(found)
}

// isNotProse accepts even a plain word, unless a sentence is likely to go on with it.
func isNotProse(found string) bool {
	const prose = " a an and as at authentication auth be by expire for from hash in login never of on or prompt protection that the to with "
	return isLiteral(found) && !strings.Contains(prose, " "+strings.ToLower(found)+" ")
}
