package train

import "strings"

// noun is often invented: a model that can remember its names does not learn to copy them.
func (d *dice) noun() string {
	switch roll := d.IntN(100); {
	case roll < 30:
		return d.word("common")
	case roll < 88:
		return d.word("noun")
	}
	return d.invented()
}

func (d *dice) invented() string {
	if d.chance(30) {
		return d.word("noun")[:3] + d.one("", d.word("common"), d.word("coda"))
	}
	return d.word("onset") + d.word("vowel") + d.one("", d.word("onset")+d.word("vowel")) + d.word("coda")
}

// title expects a word that starts with an ASCII character.
func title(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

func (d *dice) plainStem() string {
	first := d.noun()
	switch roll := d.IntN(100); {
	case roll < 52:
		return first
	case roll < 68:
		return d.one(first, first, d.word("modifier")) + d.one("_", "_", "-") + d.noun()
	case roll < 78:
		return first + d.one("", "", "_", "-") + d.one(d.number(1, 9), d.number(1, 9), "0"+d.number(1, 9), d.number(10, 999))
	case roll < 85:
		return title(first)
	case roll < 89:
		return d.one(first, title(first)) + title(d.noun())
	case roll < 91:
		return strings.ToUpper(first)
	case roll < 95:
		return first + d.one("_", "-") + d.one(d.number(2015, 2028), d.number(2015, 2028), "v"+d.number(1, 9), d.date(d.one("", "-")))
	case roll < 97:
		return first + "_" + d.noun() + "_" + d.one(d.noun(), d.number(1, 99))
	}
	return d.one(d.one("IMG_", "DSC", "q", "x")+d.number(1, 9999), d.one("a", "b", "c", "x")+d.one("", d.number(1, 9)), first+d.noun())
}

// stem returns a name without an extension, as odd as its slot allows.
func (d *dice) stem(s *slot) string {
	s.spaced = false
	roll := d.IntN(100)
	if s.plain || roll >= 15 {
		return d.plainStem()
	}
	first, second := d.one(d.word("modifier"), d.noun()), d.noun()
	s.spaced = true
	switch {
	case roll < 6:
		return title(first) + " " + d.one(title(second), title(second), title(second)+" "+d.number(2015, 2028), d.number(2015, 2028))
	case roll < 10:
		// Unquoted, only its extension shows where a lower-case name ends.
		s.spaced = s.kind != "dir" && s.kind != "name"
		return d.word("topic") + " " + second + d.one("", "", "", " "+d.number(1, 2028))
	case roll < 12:
		return d.word("person") + "'s" + d.one(" "+second, " "+title(second), "_"+second)
	case roll < 13 && !s.pattern:
		return d.one(second+" ("+d.number(1, 9)+")", second+"("+d.number(1, 9)+")", second+" ["+d.word("modifier")+"]", title(first)+" & "+title(second))
	}
	return d.word("foreign") + d.one("", "", "_"+second, d.number(1, 9))
}

func (d *dice) extension() string {
	switch roll := d.IntN(100); {
	case roll < 60:
		return d.word("ext")
	case roll < 96:
		return d.word("rare_ext")
	}
	return d.word("noun")[:3]
}

func (d *dice) fileName(s *slot) string {
	if s.extension != "" {
		return d.stem(s) + s.extension
	}
	s.spaced = false
	switch roll := d.IntN(100); {
	case roll < 4:
		return d.word("known_file")
	case roll < 8:
		return d.plainStem()
	case roll < 10:
		return "." + d.noun() + d.one("", "rc", "."+d.extension())
	case roll < 13:
		return d.noun() + "." + d.one(d.word("modifier"), d.extension(), d.number(1, 9)) + "." + d.extension()
	case roll < 45:
		return d.stem(s) + ".txt"
	}
	return d.stem(s) + "." + d.extension()
}

func (d *dice) folder(s *slot) string {
	s.spaced = false
	switch roll := d.IntN(100); {
	case roll < 6 && !s.relative && !s.stem:
		return d.word("known_dir")
	case roll < 8:
		return d.path(s, d.one("."+d.noun(), d.noun()+".d", d.noun()+"-"+d.number(1, 9)+"."+d.number(0, 9), d.number(2015, 2028)))
	}
	return d.path(s, d.stem(s))
}

// path puts folders before name.
func (d *dice) path(s *slot, name string) string {
	top, depths := "", []int{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 3}
	switch roll := d.IntN(100); {
	case s.relative || roll < 53:
	case roll < 82 && s.kind == "dir":
		top, depths = "/", []int{0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 3}
	case roll < 82:
		top, depths = "/", []int{0, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3}
	case roll < 92:
		top, depths = d.one(d.word("known_dir"), d.word("known_dir"), "/home/"+d.word("user"))+"/", []int{0, 0, 0, 1}
	case roll < 97 && !s.noHome:
		top = "~/"
	default:
		top = d.one("./", "./", "../")
	}
	depth := pick(d, depths)
	if depth > 0 && d.chance(22) {
		return top + d.lookalikes(depth+d.IntN(4)) + name
	}
	for range depth {
		top += d.one(d.noun(), d.noun(), d.plainStem()) + "/"
	}
	return top + name
}

// lookalikes returns nested folders whose names echo each other. They are the
// hardest to copy: a model that loses its place skips a folder or goes round for ever.
func (d *dice) lookalikes(depth int) string {
	var path strings.Builder
	stem, number := d.noun(), d.number(1, 3)
	for range depth {
		stem = d.one(stem, stem, d.word("prefix")+stem, d.noun())
		number = d.one(number, d.number(1, 4))
		path.WriteString(stem + d.one("", number, number, number, "_"+number) + "/")
	}
	return path.String()
}
