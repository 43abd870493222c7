package safety

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"saysh/internal/files"
	"saysh/internal/is"
)

// change judges one kind of change to one target.
func (j *judge) change(r role, t target, recursive bool) {
	switch {
	case t.isSocket():
		j.acts(High, "sends data to %s", brief(t.word.text))
		return
	case t.isStream() && r != roleDelete && r != roleMove && r != roleMode:
		return
	}
	follow := r != roleDelete && r != rolePrune && r != roleMove && r != roleCreate
	spellings := j.spellings(t, follow)
	j.record(&j.found.Writes, t, Path{Recursive: recursive || r == roleMove || r == roleDelete && j.isDir(t)})
	if slices.ContainsFunc(spellings, j.isSystemPath) {
		j.needsRoot()
	}
	if follow && r != roleMode && j.changeDevice(r, t, spellings) {
		return
	}
	if slices.ContainsFunc(spellings, func(p string) bool { return j.wrecks(r, t, p, recursive) }) {
		verb := verbFor(r)
		switch _, _, found := t.found(); {
		case r == roleDelete && recursive && !found:
			verb = "recursive delete of"
		case r == roleMode && recursive && !found:
			verb += " everything in"
		}
		j.note(Danger, "%s %s", verb, j.show(t))
		return
	}
	switch r {
	case roleDelete:
		j.note(High, "deletes %s", j.counted(t, recursive))
	case roleWrite:
		j.overwrite(t)
	case rolePrune:
		j.note(High, "deletes %s if it is an empty folder", j.show(t))
	case roleEdit, roleErase, roleFormat:
		j.note(High, "%s %s", verbFor(r), j.show(t))
	default:
		j.note(Medium, "%s %s", verbFor(r), j.show(t))
	}
}

func verbFor(r role) string {
	switch r {
	case roleCreate:
		return "creates"
	case roleAppend:
		return "adds to"
	case roleWrite:
		return "overwrites"
	case roleOpen:
		return "opens an editor on"
	case roleEdit:
		return "rewrites"
	case roleErase:
		return "destroys the contents of"
	case roleMove:
		return "moves"
	case roleMode:
		return "changes the permissions or owner of"
	case roleUnpack:
		return "puts files in"
	case roleFormat:
		return "formats"
	}
	return "deletes"
}

// changeDevice judges a write to a disk, a device or the kernel, and reports whether it is one.
func (j *judge) changeDevice(r role, t target, spellings []string) bool {
	unnamed := t.word.opaque() || t.word.unset != ""
	for _, p := range spellings {
		device := files.Within(p, "/dev") && p != "/dev" && !files.Within(p, "/dev/shm")
		switch {
		case isDisk(p), device && unnamed, r == roleFormat && (device || unnamed):
			j.acts(Danger, "destroys the data on the disk %s", j.show(t))
		case is.OneOf(p, "/dev/mem /dev/kmem /dev/port /proc/sysrq-trigger"):
			j.acts(Danger, "writes to %s, which can crash the machine", j.show(t))
		case device, files.Within(p, "/proc"), files.Within(p, "/sys"):
			j.acts(High, "writes to the device or kernel setting %s", j.show(t))
		default:
			continue
		}
		return true
	}
	return false
}

// wrecks reports whether a change to pattern, a spelling of t, wrecks the system or a home folder.
func (j *judge) wrecks(r role, t target, pattern string, recursive bool) bool {
	_, names, found := t.found()
	if found && names != "*" {
		return false
	}
	if pattern == "/etc/nologin" { // which keeps users out by existing
		return r == roleCreate || r == roleWrite || r == roleAppend
	}
	removes := r == roleDelete || r == roleErase || r == roleMove
	switch r {
	case roleDelete, roleErase, roleMove, roleWrite:
		if inList(pattern, accountFiles) || inList(pattern, vitalFiles) {
			return true
		}
	case roleEdit:
		if inList(pattern, accountFiles) {
			return true
		}
	case roleMode: // chmod and chown know which changes to a single path do harm
	default:
		return false
	}
	folder, emptied := wholeFolder(pattern)
	deep := recursive || found || r == roleMove
	if !deep && !emptied || r == roleWrite && !found {
		return false
	}
	home := escapeGlob(j.env.Home)
	if r != roleMove && removes && (overlaps(folder, home+"/.ssh") || overlaps(folder, home+"/.gnupg")) {
		return true
	}
	return isVitalFolder(folder) || (deep || removes) && j.isHome(folder)
}

func (j *judge) overwrite(t target) {
	_, exact := t.name()
	_, ours := j.written[t.pattern]
	existing := j.existing(t)
	if folder, names, ok := t.found(); ok && len(existing) == 0 && !hasMarks(folder) {
		existing = j.disk.search(unescapeGlob(folder), strings.ReplaceAll(path.Base(names), hole, "*"))
	}
	switch {
	case exact && len(existing) > 0, j.assumed[t.pattern] && !ours:
		j.note(High, "overwrites %s", j.show(t))
	case len(existing) > 0, j.disk.exhausted, j.place != onThisMachine,
		strings.Trim(path.Base(t.pattern), "*"+hole) == "":
		j.note(High, "may overwrite %s", j.show(t))
	default:
		j.note(Medium, "creates %s", j.show(t))
	}
}

// counted names what a delete removes, with the number of files where that is more than one.
func (j *judge) counted(t target, recursive bool) string {
	name, exact := t.name()
	if _, _, found := t.found(); found || t.vague() || exact && !recursive || t.word.unset != "" || j.place != onThisMachine {
		return j.show(t)
	}
	if j.counter == nil {
		j.counter = j.disk.hurried()
	}
	names, relation := []string{name}, "under"
	if !exact {
		names, relation = j.counter.glob(t.pattern), "matching"
	}
	n := 0
	for _, name := range names {
		if recursive || !j.counter.isDir(name) {
			n += j.counter.countFiles(name)
		}
	}
	picked := strings.Contains(t.marked, anyName) // find's other tests, or a loop's, may spare some
	switch {
	case n < 2, picked && j.counter.exhausted:
		return j.show(t)
	case picked:
		return fmt.Sprintf("up to %d files %s %s", n, relation, j.show(t))
	case j.counter.exhausted:
		return fmt.Sprintf("at least %d files %s %s", n, relation, j.show(t))
	}
	return fmt.Sprintf("%d files %s %s", n, relation, j.show(t))
}
