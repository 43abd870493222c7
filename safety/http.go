package safety

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"saysh/internal/is"
)

func (j *judge) curl(c *invocation) {
	urls := slices.Concat(c.operands, c.values("--url"))
	j.request(c, urls, "-X --request")
	if strings.Contains(join(c.values("-w --write-out"), "").pattern, "%output") {
		j.unjudged("has curl write to a file that its format names")
	}
	folder, _ := c.value("--output-dir")
	for _, url := range urls {
		scheme, rest, found := url.cut("://")
		switch {
		case scheme.pattern == "file":
			j.load(c, rest)
		case found && !is.OneOf(strings.ToLower(scheme.pattern), "http https ftp ftps sftp"):
			j.unjudged("talks to %s, with effects that are not known", brief(url.text))
		}
		if c.has("-O --remote-name --remote-name-all") {
			j.modify(c, roleWrite, savedAs(url, folder))
		}
	}
}

func (j *judge) wget(c *invocation) {
	j.request(c, c.operands, "--method")
	if c.has("-O --output-document --spider") {
		return
	}
	folder, _ := c.value("-P --directory-prefix")
	role := roleCreate // wget numbers a new file if the name is taken
	if c.has("-N --timestamping") {
		role = roleWrite
	}
	for _, url := range c.operands {
		j.modify(c, role, savedAs(url, folder))
	}
	if len(c.operands) == 0 || c.has("-r --recursive -m --mirror") {
		j.modify(c, roleUnpack, folder.with(cmp.Or(folder.pattern, ".")))
	}
}

// request judges an HTTP request by its method, and by whether it has a body.
func (j *judge) request(c *invocation, urls []value, methodFlags string) {
	where := brief(join(urls, " ").text)
	if method, ok := c.value(methodFlags); ok && !is.OneOf(strings.ToUpper(method.pattern), "GET HEAD OPTIONS") {
		j.acts(High, "sends a %s request to %s", brief(method.text), where)
	} else if c.is(send) && !c.has("-G --get") {
		j.acts(High, "sends data to %s", where)
	}
}

// savedAs returns the file in folder that a download is named after.
func savedAs(url, folder value) value {
	address, _, _ := strings.Cut(url.String(), "?")
	if _, rest, found := strings.Cut(address, "://"); found {
		address = rest
	}
	name := "index.html"
	if strings.Contains(address, "/") && !strings.HasSuffix(address, "/") || hasMarks(address) {
		name = path.Base(address)
	}
	return url.with(path.Join(folder.pattern, escapeGlob(name)))
}

// formFile returns the file that a field such as "@file", "name=@file;type=..." or "name=<file" sends.
// The "@" in JSON or in a mail address names none.
func formFile(field value) (file value, ok bool) {
	_, file, found := field.with(strings.Replace(field.pattern, "=<", "=@", 1)).cut("@")
	if !found || strings.Contains(field.pattern, "{") {
		return value{}, false
	}
	file, _, _ = file.cut(";")
	return file, field.pattern[0] == '@' || strings.Contains(field.pattern, "=@") || strings.Contains(file.pattern, "/")
}
