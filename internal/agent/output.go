package agent

import (
	"fmt"
	"strings"
	"sync"
	"time"
)

// A card keeps the two ends of a command's output, and shows them this often.
const (
	keptHead    = 24 << 10
	keptTail    = 8 << 10
	outputPause = 100 * time.Millisecond
)

// An output collects what a command prints, in bounded memory.
type output struct {
	limit    int
	overflow func()
	show     func(text string)

	mu         sync.Mutex
	head, tail []byte
	total      int
	pending    *time.Timer
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	fits := min(len(data), keptHead-len(o.head))
	o.head = append(o.head, data[:fits]...)
	o.tail = append(o.tail, data[fits:]...)
	o.tail = o.tail[max(0, len(o.tail)-keptTail):]
	if o.total += len(data); o.total > o.limit {
		o.overflow()
	}
	if o.pending == nil {
		o.pending = time.AfterFunc(outputPause, o.flush)
	}
	return len(data), nil
}

// flush shows what has not been shown.
func (o *output) flush() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.pending != nil {
		o.pending.Stop()
		o.pending = nil
		o.show(abridged(string(o.head), string(o.tail), o.total))
	}
}

// abridged joins the two ends of a text of total bytes.
func abridged(head, tail string, total int) string {
	if missing := total - len(head) - len(tail); missing > 0 {
		return fmt.Sprintf("%s\n[%d bytes left out]\n%s", strings.ToValidUTF8(head, ""), missing, strings.ToValidUTF8(tail, ""))
	}
	return head + tail
}

// shortened keeps about limit bytes of a text's two ends.
func shortened(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return abridged(text[:limit*3/4], text[len(text)-limit/4:], len(text))
}
