package testmodel

import (
	"net"
	"net/http"
	"os/exec"
	"strconv"
	"syscall"
	"testing"
	"time"
)

// LlamaServer runs the real llama-server on loopback with a model until the
// test ends, and returns its base URL once it is ready.
func LlamaServer(t testing.TB, modelPath string, flags ...string) string {
	t.Helper()
	port := FreePort(t)
	server := exec.Command(NativeServer.Path(t), append([]string{
		"--model", modelPath, "--host", "127.0.0.1", "--port", port, "--threads", "1", "--ctx-size", "2048", "--no-webui",
	}, flags...)...)
	url := "http://127.0.0.1:" + port
	Serve(t, server, url+"/health")
	return url
}

// Serve runs a server until the test ends, and waits for readyURL to answer 200.
func Serve(t testing.TB, server *exec.Cmd, readyURL string) {
	t.Helper()
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Ollama starts runners, which must end too
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		syscall.Kill(-server.Process.Pid, syscall.SIGKILL)
		server.Wait()
	})
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if response, err := http.Get(readyURL); err == nil {
			response.Body.Close()
			if response.StatusCode == http.StatusOK {
				return
			}
		}
	}
	t.Fatalf("%s did not become ready", server.Path)
}

// FreePort returns a TCP port on loopback that nothing listens on.
func FreePort(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}
