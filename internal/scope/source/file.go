package source

import (
	"bytes"
	"errors"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"

	"stategraph/internal/diag"
)

// backendOverride ends the name of the file that replaces the backend during a run.
const backendOverride = "_stategraph_override.tf"

// file is a configuration or variable file.
type file struct {
	name   string // from the root module
	src    []byte
	chunks []chunk
}

// placed is a block where it stands.
type placed struct {
	*block
	file  *file
	chunk *chunk
}

func (p placed) pos(offset int) diag.Pos { return p.file.pos(p.chunk.start + offset) }

func (f *file) pos(offset int) diag.Pos {
	before := bytes.TrimPrefix(f.src[:min(offset, len(f.src))], []byte("\ufeff"))
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return diag.Pos{File: f.name, Line: 1 + bytes.Count(before, []byte("\n")), Column: 1 + utf8.RuneCount(line)}
}

func (f *file) blocks() iter.Seq[placed] {
	return func(yield func(placed) bool) {
		for i := range f.chunks {
			c := &f.chunks[i]
			for j := range c.parsed.blocks {
				if !yield(placed{&c.parsed.blocks[j], f, c}) {
					return
				}
			}
		}
	}
}

func (f *file) isJSON() bool { return strings.HasSuffix(f.name, ".json") }

func (f *file) isOverride() bool {
	stem, _ := splitExtension(path.Base(f.name))
	return stem == "override" || strings.HasSuffix(stem, "_override")
}

// splitExtension cuts a configuration file's name. The extension of any other is empty.
func splitExtension(name string) (stem, extension string) {
	for _, extension := range []string{".tf", ".tf.json", ".tofu", ".tofu.json"} {
		if stem, ok := strings.CutSuffix(name, extension); ok {
			return stem, extension
		}
	}
	return name, ""
}

// configurationFiles picks the files that the engine reads.
func configurationFiles(entries []fs.DirEntry, tofu bool) []string {
	var names []string
	shadowed := map[string]bool{}
	for _, entry := range entries {
		name := entry.Name()
		stem, extension := splitExtension(name)
		if extension == "" || entry.IsDir() || strings.HasPrefix(name, ".") || strings.HasSuffix(name, backendOverride) {
			continue
		}
		if rest, ok := strings.CutPrefix(extension, ".tofu"); ok {
			if !tofu {
				continue
			}
			shadowed[stem+".tf"+rest] = true
		}
		names = append(names, name)
	}
	return slices.DeleteFunc(names, func(name string) bool { return shadowed[name] })
}

// readFiles parses a module's files. Those with mistakes are left without blocks.
func (l *loader) readFiles(dir string, entries []fs.DirEntry) []*file {
	var files []*file
	for _, entry := range entries {
		if _, extension := splitExtension(entry.Name()); extension != "" && entry.Type()&fs.ModeSymlink != 0 {
			l.disk.visit(path.Join(dir, entry.Name()))
		}
	}
	for _, name := range configurationFiles(entries, l.in.Tofu) {
		f := &file{name: path.Join(dir, name)}
		var err error
		if f.src, err = l.disk.read(f.name, maxSourceBytes); err != nil {
			l.unreadable(f.name, err)
			continue
		}
		if f.isJSON() {
			var diags hcl.Diagnostics
			f.chunks, diags = splitJSON(f.src)
			l.syntaxErrors(f, 0, diags)
		} else {
			f.chunks = splitNative(f.src)
		}
		files = append(files, f)
	}
	parseChunks(files, l.cache)
	for _, f := range files {
		if offset, diags := f.mend(l.cache); diags.HasErrors() {
			l.syntaxErrors(f, offset, diags)
			f.chunks = nil
		}
	}
	return files
}

func (l *loader) unreadable(name string, err error) {
	hint := "mend it, or remove it"
	if errors.Is(err, fs.ErrNotExist) {
		hint = "check its name, and its target if it is a link"
	}
	l.mistakes = append(l.mistakes, diag.Errorf(diag.Pos{File: name}, "cannot read this file: %v", cause(err)).WithHint(hint))
}

// syntaxErrors reports the first of a parser's mistakes, since the rest mostly follow from it.
func (l *loader) syntaxErrors(f *file, offset int, diags hcl.Diagnostics) {
	for _, d := range diags {
		if d.Severity != hcl.DiagError {
			continue
		}
		if d.Subject != nil {
			offset += d.Subject.Start.Byte
		}
		hint := d.Detail
		switch {
		case bytes.HasPrefix(f.src, []byte("\xff\xfe")), bytes.HasPrefix(f.src, []byte("\xfe\xff")):
			hint = "save it as UTF-8, not UTF-16"
		case f.isJSON() && bytes.HasPrefix(f.src, []byte("\ufeff")):
			hint = "save it without a byte order mark"
		case d.Summary == "Attribute redefined": // The detail counts lines from the start of the chunk.
			hint = "set each argument once"
		}
		l.mistakes = append(l.mistakes, diag.Errorf(f.pos(offset), "%s", lowerFirst(d.Summary)).WithHint(lowerFirst(strings.TrimSuffix(hint, "."))))
		return
	}
}

// lowerFirst fits one of HCL's sentences into a message.
func lowerFirst(sentence string) string {
	if len(sentence) < 2 || 'A' <= sentence[1] && sentence[1] <= 'Z' || sentence[0] >= utf8.RuneSelf {
		return sentence
	}
	return strings.ToLower(sentence[:1]) + sentence[1:]
}
