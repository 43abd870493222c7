package history

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"saysh/internal/files"
)

const (
	version = 1
	schema  = `CREATE TABLE history (
		id      INTEGER PRIMARY KEY, -- Unix time in microseconds, then three random digits
		request TEXT NOT NULL,
		command TEXT NOT NULL,
		dir     TEXT NOT NULL,
		risk    TEXT NOT NULL,
		verdict TEXT NOT NULL,
		action  TEXT NOT NULL,
		status  INTEGER
	)`
)

func open(path string) (*sql.DB, error) {
	if err := createPrivate(path); err != nil {
		return nil, err
	}
	// An fsync can take longer than the whole answer. The journal still
	// protects the file from a process that is killed.
	address := url.URL{Scheme: "file", Path: path, RawQuery: "_sync=OFF&_busy_timeout=0&_txlock=immediate"}
	db, err := sql.Open("sqlite3", address.String())
	if err != nil {
		return nil, err
	}
	if err := prepare(db, path); err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

// createPrivate makes an empty file if there is none, since SQLite would let everyone read its own.
func createPrivate(path string) error {
	if err := files.MakePrivateDir(filepath.Dir(path)); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return files.CheckPrivate(path)
	}
	if err != nil {
		return err
	}
	return file.Close()
}

// prepare gives an empty file its table, and refuses any other that is not ours.
func prepare(db *sql.DB, path string) error {
	var found, tables int
	if err := db.QueryRow("PRAGMA user_version").Scan(&found); err != nil || found == version {
		return err
	}
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	// Another process may have got the lock first.
	err = tx.QueryRow("SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version").Scan(&found, &tables)
	switch {
	case err != nil, found == version:
		return err
	case found != 0 || tables > 0:
		return fmt.Errorf("the history %q has format %d, and this saysh knows format %d\nmove it away to start a new one", path, found, version)
	}
	if _, err := tx.Exec(fmt.Sprintf("%s; PRAGMA user_version = %d", schema, version)); err != nil {
		return err
	}
	return tx.Commit()
}
