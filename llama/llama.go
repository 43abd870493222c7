// Package llama runs GGUF models in this process, through llama.cpp. It is the
// only package of ours that imports C, and it exports no C type.
package llama

/*
#cgo CXXFLAGS: -std=c++17
#cgo CPPFLAGS: -I${SRCDIR}/../third_party/ollama/llama/llama.cpp/include
#cgo CPPFLAGS: -I${SRCDIR}/../third_party/ollama/ml/backend/ggml/ggml/include
#cgo CPPFLAGS: -I${SRCDIR}/../third_party/ollama/ml/backend/ggml/ggml/src
#cgo CPPFLAGS: -I${SRCDIR}/../third_party/ollama/ml/backend/ggml/ggml/src/ggml-cpu
#cgo linux LDFLAGS: -Wl,--wrap=dlopen
#include "bridge.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	_ "github.com/ollama/ollama/llama/llama.cpp/src" // links llama.cpp
)

var initialise = sync.OnceFunc(func() {
	C.bridge_init()
	C.bridge_offer_operations()
})

// Build names the instructions that llama.cpp was compiled for: "x86-64-v3",
// "compat" for any x86-64, or the architecture.
func Build() string {
	switch {
	case runtime.GOARCH != "amd64":
		return runtime.GOARCH
	case C.ggml_cpu_has_avx2() != 0:
		return "x86-64-v3"
	}
	return "compat"
}

// An Error is a failure inside llama.cpp.
type Error struct {
	Doing string // what was asked of it
	Cause string // the library's own message
}

func (e *Error) Error() string { return "cannot " + e.Doing + ": " + e.Cause }

// firstError is the first error logged since the last was collected. llama.cpp
// reports causes only in its log, the most specific first.
var firstError atomic.Pointer[string]

//export sayshLogError
func sayshLogError(text *C.char) {
	line := strings.TrimSpace(C.GoString(text))
	if function, rest, ok := strings.Cut(line, ": "); ok && !strings.Contains(function, " ") {
		line = rest
	}
	firstError.CompareAndSwap(nil, &line)
}

func failure(format string, args ...any) error {
	cause := "llama.cpp gave no reason"
	if logged := firstError.Swap(nil); logged != nil {
		cause = *logged
	}
	return &Error{fmt.Sprintf(format, args...), cause}
}

var onFatal atomic.Pointer[func(error)]

// OnFatal sets what to do when one of llama.cpp's assertions fails, as a
// damaged model can make it. The library cannot go on, so handle must exit.
func OnFatal(handle func(error)) { onFatal.Store(&handle) }

//export sayshFatal
func sayshFatal(text *C.char) {
	err := errors.New("llama.cpp cannot run this model: " + C.GoString(text))
	if handle := onFatal.Load(); handle != nil {
		(*handle)(err)
	}
	panic(err)
}
