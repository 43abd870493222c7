package config

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"saysh/internal/files"
)

// A projectEnv is the .env of the working folder, which anyone may have written.
type projectEnv struct{ path, text string }

// readProjectEnv finds nothing in a .env that is unreadable, is a pipe or a
// virtualenv, or has none of our variables.
func readProjectEnv() (projectEnv, bool) {
	info, err := os.Stat(".env")
	if err != nil || !info.Mode().IsRegular() {
		return projectEnv{}, false
	}
	if own, err := os.Stat(DotEnvPath()); err == nil && os.SameFile(info, own) {
		return projectEnv{}, false
	}
	text, _ := files.ReadText(".env", maxFileSize)
	if upper := strings.ToUpper(text); !strings.Contains(upper, "LLM_") && !strings.Contains(upper, ollamaKeyVariable) {
		return projectEnv{}, false
	}
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	return projectEnv{filepath.Join(dir, ".env"), text}, err == nil
}

func (p projectEnv) sum() string { return fmt.Sprintf("%x", sha256.Sum256([]byte(p.text))) }

func (p projectEnv) trusted() bool { return readTrust().Sums[p.path] == p.sum() }

// A trustList has the SHA-256 of each trusted file's text, by its path.
type trustList struct {
	Version int               `json:"version"`
	Sums    map[string]string `json:"sha256"`
}

func trustPath() string { return filepath.Join(files.StateDir(), "trusted-env.json") }

// readTrust trusts nothing if the list is missing, exposed or not understood.
func readTrust() trustList {
	var list trustList
	text, _ := files.ReadPrivateText(trustPath(), maxFileSize)
	if json.Unmarshal([]byte(text), &list) != nil || list.Version != formatVersion || list.Sums == nil {
		return trustList{formatVersion, map[string]string{}}
	}
	return list
}

// TrustDotEnv gives or withdraws trust in the working folder's .env as it is
// now. It returns the file's path and the server that it names, if any.
func TrustDotEnv(trust bool) (path, server string, err error) {
	project, ok := readProjectEnv()
	if !ok {
		return "", "", Error{errors.New("this folder has no .env of its own with an LLM_ variable")}
	}
	l, err := parseDotEnv(project.path, project.text)
	if err != nil && trust {
		return "", "", err
	}
	list := readTrust()
	if delete(list.Sums, project.path); trust {
		list.Sums[project.path] = project.sum()
	}
	data, err := json.Marshal(list)
	if err != nil {
		return "", "", err
	}
	return project.path, WithoutSecrets(l.baseURL), files.WritePrivate(trustPath(), data)
}
