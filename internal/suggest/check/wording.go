package check

import (
	"cmp"
	"regexp"
	"strings"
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

var demands = [...]demand{
	{"leave anything out", "except, excluding, exclude, but not, but skip, skipping, other than, not named, not containing, apart from, do not contain, does not contain, non empty, not empty",
		notBelow, `!|\^|-not|-prune|exclude|ignore|invert|--hide|--no-|--complement|-\w*[vxILc]\b|grep -\w*[vL]|grep [^|]*(['" ]\.['" ]|\\[Sw]|\.$)|\+ ?\d|\b(awk|sed|perl|python3?|tr|comm|jq|head -n -|if|case)\b|depth`, true},
	{"count anything", "^how many, ^count, ^counts, and count", "cpu, cpus, cores, processors, memory, ram, days, space, from, down, up, bytes, bits, can, may",
		`\b(wc|awk|nl|perl|python3?|jq|expr|sqlite3|psql|mysql)\b|-\w*c|count|\$=|\$\{#|\$\(\(|grep -n`, true},
	{"ignore case", "case insensitive, case insensitively, ignoring case, ignore case, any case, regardless of case", "",
		`\s-\w*[if]|(?i:lower|upper|ignore-?case|nocase)|\btr\b|/[gp]*[iI]|\(\?i\)|\[[a-zA-Z]{2}\]`, true},
	{"go into subfolders", "recursively, and subfolders, and its subfolders, and subdirectories, and its subdirectories, directory tree", notBelow,
		`\b(find|tree|du|rg|ag|fd|fdfind|tar|git|rsync|mkdir|python3?|mv|7z|wget)\b|\s-\w*[rRa]|--recursive|--archive|\*\*`, true},
	{"keep the original", "keep the original, keeping the original, keep the originals, keeping the originals", "original order",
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
	{"show details", "details, detailed", "", `\s-\w*[lv]|-printf|\b(stat|show|status|info|inspect|describe|ps|ls[a-z]+|uname|ip|file|cat|openssl|id)\b`, false},
	{"show sizes for people", "human readable", "date, time", `\s-\w*[hHmg]|human|numfmt|awk`, true},
	{"give sizes in bytes", "in bytes", "", `\s-\w*[bclB]\b|bytes|block-size|%s|\dc\b|\b(stat|wc|ls|awk|python3?|perl|numfmt|getconf|blockdev)\b`, true},
	{"print what is in the files", "concatenate, concatenates, contents of the file, contents of all", "", `\b(cat|less|more|head|tail|awk|sed|paste|grep|zcat|tar|unzip|ls|jq|ffmpeg|pdfunite|echo|printf|cp|mv|rm|rsync)\b`, true},
	{"read the list", "files listed in, paths listed in, names listed in, urls listed in", "", `\b(xargs|cat|read|awk|parallel)\b|<|-from|\s-\w*[Tif@]`, true},
	{"give a long listing", "long listing, long format", "", `\s-\w*l|\b(stat|tree)\b|%M`, true},
	{"deal with links", "symlink, symlinks, symbolic link, symbolic links", "", `\bln\b.* -\w*s|type l|link|realpath|\s-\w*[lLHPha]|\b(rm|stat|file)\b`, false},
	{"show permissions", "its permissions, the permissions, display permissions, show permissions", "", `\b(stat|chmod|getfacl|namei|umask)\b|\s-\w*[lpa]|%[mM]`, false},
	{"show a percentage", "percentage, percent", "", `%|100|\b(df|top|ps|free|mpstat|sar|upower|acpi)\b|capacity|\b(bc|awk|pv|rsync|amixer|pactl)\b`, true},
	{"add anything up", "the sum of, add up, the total of, sum up", "md5, sha256, sha1", `\+|\b(bc|du|wc|datamash|paste)\b|sum|add`, false},
	{"look at the first ones only", "the first", "", `\b(head|sed|awk|cut|jq|perl|python3?|dd|git|read)\b|\s-\w*[mn]|-quit`, false},
	{"name the folders", "folder where, folders where, directory where, containing folder, containing directory", "", `dirname|%h|\.\.|%/|sed|awk|-execdir|\s-\w*p\b|parents`, false},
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
	for kind := range strings.SplitSeq(fileKinds, ",") {
		word, extension, _ := strings.Cut(strings.TrimSpace(kind), "=")
		if c.Intent.Says(word+" files") && c.runs("find ls grep rm cp mv wc du cat") && !c.spells(cmp.Or(extension, word), true) && !c.runs("file") && !strings.Contains(c.line, "[") {
			c.report(Fault, "is not limited to %s files", word)
		}
	}
}

// fileKinds are the words that stand for an extension.
const fileKinds = `php, html, css, java, go, rust=rs, ruby=rb, python=py, javascript=js, js, typescript=ts, json, yaml=ml, xml, csv, sql, markdown=md,
	pdf, png, jpg=jp, jpeg=jp, gif, mp3, mp4, zip, txt`
