package safety

import (
	"slices"
	"strings"

	"saysh/internal/files"
	"saysh/internal/is"
)

// A one-liner only reads if every function, module and attribute that it names is on its language's list.
const (
	harmlessPython = `print len sum min max abs round sorted reversed range enumerate zip map filter int float str bool list dict set
		tuple hex oct bin chr ord repr format any all pow divmod input type bytes isinstance next iter in for if else and or not is
		import from as with lambda while
		sys json math re random string datetime time calendar uuid base64 hashlib secrets platform csv collections itertools
		statistics textwrap urllib parse os path yaml pprint decimal
		stdin stdout stderr argv version version_info executable read readline readlines write load loads dump dumps safe_load
		join split splitlines strip rstrip lstrip replace lower upper title startswith endswith encode decode count keys values
		items get append sort sqrt pi e log sin cos factorial floor ceil findall sub search match group choice choices randint
		sample shuffle ascii_letters digits now today date timedelta strftime fromtimestamp isoformat sleep month uuid4 b64encode
		b64decode md5 sha1 sha256 hexdigest token_hex token_urlsafe python_version machine reader DictReader Counter most_common
		mean median quote unquote quote_plus getcwd listdir cpu_count environ getenv exists getsize basename dirname abspath urandom`
	harmlessPerl = `print printf say sprintf if unless else elsif while until for foreach and or not eq ne lt gt le ge cmp x my our
		next last BEGIN END chomp chop split join map grep sort reverse keys values each scalar length lc uc ucfirst lcfirst substr
		index push pop shift unshift defined exists int abs sqrt hex oct ord chr rand time localtime gmtime pack unpack exit eof
		STDIN STDOUT STDERR g i m s gi ig gs gm r d c`
	harmlessRuby = `puts print p pp printf if unless else end do while and or not true false nil BEGIN END ARGF STDIN ARGV gets read
		lines each each_line map select reject sum size length count sort uniq reverse split join strip chomp upcase downcase
		gsub sub to_i to_f to_s times first last chars Time now JSON parse pretty_generate RUBY_VERSION i`
	harmlessScript = `console log error JSON parse stringify Math random floor ceil round max min sqrt pow PI Date now toISOString
		process version versions platform arch argv env Number String parseInt parseFloat length map filter join split
		toString toFixed toUpperCase toLowerCase Object keys values encodeURIComponent decodeURIComponent for if
		echo print phpversion phpinfo date time strlen json_encode json_decode md5 base64_encode base64_decode var_dump`
	// codeRunners can reach anything, even when they are only passed along.
	codeRunners = "exec eval compile getattr globals locals vars breakpoint require import_module Function open include include_once require_once"

	deleters     = "remove unlink unlinkSync rm rm_f delete rmdir"
	treeDeleters = "rmtree remove_tree rm_rf rm_r rmSync rmdirSync remove_dir"
	shellRunners = "system popen exec execSync shell_exec passthru run call check_call check_output Popen getoutput"
	downloaders  = "urlopen requests urlretrieve fetch socket Socket fsockopen LWP HTTP"
)

func (j *judge) oneLiner(c *invocation, language string, code value) {
	ts, closed := tokenize(code.String(), language)
	names := func(list string) bool {
		return slices.ContainsFunc(ts, func(t token) bool { return t.kind == wordToken && is.OneOf(t.text, list) })
	}
	if names(downloaders) {
		c.traits |= send
	}
	switch {
	case code.downloaded, names("exec eval") && (c.in.downloaded || names(downloaders)), names(downloaders) && names("dup2 pty"):
		j.acts(Danger, downloadedCode)
	case names("fork") && names("while loop for"):
		j.acts(Danger, "starts copies of itself without end (a fork bomb)")
	}
	harmless := closed && !code.opaque() && !(names("os") && names("replace")) // os.replace is a move
	for i, t := range ts {
		if !j.spend(2) || !j.codeEffect(c, ts, i) && isHarmless(ts, i, language) {
			continue
		}
		harmless = harmless && t.text == "open" && language == "python" && opensIn(ts, i, "r rb w wb")
	}
	if !harmless {
		j.found.Unjudged, j.beyondFiles = true, true
		j.add(note{High, "runs " + c.program + " code that cannot be checked in full", true})
	}
}

// codeEffect judges token i if it deletes, opens a file or starts a shell, and reports whether it does.
func (j *judge) codeEffect(c *invocation, ts tokens, i int) bool {
	t := ts[i]
	called := ts.at(i+1).is("(") || ts.at(i+1).kind == stringToken
	switch {
	case t.kind == shellToken && languageOf(c.program) != "javascript":
		j.innerScript(c, literal(t.text), nil, c.in)
	case t.kind != wordToken || !called:
		return false
	case is.OneOf(t.text, deleters), is.OneOf(t.text, treeDeleters):
		j.change(roleDelete, j.target(j.pathArgument(ts, i)), is.OneOf(t.text, treeDeleters))
	case is.OneOf(t.text, shellRunners) && ts.at(i+2).is("["):
		var words []value
		for k := i + 3; ts.at(k).kind == stringToken; k += 2 {
			words = append(words, literal(ts[k].text))
		}
		j.innerCommand(c, words, c.in)
	case is.OneOf(t.text, shellRunners):
		j.innerScript(c, ts.argument(i), nil, c.in)
	case t.text == "open" && opensIn(ts, i, "r rb"):
		j.load(c, ts.argument(i))
	case t.text == "open" && strings.HasPrefix(ts.at(i+4).text, "w"), is.OneOf(t.text, "writeFileSync file_put_contents"):
		j.modify(c, roleWrite, j.pathArgument(ts, i))
	default:
		return false
	}
	return true
}

// opensIn reports whether the open at i names its file outright, and has one of the modes or none.
func opensIn(ts tokens, i int, modes string) bool {
	mode := ts.at(i + 4)
	return ts.at(i+1).is("(") && ts.at(i+2).kind == stringToken && !ts.at(i-1).is(".") &&
		(ts.at(i+3).is(")") || mode.kind == stringToken && is.OneOf(mode.text, modes) && ts.at(i+5).is(")"))
}

// pathArgument is ts.argument, and also knows the usual ways to name the home folder.
func (j *judge) pathArgument(ts tokens, i int) value {
	argument := ts.argument(i)
	for k, depth := i+1, 0; argument.opaque() && k < min(i+16, len(ts)); k++ {
		switch t := ts[k]; {
		case t.is("("):
			depth++
		case t.is(")"):
			if depth--; depth == 0 {
				return argument
			}
		case is.OneOf(t.text, "expanduser expand_path"):
			return literal(files.ExpandHome(ts.argument(k).String(), j.env.Home))
		case is.OneOf(t.text, "home homedir HOME"):
			for k++; ts.at(k).is("( ) ] }"); k++ {
			}
			if next := ts.at(k); next.text == "" || next.is(", ;") && ts.at(k+1).kind != stringToken {
				return literal(j.env.Home)
			}
			return argument
		}
	}
	return argument
}

func isHarmless(ts tokens, i int, language string) bool {
	t, previous := ts[i], ts.at(i-1)
	switch t.kind {
	case shellToken:
		return false
	case stringToken, regexpToken: // which may have code inside
		if language == "python" {
			return !strings.ContainsAny(previous.text, "fF") || len(previous.text) > 2 || !strings.Contains(t.text, "(")
		}
		return !slices.ContainsFunc([]string{"@{", "${", "#{", "?{"}, func(s string) bool { return strings.Contains(t.text, s) })
	case symbolToken:
		return !hidesCall(ts, i, language)
	case variableToken:
		return true
	}
	switch language {
	case "perl":
		return is.OneOf(t.text, harmlessPerl)
	case "ruby":
		return is.OneOf(t.text, harmlessRuby) || len(t.text) == 1
	}
	list := harmlessScript
	if language == "python" {
		list = harmlessPython
	}
	plainVariable := !previous.is(".") && !ts.at(i+1).is("( .") && !is.OneOf(t.text, codeRunners) && !strings.HasPrefix(t.text, "__") && !isImported(ts, i)
	shortVariable := len(t.text) <= 4 && ts.at(i+1).is(".") && !previous.is(".") && !isImported(ts, i)
	return plainVariable || shortVariable || is.OneOf(t.text, list)
}

// hidesCall reports whether the symbol at i reaches a function without naming it.
func hidesCall(ts tokens, i int, language string) bool {
	previous, next := ts.at(i-1), ts.at(i+1)
	switch ts[i].text {
	case "(":
		return previous.is(") ]") || previous.kind == stringToken || language == "php" && previous.kind == variableToken
	case "*":
		return previous.text == "import"
	case "%":
		return language == "ruby" && next.text == "x"
	case "&":
		return language == "perl" && next.is("$ {")
	}
	return false
}

// isImported reports whether token i is in an import statement.
func isImported(ts tokens, i int) bool {
	for k := i - 1; k >= i-maxRounds; k-- {
		switch t := ts.at(k); {
		case t.kind == wordToken && is.OneOf(t.text, "import from"):
			return ts.at(i-1).text != "as"
		case t.kind != wordToken && !t.is(", . ("):
			return false
		}
	}
	return true
}
