package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"saysh/internal/files"
	"saysh/internal/shell"
	"saysh/model/gguf"
)

// A Finding is one line of doctor's report.
type Finding struct {
	Topic, Detail string
	// Fix is the command that mends a fault. It is empty if all is well.
	Fix string
}

// CheckMachine reports the build, named by BuildName, the CPU, libc and memory.
func CheckMachine(build string) []Finding {
	m := thisMachine()
	fit := Finding{Topic: "build", Detail: build}
	if build != m.build { // only a slower one gets this far
		fit.Detail += "; the " + m.build + " build would be much faster on this CPU"
	}
	return []Finding{fit, {Topic: "cpu", Detail: m.cpu}, {Topic: "libc", Detail: m.libc}, {Topic: "memory", Detail: formatSize(memoryLimit())}}
}

// CheckModel reports a model, named as for Locate, and its checksum. unname is
// the command that takes back the choice of name, should that lead nowhere.
func CheckModel(ctx context.Context, name, unname string) []Finding {
	model, err := Locate(name)
	if err != nil {
		detail, _, _ := strings.Cut(err.Error(), "\n")
		return []Finding{{"model", detail, modelFix(name, unname, err)}}
	}
	findings := []Finding{{Topic: "model", Detail: fmt.Sprintf("%s, %s, %s", model.Name, formatSize(sizeOf(model.Path)), model.Path)}, checkModel(ctx, model)}
	if others := slices.DeleteFunc(Installed(), func(name string) bool { return name == model.Name }); len(others) > 0 {
		findings = append(findings, Finding{Topic: "others", Detail: strings.Join(others, ", ")})
	}
	return findings
}

func modelFix(name, unname string, err error) string {
	if exposed, ok := errors.AsType[*files.ExposedError](err); ok {
		return exposureFix(exposed)
	}
	inUse, _ := defaultName()
	if e, ok := lookUp(cmp.Or(name, inUse)); ok {
		return e.installCommand()
	} else if name != "" {
		return unname
	} else if inUse != "" {
		return "saysh setup --size " + Default
	}
	return "saysh setup"
}

// checkModel reads the whole model.
func checkModel(ctx context.Context, model Model) Finding {
	var (
		file   pin
		err    error
		remark string
		fix    = "saysh setup --model PATH  # with a whole copy of the file"
	)
	e, known := lookUp(model.Name)
	switch {
	case !known:
		if err = gguf.Check(model.Path); err == nil {
			file, err = measure(ctx, model.Path)
		}
		remark = "a whole GGUF file, with no pin to compare"
	case e.name == Tiny:
		if err = e.verify(ctx); err == nil {
			file, err = verifyMerged(ctx)
		}
		remark, fix = "the merge of the pinned base", e.installCommand()
	default:
		file = e.files[0]
		err = file.verify(ctx, model.Path)
		remark, fix = "as pinned", e.installCommand()
	}
	if err != nil {
		return Finding{"checksum", err.Error(), fix}
	}
	return Finding{Topic: "checksum", Detail: fmt.Sprintf("%s (%s)", file.sha256, remark)}
}

// CheckPermissions reports each of our folders, and each file directly in one
// or in the models folder, that is open to other users.
func CheckPermissions() []Finding {
	var faults []Finding
	for _, f := range storedFolders() {
		faults = append(faults, exposures(f.path, true)...)
	}
	if len(faults) == 0 {
		return []Finding{{Topic: "permissions", Detail: "our files are private"}}
	}
	return faults
}

// exposures follows a link only at the top: further down it is a user's own model.
func exposures(path string, top bool) (faults []Finding) {
	stat := os.Lstat
	if top {
		stat = os.Stat
	}
	info, err := stat(path)
	if err != nil || !info.IsDir() && !info.Mode().IsRegular() {
		return nil
	}
	if exposed, ok := errors.AsType[*files.ExposedError](files.CheckPrivate(path)); ok && exposed.Foreign {
		return []Finding{{"permissions", path + " belongs to another user", exposureFix(exposed)}}
	}
	if mode := info.Mode().Perm(); mode&0o077 != 0 {
		faults = append(faults, Finding{"permissions", fmt.Sprintf("%s is open to other users (%04o)", path, mode), "chmod go-rwx " + shell.QuoteName(path)})
	}
	if top || path == modelsDir() {
		for _, inside := range matching(path, "*") {
			faults = append(faults, exposures(inside, false)...)
		}
	}
	return faults
}

func exposureFix(exposed *files.ExposedError) string {
	switch {
	case !exposed.Foreign:
		return exposed.Remedy()
	case os.Geteuid() == 0:
		return "sudo -i  # so that saysh uses root's own files"
	}
	return fmt.Sprintf("sudo chown -R %d %s", os.Geteuid(), shell.QuoteName(exposed.Path))
}
