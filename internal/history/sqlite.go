//go:build cgo

package history

import (
	"errors"

	"github.com/mattn/go-sqlite3"
)

func faultOf(err error) fault {
	switch cause, _ := errors.AsType[sqlite3.Error](err); cause.Code {
	case 0:
		return notSQLite
	case sqlite3.ErrBusy:
		return busy
	case sqlite3.ErrReadonly:
		return unwritable
	case sqlite3.ErrNotADB, sqlite3.ErrCorrupt:
		return damaged
	}
	return otherFault
}
