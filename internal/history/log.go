package history

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"saysh/internal/config"
	"saysh/internal/files"
	"saysh/internal/jsonl"
	"saysh/internal/suggest"
	"saysh/model"
)

const logName = "20060102.log"

// A Log is a folder of daily files, with one JSON object a line. A nil Log records nothing.
type Log struct {
	dir      string
	keepDays int // 0 is for ever
}

// NewLog returns the log, or nil if the settings want none.
func NewLog(settings *config.Settings) *Log {
	if !settings.LoggingEnabled {
		return nil
	}
	return &Log{filepath.Join(files.StateDir(), "logs"), settings.LogRetentionDays}
}

// Watch returns a Translator that logs each request with the model's own replies.
func (l *Log) Watch(t suggest.Translator) suggest.Translator {
	if l == nil {
		return t
	}
	return watched{t, l}
}

type watched struct {
	suggest.Translator
	log *Log
}

func (w watched) Translate(ctx context.Context, query model.Query) (model.Result, error) {
	result, err := w.Translator.Translate(ctx, query)
	texts := []string{query.Request, ""}
	if err != nil {
		texts[1] = err.Error()
	}
	for _, reply := range result.Replies {
		texts = append(texts, reply.Text)
	}
	texts = Redact(texts...)
	// The Journal meets the same fault a moment later, and complains.
	_ = w.log.write("reply", struct {
		Time    time.Time `json:"time"`
		Request string    `json:"request"`
		Error   string    `json:"error,omitempty"`
		Replies []string  `json:"replies"`
	}{time.Now(), texts[0], texts[1], texts[2:]})
	return result, err
}

// write appends a line in a single write, so that those of several processes never mix.
func (l *Log) write(event string, details any) error {
	if l == nil {
		return nil
	}
	if err := files.MakePrivateDir(l.dir); err != nil {
		return err
	}
	now := time.Now()
	l.expire(now)
	file, err := os.OpenFile(filepath.Join(l.dir, now.Format(logName)), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	return jsonl.Write(file, map[string]any{"v": version, event: details})
}

// expire removes the logs of days that ended over keepDays ago, and no other file.
func (l *Log) expire(now time.Time) {
	if l.keepDays == 0 {
		return
	}
	names, _ := os.ReadDir(l.dir) // the write that follows reports a fault
	for _, name := range names {
		day, err := time.ParseInLocation(logName, name.Name(), now.Location())
		if err == nil && day.AddDate(0, 0, l.keepDays+1).Before(now) {
			os.Remove(filepath.Join(l.dir, name.Name()))
		}
	}
}
