package safety

import (
	"path"
	"slices"
	"strings"

	"saysh/internal/files"
	"saysh/internal/is"
)

// account judges changes to accounts that can lock the user or root out.
func (j *judge) account(c *invocation) {
	isOurs := func(v value) bool { return v.pattern == j.env.User || v.pattern == "root" }
	ours := slices.ContainsFunc(slices.Concat(c.operands, c.values("-d --delete")), isOurs)
	shell, _ := c.value("-s --shell")
	noShell := is.OneOf(path.Base(shell.pattern), "nologin false true null")
	const admins = "sudo wheel admin root"
	var locks bool
	switch c.program {
	case "userdel", "deluser":
		locks = ours && (len(c.operands) == 1 || anyOf(c.operands[1:], admins))
	case "groupdel", "delgroup":
		locks = anyOf(c.operands, admins)
	case "gpasswd":
		locks = ours && c.has("-d --delete") && anyOf(c.operands, admins)
	case "passwd": // a locked root is usual where sudo is
		locks = anyOf(c.operands, j.env.User) && c.has("-l --lock -d --delete")
	case "chsh":
		locks = noShell && (ours || len(c.operands) == 0)
	case "chage":
		locks = ours && anyOf(c.values("-E --expiredate"), "0 1")
	case "usermod":
		groups, replaced := c.value("-G --groups")
		replaced = replaced && !c.has("-a --append") && !anyOf(groups.split(","), admins)
		locks = ours && (noShell || replaced || c.has("-L --lock") || anyOf(c.values("-e --expiredate"), "0 1"))
	}
	if locks {
		j.acts(Danger, "locks %s out of the account or of sudo", j.env.User)
	}
}

// vitalPackages are needed to boot, to log in or to install packages again.
const vitalPackages = `libc6 libc-bin glibc musl bash dash coreutils systemd systemd-sysv init sudo apt dpkg rpm dnf yum pacman
	util-linux login passwd libpam0g libpam-modules pam base base-files filesystem linux kernel grub2 grub-pc busybox`

func (j *judge) removePackages(c *invocation) {
	for _, name := range c.operands {
		if plain, _, _ := strings.Cut(name.String(), ":"); !c.is(dry) && (is.OneOf(plain, vitalPackages) || is.OneOf(plain, "* linux-image-* linux-image*")) {
			j.acts(Danger, "removes %s, which the system needs", brief(name.text))
		}
	}
}

func (j *judge) kill(c *invocation) {
	switch n := len(c.args); {
	case c.has("-l -L --list --table"), c.has("-0"), anyOf(c.values("-s"), "0"):
	case n > 1 && c.args[n-1].pattern == "-1":
		j.acts(Danger, "stops every process that it can")
	case anyOf(c.operands, "1") && !c.has("-HUP -1"):
		j.acts(Danger, "stops process 1, on which the system depends")
	case c.has("-HUP -SIGHUP -CONT -USR1 -USR2"):
		j.acts(High, "sends a signal to the process %s", brief(join(c.operands, " ").text))
	case len(c.operands) == 1 && c.operands[0].nameless():
		j.acts(High, "stops the processes that it is given")
	default:
		j.acts(High, "stops the process %s", brief(join(c.operands, " ").text))
	}
}

// partition judges fdisk, parted and their like, which only show a disk until they are told more.
func (j *judge) partition(c *invocation) {
	if len(c.operands) == 0 || c.is(dry) || c.has("-l --list -d --dump -p --print") {
		return
	}
	disk, commands := c.operands[0], c.operands[1:]
	switch {
	case anyOf(commands, "mklabel mktable mkpart mkfs rm resizepart"), c.in.fed, c.has("--delete"):
		j.modify(c, roleFormat, disk)
	case !anyOf(commands, "print"):
		j.acts(High, "can change the partitions of %s", brief(disk.text))
	}
}

func (j *judge) sysctl(c *invocation) {
	for _, setting := range c.operands {
		if strings.Contains(setting.pattern, "=") || setting.opaque() {
			j.acts(High, "changes the kernel setting %s", brief(setting.text))
			j.needsRoot()
		}
	}
}

// date sets the clock when it is given a time without a "+".
func (j *judge) date(c *invocation) {
	if !c.has("-j") && slices.ContainsFunc(c.operands, func(v value) bool { return strings.Trim(v.pattern, "0123456789.") == "" }) {
		j.acts(High, "sets the clock")
		j.needsRoot()
	}
	c.print(fromPattern(fresh + "\n"))
}

// format judges mkfs and its like. Their flags differ so much that any argument in /dev counts.
func (j *judge) format(c *invocation) {
	for i, arg := range c.args {
		if files.Within(j.target(arg).pattern, "/dev") || i == len(c.args)-1 && !strings.HasPrefix(arg.pattern, "-") && strings.Trim(arg.pattern, "0123456789") != "" {
			j.modify(c, roleFormat, arg)
		}
	}
}

func (j *judge) mount(c *invocation) {
	if len(c.operands) == 2 && !strings.Contains(join(c.values("-o --options"), ",").pattern, "remount") {
		if t := j.target(c.operands[1]); is.OneOf(t.pattern, "/ /bin /etc /lib /sbin /usr") {
			j.acts(Danger, "hides %s under another file system", j.show(t))
		}
	}
}
