package llama

// #include "bridge.h"
import "C"

import (
	"errors"
	"unsafe"
)

// A Message is one turn of a chat.
type Message struct{ Role, Content string }

// ErrUnknownTemplate means that a chat template is of no family that llama.cpp
// recognises. It does not run Jinja.
var ErrUnknownTemplate = errors.New("the model's chat template is not of a known kind")

// ApplyTemplate writes messages in a chat template's markup, up to where the
// assistant's reply begins. The template is Jinja source or a family's name,
// such as "chatml".
func ApplyTemplate(template string, messages []Message) (string, error) {
	var allocated []*C.char
	defer func() {
		for _, text := range allocated {
			C.free(unsafe.Pointer(text))
		}
	}()
	cString := func(text string) *C.char {
		allocated = append(allocated, C.CString(text))
		return allocated[len(allocated)-1]
	}

	source := cString(template)
	chat := make([]C.llama_chat_message, len(messages))
	for i, message := range messages {
		chat[i] = C.llama_chat_message{role: cString(message.Role), content: cString(message.Content)}
	}
	apply := func(text []byte) C.int32_t {
		return C.llama_chat_apply_template(source, unsafe.SliceData(chat), C.size_t(len(chat)), true, chars(text), C.int32_t(len(text)))
	}
	size := apply(nil)
	if size < 0 {
		return "", ErrUnknownTemplate
	}
	text := make([]byte, size)
	apply(text)
	return string(text), nil
}
