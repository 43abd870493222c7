package llama

// #include "bridge.h"
import "C"

import "unsafe"

// A Model is a GGUF file mapped into memory.
type Model struct {
	*Vocabulary
	model *C.struct_llama_model
}

// Load maps the model at path. Its weights are used in place, so they stay in
// the page cache and are shared between processes.
func Load(path string) (*Model, error) { return load(path, false) }

// LoadVocabulary is Load without the weights: the model can only tokenize.
func LoadVocabulary(path string) (*Model, error) { return load(path, true) }

func load(path string, vocabularyOnly bool) (*Model, error) {
	initialise()
	params := C.llama_model_default_params()
	params.n_gpu_layers = 0
	params.use_extra_bufts = false
	params.vocab_only = C.bool(vocabularyOnly)

	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	model := C.llama_model_load_from_file(name, params)
	if model == nil {
		return nil, failure("load %q", path)
	}
	return &Model{&Vocabulary{C.llama_model_get_vocab(model)}, model}, nil
}

// Close frees the model. Its contexts must be closed first.
func (m *Model) Close() { C.llama_model_free(m.model) }

// Metadata returns the value of a key in the file's header, or "".
func (m *Model) Metadata(key string) string {
	name := C.CString(key)
	defer C.free(unsafe.Pointer(name))
	size := C.llama_model_meta_val_str(m.model, name, nil, 0)
	if size <= 0 {
		return ""
	}
	value := make([]byte, size+1)
	C.llama_model_meta_val_str(m.model, name, chars(value), C.size_t(len(value)))
	return string(value[:size])
}

// MaxContext is the number of tokens that the model was trained to attend to.
func (m *Model) MaxContext() int { return int(C.llama_model_n_ctx_train(m.model)) }

// CanBranch reports whether sequences can share and drop tokens, which those of
// a recurrent model cannot.
func (m *Model) CanBranch() bool {
	return !bool(C.llama_model_is_recurrent(m.model) || C.llama_model_is_hybrid(m.model))
}

// QuantiseQ4KM writes the model at source to target as a Q4_K_M file.
func QuantiseQ4KM(source, target string) error {
	initialise()
	params := C.llama_model_quantize_default_params()
	params.ftype = C.LLAMA_FTYPE_MOSTLY_Q4_K_M
	params.allow_requantize = true

	from, to := C.CString(source), C.CString(target)
	defer C.free(unsafe.Pointer(from))
	defer C.free(unsafe.Pointer(to))
	if C.llama_model_quantize(from, to, &params) != 0 {
		return failure("quantise %q", source)
	}
	return nil
}

func chars(b []byte) *C.char { return (*C.char)(unsafe.Pointer(unsafe.SliceData(b))) }
