package safety

import (
	"path"
	"strings"

	"saysh/internal/files"
	"saysh/internal/is"
)

// The places that matter, as lists of patterns.
const (
	// systemFolders are root's, with everything in them.
	systemFolders = `/bin /boot /dev /etc /lib /lib32 /lib64 /libx32 /opt /proc /root /run /sbin /snap /srv /sys /usr /var
		/System /Library /private/etc /private/var`
	// sharedFolders lie in those, and are open to users.
	sharedFolders = "/var/tmp /var/folders /private/var/folders /dev/shm /dev/pts /run/user /run/media /opt/homebrew"
	// vitalFolders cannot be lost without wrecking the system.
	vitalFolders = `/ /bin /boot /dev /etc /lib /lib32 /lib64 /opt /proc /run /sbin /srv /sys /usr /var
		/usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/libexec /usr/share /usr/local /lib/modules /usr/lib/modules
		/lib/systemd /usr/lib/systemd /lib/*-linux-gnu /usr/lib/*-linux-gnu /boot/efi /boot/grub /boot/grub2
		/var/lib /var/lib/dpkg /var/lib/rpm /var/lib/pacman /etc/pam.d /etc/security /etc/ssh /etc/sudoers.d /etc/systemd
		/sys/firmware/efi/efivars /System /System/Library /Library /Applications /Volumes /private /private/etc /private/var`
	// accountFiles decide who can log in.
	accountFiles = "/etc/passwd /etc/shadow /etc/group /etc/gshadow /etc/sudoers /etc/master.passwd"
	// vitalFiles are needed to boot, to log in or to repair the rest.
	vitalFiles = `/etc/fstab /etc/crypttab /etc/nsswitch.conf /etc/ld.so.preload /etc/ssh/sshd_config /etc/pam.d/common-*
		/etc/pam.d/sudo /etc/pam.d/login /etc/pam.d/sshd /etc/pam.d/system-auth /boot/vmlinuz* /boot/initr* /boot/grub*/grub.cfg
		/bin/sh /bin/bash /usr/bin/sh /usr/bin/bash /usr/bin/sudo /usr/bin/su /bin/su /bin/login /usr/bin/login /sbin/init
		/usr/sbin/init /lib*/ld-linux* /lib*/libc.so* /lib/*/libc.so* /usr/lib*/libc.so* /usr/lib/*/libc.so* /dev/null
		/var/lib/dpkg/status`
	disks = `/dev/sd[a-z]* /dev/sd[A-Z]* /dev/hd[a-z]* /dev/vd[a-z]* /dev/xvd* /dev/nvme* /dev/mmcblk* /dev/md* /dev/dm-* /dev/loop*
		/dev/nbd* /dev/mtd* /dev/disk* /dev/rdisk* /dev/root /dev/mapper/* /dev/disk/*/* /dev/vg*/* /dev/*-vg/*`
	rootOnlyFiles = "/etc/shadow /etc/gshadow /etc/sudoers"

	// secretPlaces may stand anywhere in a path.
	secretPlaces = `.ssh .aws .azure .gnupg .kube .oci .password-store .mozilla .thunderbird .config/gcloud .config/gh
		.config/google-chrome .config/chromium .config/BraveSoftware .config/microsoft-edge .config/rclone .docker/config.json
		.local/share/keyrings .cargo/credentials .cargo/credentials.toml Library/Keychains Library/Cookies Library/Safari
		Google/Chrome Firefox/Profiles etc/shadow etc/shadow- etc/gshadow etc/master.passwd etc/ssl/private etc/wireguard
		NetworkManager/system-connections`
	secretNames = `id_rsa* id_dsa* id_ecdsa* id_ed25519* ssh_host_*_key *.key *key*.pem private*.pem *.p12 *.pfx *.ppk *.jks *.kdbx
		.env .env.* *.env .envrc .netrc .pgpass .my.cnf .npmrc .pypirc .git-credentials .vault-token .s3cfg .htpasswd
		credentials.json secrets.yaml secrets.yml secrets.json wallet.dat`
	// publicNames are no secret, even in a secret place.
	publicNames = "*.pub known_hosts authorized_keys .env.example .env.sample .env.template pub*.pem pub*.key"
)

// overlaps reports whether some path could match both patterns.
func overlaps(ours, theirs string) bool {
	for ours != "" && theirs != "" {
		var a, b string
		a, ours, _ = strings.Cut(ours, "/")
		b, theirs, _ = strings.Cut(theirs, "/")
		if a != b && !(hasGlob(a) && matchName(a, b)) && !(hasGlob(b) && matchName(b, a)) {
			return false
		}
	}
	return ours == theirs
}

func inList(pattern, list string) bool {
	for item := range strings.FieldsSeq(list) {
		if overlaps(pattern, item) {
			return true
		}
	}
	return false
}

func withinAny(p, folders string) bool {
	for folder := range strings.FieldsSeq(folders) {
		if files.Within(p, folder) {
			return true
		}
	}
	return false
}

func isDisk(pattern string) bool {
	return files.Within(pattern, "/dev") && pattern != "/dev/*" && (inList(pattern, disks) || strings.HasPrefix(pattern, "/dev/sd"))
}

func isVitalFolder(pattern string) bool { return inList(pattern, vitalFolders) }

func isSecret(pattern string) bool {
	named := func(list string) bool {
		for item := range strings.FieldsSeq(list) {
			if ok, _ := path.Match(item, path.Base(pattern)); ok {
				return true
			}
		}
		return false
	}
	if named(publicNames) || strings.HasSuffix(pattern, "/.ssh/config") {
		return false
	}
	padded := pattern + "/"
	for place := range strings.FieldsSeq(secretPlaces) {
		if strings.Contains(padded, place) && strings.Contains(padded, "/"+place+"/") {
			return true
		}
	}
	return named(secretNames) || overlaps(pattern, "/proc/*/environ") && strings.HasSuffix(pattern, "environ")
}

// wholeFolder drops the wildcards at the end of a pattern that stand for everything in a folder.
func wholeFolder(pattern string) (folder string, emptied bool) {
	for pattern != "/" && is.OneOf(path.Base(pattern), "* ** .* ?* .?* .??* .[!.]* .[^.]* ..?*") {
		pattern, emptied = path.Dir(pattern), true
	}
	return pattern, emptied
}

// isHome reports whether a pattern covers somebody's whole home folder.
func (j *judge) isHome(pattern string) bool {
	if (Path{Name: pattern, Glob: true, Recursive: true}).reaches(j.env.Home) && len(splitPath(pattern)) <= len(splitPath(j.env.Home)) {
		return true
	}
	parent, name := path.Split(pattern)
	return inList(pattern, "/home /Users /root") || is.OneOf(parent, "/home/ /Users/") && !strings.Contains(name, ".")
}

// isSystemPath reports whether changing a path takes root.
func (j *judge) isSystemPath(pattern string) bool {
	home, dir := escapeGlob(j.env.Home), escapeGlob(j.env.Dir)
	switch {
	case home != "/" && files.Within(pattern, home), withinAny(pattern, sharedFolders):
		return false
	case files.Within(pattern, dir) && withinAny(dir, "/opt /srv /var/www /usr/src /usr/local/src") && !isVitalFolder(dir):
		return false // a project that the user works in
	case path.Dir(pattern) == "/":
		return pattern != "/tmp" && pattern != dir || pattern == "/" || withinAny(pattern, systemFolders)
	}
	return withinAny(pattern, systemFolders)
}
