package history

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"saysh/internal/run"
)

// patience is how long a search or a clearing waits for a lock.
const patience = 5 * time.Second

// A Store is the history file, which any number of processes may share.
// One that is damaged, or not of this version, is never written to.
type Store struct {
	path    string
	backlog backlog

	mu sync.Mutex
	db *sql.DB // nil until it is first needed
}

// NewStore returns the store in a folder, without touching the disk.
func NewStore(dir string) *Store {
	return &Store{path: filepath.Join(dir, "history.db"), backlog: backlog(filepath.Join(dir, "history.backlog"))}
}

// add stores a row. If another process has the lock, the row waits in the
// backlog for whoever next uses the store.
func (s *Store) add(r row) error {
	err := s.use(0, func(db *sql.DB) error { return s.insert(db, r) })
	if locked(err) {
		return s.backlog.add(r)
	}
	return err
}

// setRan gives a row its status. It waits briefly, as no answer is waiting.
func (s *Store) setRan(id ID, status int) error {
	err := s.useExisting(50*time.Millisecond, func(db *sql.DB) error {
		_, err := db.Exec("UPDATE history SET action = ?, status = ? WHERE id = ?", run.Ran, status, id)
		return err
	})
	if locked(err) {
		return nil
	}
	return err
}

// Search returns the last limit entries, oldest first, that have each word of
// text in their request or command, whatever its case. A limit of 0 is none.
func (s *Store) Search(text string, limit int) (entries []Entry, err error) {
	if limit == 0 {
		limit = -1
	}
	condition, args := matching(text)
	err = s.useExisting(patience, func(db *sql.DB) error {
		entries, err = scan(db.Query("SELECT * FROM history WHERE "+condition+" ORDER BY id DESC LIMIT ?", append(args, limit)...))
		return err
	})
	slices.Reverse(entries)
	return entries, err
}

// Clear erases the entries that Search finds for text, and counts them.
func (s *Store) Clear(text string) (count int64, err error) {
	condition, args := matching(text)
	err = s.useExisting(patience, func(db *sql.DB) error {
		result, err := db.Exec("DELETE FROM history WHERE "+condition, args...)
		if err != nil {
			return err
		}
		count, _ = result.RowsAffected() // SQLite always knows
		_, err = db.Exec("VACUUM")       // or the text would stay in the file
		return err
	})
	return count, err
}

// Close releases the file.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	db := s.db
	if s.db = nil; db == nil {
		return nil
	}
	return db.Close()
}

// warm does ahead of time what would slow the first add, which meets any fault again.
func (s *Store) warm() {
	if s.exists() {
		_ = s.use(0, func(*sql.DB) error { return nil })
	}
}

func (s *Store) exists() bool {
	_, err := os.Stat(s.path)
	return !errors.Is(err, fs.ErrNotExist)
}

// useExisting does work on the whole history, backlog included, if there is one.
func (s *Store) useExisting(wait time.Duration, work func(*sql.DB) error) error {
	if !s.exists() {
		return nil
	}
	return s.use(wait, func(db *sql.DB) error {
		if err := s.insert(db); err != nil {
			return err
		}
		return work(db)
	})
}

// use does work, and tries it again while the store is locked, for up to wait.
func (s *Store) use(wait time.Duration, work func(*sql.DB) error) error {
	try := func() (err error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.db == nil {
			if s.db, err = open(s.path); err != nil {
				return err
			}
		}
		return work(s.db)
	}
	err := try()
	for deadline := time.Now().Add(wait); locked(err) && time.Now().Before(deadline); err = try() {
		time.Sleep(10 * time.Millisecond)
	}
	switch faultOf(err) {
	case notSQLite:
		return err
	case damaged:
		return fmt.Errorf("the history %q is damaged: %w\nmove it away to start a new one", s.path, err)
	}
	return fmt.Errorf("cannot use the history %q: %w", s.path, err)
}

// A fault is the kind of an error of SQLite's.
type fault int

const (
	notSQLite fault = iota
	busy
	unwritable
	damaged
	otherFault
)

func readOnly(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) || faultOf(err) == unwritable
}

func locked(err error) bool { return faultOf(err) == busy }
