package check

import (
	"regexp"
	"slices"
	"strings"

	"saysh/safety"
)

// A demand is something that a request can ask for in so many words, and that
// shows in any command which does it.
type demand struct {
	what         string
	says, unless string // phrases, as for Intent.Says
	shows        string // a regular expression, matched against the line
	// firm says that a right command nearly always shows it. Otherwise its absence is only a doubt.
	firm bool
}

const notBelow = `not include subdirectories, not search in the subdirectories, not search subdirectories, without subdirectories, without subfolders,
	no subdirectories, no subfolders, not in subfolders, not in subdirectories, not recursively, non recursively, not recursive, non recursive,
	excluding subdirectories, excluding subfolders, not recurse, not descend, not its subfolders, not its subdirectories, top level only`

var demands = [...]demand{
	{"leave anything out", "except, excluding, exclude, but not, but skip, skipping, other than, not named, not containing, apart from, do not contain, does not contain, non empty, not empty",
		notBelow, `!|\^|-not|-prune|exclude|ignore|invert|--hide|--no-|--complement|-\w*[vxILc]\b|grep -\w*[vL]|grep ['"]?[.\\]|\+ ?\d|\b(awk|sed|perl|python3?|tr|comm|jq|head -n -|if|case)\b|depth`, true},
	{"count anything", "^how many, ^count, ^counts, and count", "cpu, cpus, cores, processors, memory, ram, days, space, from, down, up, bytes, bits",
		`\b(wc|awk|nl|perl|python3?|jq|expr|sqlite3|psql|mysql)\b|-\w*c|count|\$=|\$\{#|\$\(\(|grep -n`, true},
	{"ignore case", "case insensitive, case insensitively, ignoring case, ignore case, any case, regardless of case", "",
		`\s-\w*[if]|(?i:lower|upper|ignore-?case|nocase)|\btr\b|/[gp]*[iI]|\(\?i\)|\[[a-zA-Z]{2}\]`, true},
	{"go into subfolders", "recursively, and subfolders, and its subfolders, and subdirectories, and its subdirectories, directory tree", notBelow,
		`\b(find|tree|du|rg|ag|fd|fdfind|tar|git|rsync|mkdir|python3?|mv|7z|wget)\b|\s-\w*[rRa]|--recursive|--archive|\*\*`, true},
	{"keep the original", "keep the original, keeping the original, keep the originals, keeping the originals", "",
		`\s-\w*[kco]|--keep|>|\b(cp|tar|zip|unzip|zstd|rsync|convert|ffmpeg)\b|-i\S`, true},
	{"use MD5", "md5, md5sum", "", `(?i)md5`, true},
	{"use SHA-1", "sha1, sha 1, sha1sum", "", `(?i)sha-?1|shasum`, true},
	{"use SHA-256", "sha256, sha 256, sha256sum", "", `256`, true},
	{"use base64", "base64", "", `(?i)base64|b64|openssl`, true},
	{"work out an average", "the average, average of, mean of, the mean", "load, cpu, ping", `/ ?[\w$(]|mean|avg|average`, true},
	{"sort anything", "sort, sorted, sorts, alphabetically, in order of, ordered by", "", `(?i)sort|\bls\b|\b(top|comm|tree|python3?|perl)\b|order`, true},
	{"compare sizes or times", "largest, biggest, smallest, oldest, newest, longest, shortest, most common, most frequent", "",
		`sort|\bls\b.* -\w*[St]|\b(awk|top|ncdu|jq|git|python3?|perl|docker|journalctl)\b|wc -L`, true},
	{"deal with repeats", "unique, distinct, duplicate, duplicates, duplicated, deduplicate, each once", "id, name, identifier",
		`uniq|sort.* -\w*u|\b(awk|perl|python3?|cp|comm)\b|dupes|rdfind|mktemp|uuid`, true},
	{"look for empty ones", "empty files, empty folders, empty directories, zero length, zero byte", "create, make, non empty, not empty, ignoring, skip, except",
		`empty|-size|rmdir|-s |-z |touch`, true},
	{"draw a tree", "as a tree, tree of, tree format, tree view, process tree", "", `tree|forest|graph|lsblk|findmnt|\bps\b.*[fH]|sed|\bls\b`, true},
	{"number the lines", "line numbers, line number", "", `\s-\w*[nN]|number|\b(nl|rg|sed|head|wc)\b|NR|\$\.|cat -b`, true},
	{"reverse anything", "reverse, reversed, descending, high to low, highest to lowest", "dns, lookup, proxy, tunnel, shell, ip",
		`\s-\w*[rRSt]|\dn?r|reverse|\b(tac|rev|awk|sed|perl|python3?|seq|git)\b|=-|\.\.`, true},

	{"include hidden files", "hidden", "not hidden, non hidden, except hidden, excluding hidden, without hidden, skip hidden",
		`\s-\w*[aA]|--all|hidden|\.[*\[?]|dotglob|\^\\?\.|\b(find|tar|du|grep -r)\b`, false},
	{"show details", "details, detailed, long listing, long format", "", `\s-\w*[lv]|-printf|\b(stat|show|status|info|inspect|describe|ps|ls[a-z]+|uname|ip|file|cat|openssl|id)\b`, false},
	{"show sizes for people", "human readable", "date, time", `\s-\w*[hH]|human|numfmt`, false},
	{"print what is in the files", "concatenate, concatenates, contents of the file, contents of all", "", `\b(cat|less|more|head|tail|awk|sed|paste|grep|zcat|tar|unzip|ls|jq)\b`, false},
	{"deal with links", "symlink, symlinks, symbolic link, symbolic links", "", `\bln\b.* -\w*s|type l|link|realpath|\s-\w*[lLHPha]|\b(rm|stat|file)\b`, false},
	{"show permissions", "its permissions, the permissions, display permissions, show permissions", "", `\b(stat|chmod|getfacl|namei|umask)\b|\s-\w*[lpa]|%[mM]`, false},
	{"show a percentage", "percentage, percent", "", `%|100|\b(df|top|ps|free|mpstat|sar|upower|acpi)\b|capacity`, false},
	{"add anything up", "the sum of, add up, the total of, sum up", "md5, sha256, sha1", `\+|\b(bc|du|wc|datamash|paste)\b|sum|add`, false},
	{"look at the first ones only", "the first", "", `\b(head|sed|awk|cut|jq|perl|python3?|dd|git|read)\b|\s-\w*[mn]|-quit`, false},
	{"name the folders", "folder where, directory where, containing folder, containing directory, parent directory", "", `dirname|%h|\.\.|%/|sed|awk|-execdir|\s-\w*p\b|parents`, false},
}

// checkWording looks for what the request asks in so many words and the line does not do.
func (c *command) checkWording() {
	for _, d := range demands {
		if !c.Intent.Says(d.says) || c.Intent.Says(d.unless) || regexp.MustCompile(d.shows).MatchString(c.line) {
			continue
		}
		if d.firm {
			c.report(Fault, "does not %s", d.what)
		} else {
			c.Doubts = append(c.Doubts, "does not seem to "+d.what)
		}
	}
	for _, call := range c.Calls {
		if call.Program == "find" {
			c.checkFind(call.Args)
		}
	}
}

// checkFind looks for tests that point the wrong way, which is easily done and hard to see.
func (c *command) checkFind(args []safety.Arg) {
	has := func(flags string) bool {
		return slices.ContainsFunc(args, func(arg safety.Arg) bool { return oneOf(arg.Text, flags) })
	}
	if c.Intent.Says(notBelow) && !has("-maxdepth -prune") {
		c.report(Fault, "goes into subfolders")
	}
	negated := c.Intent.Says("not, no, never, except, unmodified, untouched, unchanged, keep, keeping") && !c.Intent.Says(notBelow)
	stale := c.Intent.Says("not modified, not been modified, not changed, not been changed, not accessed, not been accessed, not touched, not been touched, not used, not been used")
	for i, arg := range args[:max(len(args)-1, 0)] {
		var more, less bool
		flag, value := arg.Text, args[i+1].Text
		switch {
		case has("! -not -o -prune") && (i > 0 && oneOf(args[i-1].Text, "! -not") || has("-prune")):
			continue
		case flag == "-size":
			more = c.Intent.Says("larger than, bigger than, greater than, exceeding") && !negated
			less = c.Intent.Says("smaller than") && !negated
			if !c.Intent.Says("day, days, hour, hours, minute, minutes, week, weeks, month, months, year, years") && !negated {
				more, less = more || c.Intent.Says("more than, over, above, at least"), less || c.Intent.Says("less than, below, at most")
			}
		case oneOf(flag, "-mtime -atime -ctime -mmin -amin -cmin"):
			recent := c.Intent.Says("within, in the last, in the past, newer than, during the last, over the last, over the past")
			more, less = c.Intent.Says("older than") && !negated || stale && recent, recent && !negated
			if strings.HasSuffix(flag, "min") && len(value) == 2 && c.Intent.Says("day, days, week, weeks") && !c.Intent.Says("minute, minutes, hour, hours") ||
				strings.HasSuffix(flag, "time") && c.Intent.Says("minute, minutes") && !c.Intent.Says("day, days, week, weeks") {
				c.report(Fault, "%s %s is in the wrong unit of time", flag, value)
			}
		}
		if more && !less && strings.HasPrefix(value, "-") || less && !more && strings.HasPrefix(value, "+") {
			c.report(Fault, "%s %s selects the opposite of what you asked", flag, value)
		}
	}
}
