# Releases, described in docs/building.md. The top Makefile includes this file.

NFPM := go run github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.45.2
GENERATE := go run ./internal/dist -version $(VERSION)
STAGE := bin/stage
RELEASE := saysh-$(VERSION)-linux
ARCHIVES := archive-amd64 archive-amd64-compat archive-arm64
PACKAGES := packages-amd64 packages-arm64

# Every file in a release has the date of the commit, or of 1980 outside git.
SOURCE_DATE_EPOCH ?= $(shell git log -1 --format=%ct 2>/dev/null || echo 315532800)
# Removes what the umask and the clock left on a folder.
normalise = chmod -R u=rwX,go=rX,a-s $1 && find $1 -exec touch -d @$(SOURCE_DATE_EPOCH) {} +

arch = $(firstword $(subst -, ,$*))
triplet.amd64 := x86_64-linux-gnu
triplet.arm64 := aarch64-linux-gnu
# The prefix of the compilers for an architecture: none for this machine's own.
cross = $(if $(filter linux-$1,$(shell go env GOHOSTOS)-$(shell go env GOHOSTARCH)),,$(triplet.$1)-)

.PHONY: dist check-dist install-share dist-tools dist-share $(ARCHIVES) $(PACKAGES)

dist: dist-tools $(ARCHIVES) $(PACKAGES)
	install -m 755 internal/dist/install.sh dist/install.sh
	cd dist && export LC_ALL=C && sha256sum install.sh saysh[-_]$(VERSION)[-_]* >SHA256SUMS

dist-tools:
	@for compiler in $(call cross,amd64)g++ $(call cross,arm64)g++; do \
		command -v $$compiler >/dev/null && continue; \
		echo "make dist needs $$compiler" >&2; \
		echo "on Debian: apt-get install $$(echo $$compiler | sed 's/\(.*\)-g++/g++-\1/; y/_/-/')" >&2; exit 1; \
	done

dist-share: headers
	rm -rf $(STAGE)/share
	$(GENERATE) $(STAGE)/share
	install -D -t $(STAGE)/share/doc/saysh LICENSE $(wildcard *.md) -m 644
	cp -R docs $(STAGE)/share/doc/saysh/
	internal/dist/notices.sh >$(STAGE)/share/doc/saysh/NOTICES.txt

# Go's build ID hashes the source's path, and its VCS stamp the state of the checkout.
$(ARCHIVES): archive-%: dist-share
	rm -rf $(STAGE)/$(RELEASE)-$*
	GOOS=linux GOARCH=$(arch) GOAMD64=v1 GOARM64=v8.0 CC=$(call cross,$(arch))gcc CXX=$(call cross,$(arch))g++ \
		$(MAKE) build BUILD=$(if $(filter %-compat,$*),compat,vector) OUTPUT=$(STAGE)/$(RELEASE)-$*/bin/saysh \
		LDFLAGS='$(LDFLAGS) -buildid=' GOFLAGS='$(GOFLAGS) -buildvcs=false'
	cp -R $(STAGE)/share $(STAGE)/$(RELEASE)-$*/
	$(call normalise,$(STAGE)/$(RELEASE)-$*)
	mkdir -p dist
	tar --create --format=ustar --sort=name --owner=0 --group=0 --numeric-owner --use-compress-program='gzip -n' \
		--file dist/$(RELEASE)-$*.tar.gz --directory $(STAGE) $(RELEASE)-$*

# A package has a build for any CPU of its kind and, on amd64, the vector build beside it.
packages-amd64: archive-amd64 archive-amd64-compat
packages-amd64: PACKED := vector=amd64 compat=amd64-compat
packages-arm64: archive-arm64
packages-arm64: PACKED := compat=arm64
$(PACKAGES): packages-%:
	rm -rf $(STAGE)/$@
	for build in $(PACKED); do install -D $(STAGE)/$(RELEASE)-$${build#*=}/bin/saysh $(STAGE)/$@/lib/$${build%=*}/saysh || exit; done
	cp -R $(STAGE)/share internal/dist/package/* $(STAGE)/$@/
	gzip -9n $(STAGE)/$@/share/man/man1/saysh.1
	$(call normalise,$(STAGE)/$@)
	cd $(STAGE)/$@ && for format in deb rpm; do \
		VERSION=$(VERSION) ARCH=$* SOURCE_DATE_EPOCH=$(SOURCE_DATE_EPOCH) $(NFPM) package --packager $$format --target '$(CURDIR)/dist' || exit; \
	done

install: install-share
install-share: headers
	$(GENERATE) '$(DESTDIR)$(PREFIX)/share'

# CHECKS picks some, such as CHECKS='deb busybox'.
check-dist: dist test-model
	internal/dist/check.sh $(VERSION) $(CHECKS)
