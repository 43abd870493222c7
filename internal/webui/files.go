package webui

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"saysh/safety"
)

// The file browser shows this much.
const (
	maxEntries   = 2000
	maxFileBytes = 64 << 10
)

// A view is a folder or a file of the workspace.
type view struct {
	Name    string  `json:"name"`
	Path    []byte  `json:"path"`
	Parent  []byte  `json:"parent"`  // nil at the top
	Entries []entry `json:"entries"` // nil for a file
	Text    string  `json:"text"`
	Remark  string  `json:"remark"`
}

type entry struct {
	Name    string `json:"name"`
	Path    []byte `json:"path"`
	Folder  bool   `json:"folder"`
	Size    int64  `json:"size"`
	Blocked bool   `json:"blocked"`
}

func (s *Server) browse(p params) (any, error) {
	top := s.agent.Workspace.Dir
	path, err := s.agent.Workspace.Locate(top, "./"+string(p.Path))
	if err != nil {
		return nil, err
	}
	rules, err := s.agent.Gate.Rules()
	if err != nil {
		return nil, err
	}
	if rules.Check(safety.Assessment{Reads: []safety.Path{{Name: filepath.Join(top, path)}}}, s.agent.Workspace.Env()) != nil {
		return nil, fmt.Errorf("%q is blocked", path)
	}
	root, err := os.OpenRoot(top)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	file, err := root.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a named pipe would wait for a writer
	if err != nil {
		return nil, err
	}
	defer file.Close()

	v := &view{Name: filepath.Join(filepath.Base(top), path), Path: []byte(path)}
	if path != "." {
		v.Parent = []byte(filepath.Dir(path))
	}
	info, err := file.Stat()
	switch {
	case err != nil:
	case info.IsDir():
		err = v.list(root, file, rules.Blocked)
	case info.Mode().IsRegular():
		err = v.read(file, info)
	default:
		v.Remark = "This is not an ordinary file."
	}
	return v, err
}

func (v *view) list(root *os.Root, folder *os.File, blocked []string) error {
	names, err := folder.Readdirnames(0)
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(strings.ToLower(a), strings.ToLower(b)) })
	if len(names) > maxEntries {
		names, v.Remark = names[:maxEntries], fmt.Sprintf("These are the first %d of %d names.", maxEntries, len(names))
	}
	folders, others := []entry{}, []entry{}
	for _, name := range names {
		path := filepath.Join(string(v.Path), name)
		e := entry{Name: name, Path: []byte(path), Blocked: slices.Contains(blocked, filepath.Join(root.Name(), path))}
		if info, err := root.Stat(path); err == nil {
			e.Folder, e.Size = info.IsDir(), info.Size()
		}
		if e.Folder {
			folders = append(folders, e)
		} else {
			others = append(others, e)
		}
	}
	v.Entries = append(folders, others...)
	return err
}

func (v *view) read(file io.Reader, info fs.FileInfo) error {
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes))
	switch {
	case bytes.IndexByte(data, 0) >= 0:
		v.Remark = "This is not a text file."
		return err
	case len(data) == 0:
		v.Remark = "This file is empty."
	case info.Size() > maxFileBytes:
		v.Remark = fmt.Sprintf("These are the first %d of %d bytes.", maxFileBytes, info.Size())
	}
	v.Text = string(data)
	return err
}
