package resident

import (
	"net"
	"os"
	"runtime"
	"strconv"
	"syscall"
	"testing"
)

func TestAnotherUserIsRefusedAtBothEnds(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("needs root")
	}
	address := &net.UnixAddr{Net: "unix", Name: "@saysh-test-" + strconv.Itoa(os.Getpid())}
	ends := make(chan *net.UnixConn, 2)
	go func() {
		runtime.LockOSThread() // never unlocked, so the thread ends with its borrowed identity
		syscall.RawSyscall(syscall.SYS_SETRESUID, 65534, 65534, 65534)
		listener, _ := net.ListenUnix("unix", address)
		conn, _ := net.DialUnix("unix", nil, address)
		accepted, _ := listener.AcceptUnix()
		listener.Close()
		ends <- conn
		ends <- accepted
	}()
	for range 2 {
		end := <-ends
		if checkPeer(end) == nil {
			t.Error("accepted another user")
		}
		end.Close()
	}
}
