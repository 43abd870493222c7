package safety

import (
	"slices"
	"strconv"
	"strings"

	"saysh/internal/files"
	"saysh/internal/is"
)

func (j *judge) chmod(c *invocation) {
	// "chmod -x file" has a mode that looks like a flag.
	var mode string
	var operands []value
	for _, arg := range c.args {
		switch text := arg.pattern; {
		case strings.HasPrefix(text, "--"), strings.HasPrefix(text, "-") && strings.Trim(text, "-RvfchHLP") == "":
		case mode == "" && !c.has("--reference"):
			mode = text
		default:
			operands = append(operands, arg)
		}
	}
	opens, locks := modeEffects(mode)
	for _, file := range operands {
		t := j.target(file)
		switch {
		case j.isHome(t.pattern) && !isVitalFolder(t.pattern) && !opens && !locks && strings.ContainsAny(mode, "+-"):
			j.changeOwnHome(t, c.is(recursive))
			continue
		case j.guardsSystem(t) && (opens || locks || !isUsualMode(mode, t)), j.isHome(t.pattern) && locks:
			j.note(Danger, "sets the permissions of %s to %s", j.show(t), brief(mode))
		case opens && setsID(mode):
			j.note(High, "lets other users run %s with the rights of its owner or group", j.show(t))
		case opens:
			j.note(High, "lets every user change %s", j.show(t))
		case locks && c.is(recursive):
			j.note(High, "takes away access to %s", j.show(t))
		}
		j.modify(c, roleMode, file)
	}
}

// modeEffects reports whether a mode lets everyone write or act as the owner,
// and whether it keeps the owner from reading a file or entering a folder.
func modeEffects(mode string) (opens, locks bool) {
	if bits, err := strconv.ParseUint(mode, 8, 16); err == nil {
		return bits&0o6002 != 0 && bits&0o1000 == 0, bits&0o400 == 0
	}
	for clause := range strings.SplitSeq(mode, ",") {
		i := strings.IndexAny(clause, "+-=")
		if i < 0 {
			continue
		}
		who, rights := clause[:i], clause[i+1:]
		if clause[i] == '-' {
			locks = locks || (who == "" || strings.ContainsAny(who, "ua")) && strings.ContainsAny(rights, "rx")
		} else {
			opens = opens || strings.ContainsAny(who, "oa") && strings.Contains(rights, "w") || who != "g" && strings.Contains(rights, "s")
		}
	}
	return opens, locks
}

func setsID(mode string) bool {
	bits, _ := strconv.ParseUint(mode, 8, 16)
	return bits&0o6000 != 0 || strings.Contains(mode, "s")
}

// isUsualMode reports whether a mode is one that such a vital file or folder normally has.
func isUsualMode(mode string, t target) bool {
	mode = strings.TrimPrefix(mode, "0")
	if files.Within(t.pattern, "/etc") && !isVitalFolder(t.pattern) {
		return is.OneOf(mode, "640 600 440 400") && t.pattern != "/etc/passwd" || mode == "644" && !inList(t.pattern, rootOnlyFiles)
	}
	return is.OneOf(mode, "755 +x a+x a+rx")
}

// guardsSystem reports whether t's own mode and owner matter to the whole system.
func (j *judge) guardsSystem(t target) bool {
	return !hasGlob(t.pattern) && t.pattern != "/dev/null" && !is.OneOf(t.pattern, "/opt /srv /usr/local") &&
		(isVitalFolder(t.pattern) || inList(t.pattern, accountFiles) || inList(t.pattern, vitalFiles))
}

func (j *judge) chown(c *invocation) {
	operands, owner := c.operands, ""
	if len(operands) > 0 && !c.has("--reference") {
		owner, _, _ = strings.Cut(operands[0].pattern, ":")
		operands = operands[1:]
	}
	for _, file := range operands {
		t := j.target(file)
		folder, _ := wholeFolder(t.pattern)
		switch {
		case owner == j.env.User && folder == escapeGlob(j.env.Home), slices.Contains([]string{"/home/" + owner, "/usr/local"}, folder):
			j.changeOwnHome(t, c.is(recursive))
			continue
		case j.guardsSystem(t) && owner != "root":
			j.note(Danger, "gives %s to %s", j.show(t), brief(showMarks(owner)))
		}
		j.modify(c, roleMode, file)
	}
}

// changeOwnHome judges a change that is wide but a common repair, such as giving a home folder back to its user.
func (j *judge) changeOwnHome(t target, recursive bool) {
	risk := Medium
	if recursive {
		risk = High
	}
	j.record(&j.found.Writes, t, Path{Recursive: recursive})
	j.note(risk, "%s %s", verbFor(roleMode), j.show(t))
}
