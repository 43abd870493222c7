package setup

import (
	"archive/tar"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A bundle is a tar archive, compressed with zstd, whose paths are those of an
// install under ~/.local. Its manifest comes first.
const (
	bundleVersion = 1
	bundleBinary  = "bin/saysh"
	bundleData    = "share/saysh/"
	bundleModels  = bundleData + "models/"
	manifestPath  = bundleData + "bundle.json"
)

// The limits of a bundle, far above what saysh and a model for a CPU take.
const (
	maxManifestSize = 64 << 10
	maxBinarySize   = 512e6
	maxModelSize    = 100e9
	maxWindowSize   = 128 << 20 // what the zstd program accepts unasked
)

type manifest struct {
	Version int      `json:"version"`
	Build   string   `json:"build"`
	Model   string   `json:"model"`
	Files   []member `json:"files"`
}

type member struct {
	Path   string `json:"path"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

func (m member) pin() pin { return pin{m.Path, m.Size, m.SHA256} }

// bundlePath returns the place in a bundle of a file in the models folder.
func bundlePath(installed string) string {
	return bundleModels + strings.TrimPrefix(installed, modelsDir()+"/")
}

// installPath is the inverse of bundlePath.
func installPath(inBundle string) string {
	return filepath.Join(modelsDir(), strings.TrimPrefix(inBundle, bundleModels))
}

func readManifest(archive *tar.Reader) (*manifest, error) {
	header, err := nextFile(archive)
	if err != nil {
		return nil, err
	}
	if header.Name != manifestPath || header.Size > maxManifestSize {
		return nil, errors.New("it does not start with saysh's manifest")
	}
	var m manifest
	if err := json.NewDecoder(archive).Decode(&m); err != nil {
		return nil, fmt.Errorf("its manifest is damaged: %w", err)
	}
	if m.Version != bundleVersion {
		return nil, fmt.Errorf("it has format %d, and this saysh knows only %d", m.Version, bundleVersion)
	}
	return &m, m.validate()
}

// nextFile skips our own folders, and refuses links, devices and other folders.
func nextFile(archive *tar.Reader) (*tar.Header, error) {
	for range 8 { // more than a bundle has folders
		header, err := archive.Next()
		if err != nil || header.Typeflag == tar.TypeReg {
			return header, err
		}
		if header.Typeflag != tar.TypeDir || !strings.HasPrefix(path.Clean(header.Name)+"/", bundleData) {
			return nil, fmt.Errorf("%q has no place in a bundle", header.Name)
		}
	}
	return nil, errors.New("it has too many folders")
}

// validate makes sure that the manifest lists the files of its model and no
// others. A model of the catalogue must match the checksums in this binary.
func (m *manifest) validate() error {
	// A pin without a checksum admits any content up to its size.
	wanted := []pin{{name: bundleBinary, size: maxBinarySize}, {name: bundleModels + indexName, size: maxManifestSize}}
	switch e, ok := lookUp(m.Model); {
	case ok && e.name == m.Model:
		for _, file := range e.files {
			wanted = append(wanted, pin{bundlePath(e.path(file)), file.size, file.sha256})
		}
	case m.Model == ownName(path.Base(m.Model)):
		wanted = append(wanted, pin{name: bundlePath(filepath.Join(ownDir(), m.Model)), size: maxModelSize})
	default:
		return fmt.Errorf("its model %q is unknown", m.Model)
	}
	if i := slices.IndexFunc(m.Files, member.isMerged); i >= 0 && m.Model == Tiny {
		wanted = append(wanted, pin{name: m.Files[i].Path, size: 4 * mergedSize})
	}

	for _, file := range m.Files {
		i := slices.IndexFunc(wanted, func(p pin) bool { return p.name == file.Path })
		switch {
		case i < 0:
			return fmt.Errorf("%q has no place in a bundle", file.Path)
		case file.Size < 0 || file.Size > wanted[i].size:
			return fmt.Errorf("%q is oversized: %d bytes, where the limit is %d", file.Path, file.Size, wanted[i].size)
		case wanted[i].sha256 != "" && wanted[i] != file.pin():
			return fmt.Errorf("%q is not the file that this saysh pins", file.Path)
		}
		wanted = slices.Delete(wanted, i, i+1)
	}
	if len(wanted) > 0 {
		return fmt.Errorf("it lacks %q", wanted[0].name)
	}
	return nil
}

func (m member) isMerged() bool {
	merged, _ := path.Match(bundleModels+mergedPattern, m.Path)
	return merged
}
