// Package resident keeps a model loaded between requests. The first request
// starts this same binary in the background, and later ones reach it over a
// unix socket in a private folder. Where that cannot work, the client answers
// in its own process.
//
// A connection carries one call in gob, which unlike JSON keeps bytes that are
// not UTF-8: the client sends a call, and the resident its Status at once, then
// any chunks of prose, with an empty one each second, then a final answer.
// Either side cancels the call by closing the connection.
package resident

import (
	"time"

	"saysh/model"
	"saysh/model/local"
)

// Flag is the argument with which the binary is started as the resident. It
// must then call Serve.
const Flag = "--resident"

// A call with no Query and no Conversation only loads the model, if it names one.
type call struct {
	Binary       string // the client's files.BinaryStamp; empty matches any
	Stop         bool
	Model        choice
	IdleTimeout  time.Duration
	Query        *model.Query
	Conversation *model.Conversation
}

// A choice identifies a loaded model. The resident loads again when it changes.
type choice struct {
	Options local.Options
	Stamp   string // of the model's file
}

// Status describes a running resident.
type Status struct {
	PID     int
	Model   string // the loaded file, or ""
	Threads int
}

type answer struct {
	Chunk  string
	Final  bool
	Result model.Result
	Error  string
}
