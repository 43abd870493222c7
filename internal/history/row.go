package history

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"saysh/internal/files"
)

// A row is an entry with its key. The key is chosen once, so a row that two
// processes both take from the backlog is stored once.
type row struct {
	ID ID `json:"id"`
	Entry
}

// An ID names an entry. IDs sort by time.
type ID int64

const idsPerMicrosecond = 1000

func newRow(e Entry) row {
	return row{ID(e.Time.UnixMicro()*idsPerMicrosecond + rand.Int64N(idsPerMicrosecond)), e}
}

// insert stores rows, and with them the backlog.
func (s *Store) insert(db *sql.DB, rows ...row) error {
	waiting := s.backlog.paths()
	if len(rows)+len(waiting) == 0 {
		return nil
	}
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	var stored []string
	for _, path := range waiting {
		if r, err := readRow(path); err == nil { // else another process has just stored it
			rows, stored = append(rows, r), append(stored, path)
		}
	}
	for _, r := range rows {
		_, err := tx.Exec("INSERT OR IGNORE INTO history VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
			r.ID, r.Request, r.Command, r.Dir, r.Risk, r.Verdict, r.Action, r.Status)
		if err != nil {
			return err
		}
	}
	if err := tx.Commit(); err != nil {
		return err
	}
	for _, path := range stored {
		os.Remove(path)
	}
	return nil
}

func scan(rows *sql.Rows, err error) ([]Entry, error) {
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var entries []Entry
	for rows.Next() {
		var r row
		if err := rows.Scan(&r.ID, &r.Request, &r.Command, &r.Dir, &r.Risk, &r.Verdict, &r.Action, &r.Status); err != nil {
			return nil, err
		}
		r.Time = time.UnixMicro(int64(r.ID) / idsPerMicrosecond)
		entries = append(entries, r.Entry)
	}
	return entries, rows.Err()
}

// A backlog is a folder of rows that met a locked store, one a file.
type backlog string

const rowSuffix = ".v1.json"

func (b backlog) add(r row) error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return files.WritePrivate(filepath.Join(string(b), fmt.Sprint(r.ID, rowSuffix)), data)
}

func (b backlog) paths() (paths []string) {
	names, _ := os.ReadDir(string(b)) // most users never have the folder
	for _, name := range names {
		if strings.HasSuffix(name.Name(), rowSuffix) {
			paths = append(paths, filepath.Join(string(b), name.Name()))
		}
	}
	return paths
}

func readRow(path string) (r row, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return r, err
	}
	err = json.Unmarshal(data, &r)
	return r, err
}
