package tiny

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/ollama/ollama/fs/ggml"
)

func read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func testMerge(t *testing.T, base string) Merge {
	return Merge{Base: filepath.Join("testdata", base), Adapter: bytes.NewReader(read(t, "testdata/adapter.safetensors"))}
}

// A decodedFile is a GGUF file as a reader other than ours sees it.
type decodedFile struct {
	*ggml.GGML
	data []byte
}

func decode(t *testing.T, data []byte) decodedFile {
	t.Helper()
	decoded, err := ggml.Decode(bytes.NewReader(data), -1)
	if err != nil {
		t.Fatal(err)
	}
	return decodedFile{decoded, data}
}

func merged(t *testing.T, m Merge) decodedFile {
	t.Helper()
	var out bytes.Buffer
	if err := m.Write(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	return decode(t, out.Bytes())
}

func (m decodedFile) tensors() map[string]string {
	tensors := map[string]string{}
	for _, t := range m.Tensors().Items() {
		data := m.data[m.Tensors().Offset+t.Offset:][:t.Size()]
		tensors[t.Name] = fmt.Sprintf("%s %v %x", t.Type(), t.Shape, data)
		if t.Name == "rope_freqs.weight" { // torch computes these in float32
			factors := make([]float32, t.Elements())
			binary.Decode(data, binary.LittleEndian, factors)
			tensors[t.Name] = fmt.Sprintf("%.5g", factors)
		}
	}
	return tensors
}

func TestMergeEqualsLlamaCppsConversion(t *testing.T) {
	for _, base := range []string{"llama", "qwen2"} {
		t.Run(base, func(t *testing.T) {
			m := testMerge(t, base)
			m.F16 = base == "qwen2"
			got, want := merged(t, m), decode(t, read(t, m.Base+".gguf"))
			gotTensors := got.tensors()
			for name, tensor := range want.tensors() {
				if gotTensors[name] != tensor {
					t.Errorf("%s:\n got %.100s\nwant %.100s", name, gotTensors[name], tensor)
				}
				delete(gotTensors, name)
			}
			for name := range gotTensors {
				t.Errorf("extra tensor %s", name)
			}
			for key, value := range want.KV() {
				needed := strings.HasPrefix(key, base+".") || strings.HasPrefix(key, "tokenizer.ggml.") && got.KV()[key] != nil || key == "general.file_type"
				if needed && !reflect.DeepEqual(got.KV()[key], value) {
					t.Errorf("%s = %v, want %v", key, got.KV()[key], value)
				}
			}
			if got.KV()["saysh.profile"] != "comment" || got.KV()["tokenizer.ggml.add_bos_token"] != false {
				t.Errorf("the comment prompt is not marked: %v", got.KV())
			}
		})
	}
}

func TestUntunedKeepsItsChatTemplate(t *testing.T) {
	for base, want := range map[string]string{"llama": smolLMTemplate, "qwen2": "{{ messages[-1].content }}"} {
		kv := merged(t, Merge{Base: "testdata/" + base}).KV()
		if kv[chatTemplateKey] != want || kv["saysh.profile"] != nil {
			t.Errorf("%s has template %q and profile %v", base, kv[chatTemplateKey], kv["saysh.profile"])
		}
	}
}

func TestMergeGivesKnownBytes(t *testing.T) {
	const want = "v1 d75d6fcb9249e28580369049087b6e5abc3f82dbd7cadf60cacd85dc1dab797b"
	got := fmt.Sprintf("%s %x", MergeVersion, sha256.Sum256(merged(t, testMerge(t, "llama")).data))
	if got != want {
		t.Errorf("got %q, want %q\nif the change is meant, raise MergeVersion so that installed files are rebuilt", got, want)
	}
}

func TestProductsAreRoundedBeforeTheyAreAdded(t *testing.T) {
	x := math.Nextafter32(1, 2)
	for lane := 0; lane < lanes; lane += 2 {
		var a, b [lanes]float32
		a[lane], b[lane], a[lane+1], b[lane+1] = x, x, -x, x
		row := []float32{0}
		if addProducts(row, [][lanes]float32{a}, b); row[0] != 0 {
			t.Errorf("lane %d: x*x - x*x = %g, so the multiply and the add were fused", lane, row[0])
		}
	}
}

func TestEmbeddedAdapter(t *testing.T) {
	if sum := fmt.Sprintf("%x", sha256.Sum256([]byte(adapter+shortlist))); !strings.HasPrefix(embeddedSum, sum) {
		t.Error("embedded.sha256 is out of date; run go generate ./model/tiny")
	}
	if _, err := readWeights(Embedded("").Adapter); err != nil {
		t.Error(err)
	}
}

func TestBadInputLeavesTheOldFile(t *testing.T) {
	replace := func(old, new string) func([]byte) []byte {
		return func(data []byte) []byte { return bytes.Replace(data, []byte(old), []byte(new), 1) }
	}
	for _, c := range []struct {
		file string
		edit func([]byte) []byte
		want string
	}{
		{"llama/config.json", replace(`"llama"`, `"gemma"`), `"gemma"`},
		{"llama/config.json", replace(`"llama3"`, `"yarn"`), `"yarn"`},
		{"llama/config.json", replace(`"vocab_size": 12`, `"vocab_size": 5`), "outside the model's vocabulary"},
		{"llama/tokenizer.json", replace(`"Digits"`, `"Metaspace"`), "byte-level BPE"},
		{"llama/model.safetensors", func(data []byte) []byte { return data[:len(data)-1] }, "ends before"},
		{"llama/model.safetensors", func([]byte) []byte { return []byte("<html></html>") }, "not a safetensors file"},
		{"llama/model.safetensors", replace("mlp.up_proj", "mlp.no_proj"), "no place"},
		{"adapter.safetensors", replace("q_proj.lora_A", "q_proj.lora_C"), "not half of a LoRA pair"},
		{"adapter.safetensors", replace("[3,32]", "[32,3]"), "does not fit"},
	} {
		dir := t.TempDir()
		path, output := filepath.Join(dir, c.file), filepath.Join(dir, "out.gguf")
		if err := errors.Join(os.CopyFS(dir, os.DirFS("testdata")), os.WriteFile(path, c.edit(read(t, path)), 0o600), os.WriteFile(output, []byte("old"), 0o600)); err != nil {
			t.Fatal(err)
		}
		m := Merge{Base: filepath.Join(dir, "llama"), Adapter: bytes.NewReader(read(t, filepath.Join(dir, "adapter.safetensors")))}
		if err := m.WriteFile(t.Context(), output); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want an error with %q", c.file, err, c.want)
		}
		if leftovers, _ := filepath.Glob(filepath.Join(dir, ".*")); string(read(t, output)) != "old" || len(leftovers) > 0 {
			t.Errorf("%s: the output was touched; leftovers: %v", c.file, leftovers)
		}
	}
}

func TestMergeStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := testMerge(t, "llama").WriteFile(ctx, filepath.Join(t.TempDir(), "out")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzReadWeights(f *testing.F) {
	f.Add(read(f, "testdata/adapter.safetensors"))
	f.Fuzz(func(t *testing.T, data []byte) {
		weights, _ := readWeights(bytes.NewReader(data))
		for name, w := range weights {
			if err := w.readRow(make([]float32, w.columns()), w.rows()-1); err != nil {
				t.Errorf("%q was accepted, but its last row gives %v", name, err)
			}
		}
	})
}
