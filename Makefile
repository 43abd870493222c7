# Building needs Go, make and a C++ compiler. The other targets fetch what they
# can into CACHE, and name what is still missing.

VERSION := 0.1.0
PREFIX ?= $(HOME)/.local
CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/saysh-dev
export SAYSH_DEV_CACHE := $(CACHE)

# llama.cpp is ten times slower without vector instructions, so on x86-64 it is
# built for them wherever the CPU has them. BUILD=compat runs on any x86-64.
ifeq ($(shell go env GOARCH),amd64)
BUILD ?= $(shell grep -qsw avx2 /proc/cpuinfo && grep -qsw fma /proc/cpuinfo && grep -qsw bmi2 /proc/cpuinfo && echo vector || echo compat)
MARCH := $(if $(filter compat,$(BUILD)),,-march=x86-64-v3)
endif
export CGO_ENABLED := 1
export CGO_CFLAGS := $(strip -O3 $(MARCH))
export CGO_CXXFLAGS := $(CGO_CFLAGS)
export GOFLAGS := -trimpath -tags=urfave_cli_no_docs,sqlite_omit_load_extension,netgo,osusergo

STATIC := $(if $(filter linux,$(shell go env GOOS)),-linkmode=external -extldflags=-static)
LDFLAGS := -s -w -X saysh/internal/cli.release=$(VERSION) $(STATIC)
OUTPUT ?= bin/saysh

STATICCHECK := go run honnef.co/go/tools/cmd/staticcheck@v0.8.2
GOTESTSUM := go run gotest.tools/gotestsum@v1.13.0
SHELL_SCRIPTS = .ci/run $(shell git ls-files '*.sh' '*.bash')

.PHONY: build headers install test test-model peer ollama lint bench draft-table shortlist clean

build: headers
	go build -ldflags '$(LDFLAGS)' -o $(OUTPUT) ./cmd/saysh

# The binding includes llama.cpp's headers through this link into the module cache.
headers:
	@go mod download github.com/ollama/ollama
	@ln -sfn "$$(go list -m -f '{{.Dir}}' github.com/ollama/ollama)" third_party/ollama

install: build
	mkdir -p '$(DESTDIR)$(PREFIX)/bin'
	install -m 755 $(OUTPUT) '$(DESTDIR)$(PREFIX)/bin/saysh'

test: test-model ollama
	$(GOTESTSUM) --format pkgname-and-test-fails -- -count=1 -timeout=20m ./...

# The tests' own copy of tiny, set up as a user would.
test-model: build
	XDG_DATA_HOME='$(CACHE)/data' XDG_CONFIG_HOME='$(CACHE)/config' SAYSH_MODEL= $(OUTPUT) setup --auto --size tiny
	@ln -sf '$(CACHE)'/data/saysh/models/tiny-*.gguf '$(CACHE)/tiny.gguf'

peer:
	@test '$(CACHE)/peer/built' -nt internal/bench/peer.sh || internal/bench/peer.sh '$(CACHE)/peer'

# The real Ollama, for the tests of model/remote, which skip without it.
ollama:
	@if test -x '$(CACHE)/ollama/bin/ollama'; then :; \
	elif command -v micromamba >/dev/null; then micromamba create -qy -p '$(CACHE)/ollama' -c conda-forge 'ollama=0.24.0=cpu*'; \
	else echo 'missing: micromamba, which installs ollama from conda-forge'; fi

lint: headers
	@unformatted=$$(gofmt -l $$(git ls-files '*.go')); test -z "$$unformatted" || { echo "gofmt: $$unformatted"; exit 1; }
	go vet ./...
	CGO_ENABLED=0 GOOS=darwin go vet ./internal/menu ./internal/repl
	$(STATICCHECK) ./...
	cd llama/kernel/gen && go vet ./... && $(STATICCHECK) ./...
	shellcheck $(SHELL_SCRIPTS)

# BENCH passes flags, such as BENCH='-models tiny -heats warm'.
bench: test-model peer
	go run ./internal/bench -saysh $(OUTPUT) $(BENCH)

# Learns the table that drafts come from. EXCLUDE names task files to keep out of it.
draft-table: headers
	go run ./model/local/draft/learn $(addprefix -exclude=,$(EXCLUDE)) model/local/draft/table.bin

# Lists the tokens that tiny's commands need, from the grammar that it was trained on.
shortlist: test-model
	go run ./model/tiny/shortlist '$(CACHE)/tiny.gguf' model/tiny/shortlist.json
	go generate ./model/tiny

clean:
	rm -rf bin dist third_party/ollama

include model/train/train.mk
include internal/dist/dist.mk
