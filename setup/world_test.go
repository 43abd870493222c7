package setup

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"saysh/internal/term"
	"saysh/model/gguf"
	"saysh/model/tiny"
)

// A world is an empty home and a hub, with a catalogue of small models.
type world struct {
	*testing.T
	Installer
	home    string
	content map[string][]byte // by file name

	mu       sync.Mutex
	output   bytes.Buffer
	requests []*http.Request
	// faults each answer one request in place of the hub, in order.
	faults []http.HandlerFunc
}

const (
	defaultFile = "nl2sh-1.5b-Q4_K_M.gguf"
	smallBase   = "../model/tiny/testdata/llama"
)

func newWorld(t *testing.T) *world {
	w := &world{T: t, content: map[string][]byte{}}
	w.Streams = term.Streams{Err: writerFunc(func(p []byte) (int, error) {
		w.mu.Lock()
		defer w.mu.Unlock()
		return w.output.Write(p)
	})}
	for _, variable := range []string{"XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR",
		"HF_HOME", "HF_HUB_CACHE", "HF_TOKEN", "HF_HUB_OFFLINE", "OLLAMA_MODELS"} {
		t.Setenv(variable, "")
	}
	w.moveHouse()
	t.Setenv("HF_ENDPOINT", w.server(w.hub))

	small := slices.Clone(catalogue)
	for i, e := range small {
		small[i].files = nil
		for _, file := range e.files {
			if w.content[file.name] = fakeModel(byte(i)); e.name == Tiny {
				w.content[file.name] = w.read(filepath.Join(smallBase, file.name))
			}
			packed := packBytes(file.name, w.content[file.name])
			small[i].files = append(small[i].files, packed.pin())
		}
	}
	smallAdapter := bytes.NewReader(w.read(smallBase + "/../adapter.safetensors"))
	swap(t, &catalogue, small)
	swap(t, &embedded, func(base string) tiny.Merge { return tiny.Merge{Base: base, Adapter: smallAdapter} })
	swap(t, &firstPause, time.Millisecond)
	swap(t, &memoryForDefault, 0)
	return w
}

func swap[T any](t *testing.T, variable *T, value T) {
	old := *variable
	*variable = value
	t.Cleanup(func() { *variable = old })
}

// moveHouse changes to an empty home, whose name would trip a glob or a shell.
func (w *world) moveHouse() {
	w.home = filepath.Join(w.TempDir(), "a [b]'s home")
	w.must(os.Mkdir(w.home, 0o700))
	w.Setenv("HOME", w.home)
}

// fakeModel returns a GGUF file of 400 kB that depends on the seed.
func fakeModel(seed byte) []byte {
	random, row := rand.New(rand.NewChaCha8([32]byte{seed})), make([]float32, 100_000)
	for i := range row {
		row[i] = random.Float32()
	}
	var out bytes.Buffer
	gguf.Write(&out, nil, []gguf.Tensor{{Name: "w", Shape: []int{len(row)}, Rows: func(emit func([]float32) error) error { return emit(row) }}})
	return out.Bytes()
}

func (w *world) server(handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	w.Cleanup(server.Close)
	return server.URL
}

func (w *world) hub(reply http.ResponseWriter, r *http.Request) {
	handler := w.serve
	w.mu.Lock()
	w.requests = append(w.requests, r)
	if len(w.faults) > 0 {
		handler, w.faults = w.faults[0], w.faults[1:]
	}
	w.mu.Unlock()
	handler(reply, r)
}

func (w *world) serve(reply http.ResponseWriter, r *http.Request) {
	http.ServeContent(reply, r, "", time.Time{}, bytes.NewReader(w.content[path.Base(r.URL.Path)]))
}

func status(code int, headers ...string) http.HandlerFunc {
	return func(reply http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(headers, 2) {
			reply.Header().Set(pair[0], pair[1])
		}
		reply.WriteHeader(code)
	}
}

func body(data []byte) http.HandlerFunc {
	return func(reply http.ResponseWriter, _ *http.Request) { reply.Write(data) }
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatalf("%v\n%s", err, w.said())
	}
}

func (w *world) fails(err error, want string) {
	w.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		w.Fatalf("got %v, want an error with %q", err, want)
	}
}

func (w *world) said() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.output.String()
}

func (w *world) says(parts ...string) {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(w.said(), part) {
			w.Errorf("%q is not in:\n%s", part, w.said())
		}
	}
}

// asked compares the Range header of each request so far.
func (w *world) asked(ranges ...string) {
	w.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	var got []string
	for _, r := range w.requests {
		got = append(got, r.Header.Get("Range"))
	}
	if !slices.Equal(got, ranges) {
		w.Errorf("the hub was asked for %q, want %q", got, ranges)
	}
}

func (w *world) answer(yes bool) {
	w.Confirm = func(_ context.Context, question string, _ bool) (bool, error) {
		w.Streams.Notef("%s", question)
		return yes, nil
	}
}

func (w *world) read(path string) []byte {
	w.Helper()
	data, err := os.ReadFile(path)
	w.must(err)
	return data
}

func (w *world) write(path string, data []byte) string {
	w.Helper()
	w.must(os.MkdirAll(filepath.Dir(path), 0o700))
	w.must(os.WriteFile(path, data, 0o600))
	return path
}

// has makes sure that Locate finds a whole model of the given name.
func (w *world) has(asked, name string) Model {
	w.Helper()
	model, err := Locate(asked)
	w.must(err)
	if finding := checkModel(w.Context(), model); model.Name != name || finding.Fix != "" {
		w.Fatalf("Locate(%q) = %v, want %s; %v", asked, model, name, finding)
	}
	return model
}

// snapshot returns a function that fails if the files at home have changed.
func (w *world) snapshot() func() {
	list := func() map[string]string {
		found := map[string]string{}
		filepath.WalkDir(w.home, func(path string, entry fs.DirEntry, _ error) error {
			file, _ := measure(w.Context(), path)
			found[path] = fmt.Sprint(entry.Type(), file)
			return nil
		})
		return found
	}
	before := list()
	return func() {
		w.Helper()
		if after := list(); !maps.Equal(before, after) {
			w.Errorf("home changed from\n%q\nto\n%q", slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(after)))
		}
	}
}
