# The .deb and the .rpm. dist.mk runs nfpm in a folder that holds lib/, share/
# and postinstall.sh.
name: saysh
version: ${VERSION}
arch: ${ARCH}
section: utils
maintainer: The saysh maintainers
license: Apache-2.0
description: |-
  say what you want, and get the shell command, offline
  saysh turns a request in plain language into a shell command, with a model
  that runs on the CPU. Each user installs a model once, with "saysh setup".
rpm:
  buildhost: saysh
scripts:
  postinstall: postinstall.sh
contents:
  - { src: lib, dst: /usr/lib/saysh, type: tree }
  # The package owns the link that postinstall.sh sets. As a ghost, it passes rpm --verify.
  - { src: ../lib/saysh/compat/saysh, dst: /usr/bin/saysh, type: symlink, packager: deb, file_info: { mode: 0777 } }
  - { dst: /usr/bin/saysh, type: ghost, packager: rpm, file_info: { mode: 0777 } }
  - { src: share/doc/saysh, dst: /usr/share/doc/saysh, type: tree }
  - { src: share/doc/saysh/LICENSE, dst: /usr/share/doc/saysh/copyright, packager: deb }
  - { src: share/man/man1/saysh.1.gz, dst: /usr/share/man/man1/saysh.1.gz }
  - { src: share/bash-completion/completions/saysh, dst: /usr/share/bash-completion/completions/saysh }
  - { src: share/fish/vendor_completions.d/saysh.fish, dst: /usr/share/fish/vendor_completions.d/saysh.fish }
  - { src: share/zsh/site-functions/_saysh, dst: /usr/share/zsh/vendor-completions/_saysh, packager: deb }
  - { src: share/zsh/site-functions/_saysh, dst: /usr/share/zsh/site-functions/_saysh, packager: rpm }
