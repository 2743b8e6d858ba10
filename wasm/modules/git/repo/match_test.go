package repo

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tabkeel/vfs/vfstest"
)

func (f *fixture) matchStatus(root string) {
	f.t.Helper()
	want := f.git("status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--", root)
	f.same("status of "+root, f.all("git_status", args{"path": root}), strings.ReplaceAll(want, "\x00", "\n"))
}

func (f *fixture) matchDiff(arguments args, flags ...string) {
	f.t.Helper()
	want := f.git(append([]string{"diff", "--no-renames"}, flags...)...)
	want = regexp.MustCompile(`(?m)^index .*\n|\t$`).ReplaceAllString(want, "")
	want = regexp.MustCompile(`(?m)^(@@ .*? @@).*`).ReplaceAllString(want, "$1")
	f.same(fmt.Sprint("diff ", flags), f.all("git_diff", arguments), want)
}

func (f *fixture) matchLog(ref, root string) {
	f.t.Helper()
	flags := []string{"log", "--format=%H %P %an <%ae> %aI %s", ref, "--"}
	if root != "" {
		flags = append(flags, root)
	}
	f.same("log "+ref+" "+root, f.all("git_log", args{"rev": ref, "path": root, "limit": 3}), f.git(flags...))
}

// generator edits files at random. No line repeats, so only one diff is the shortest.
type generator struct {
	*fixture
	*rand.Rand
	lines int
}

func (g *generator) edit(times int) {
	names := []string{
		"a.txt", "a/b.txt", "a/c/d.md", "a-b", "with space.txt", "é/ü.txt", "x.log", "keep.log",
		"out/x", "a/tmp/t", "private.x", "w.bat", "data.bin", "a/raw.txt",
	}
	for range times {
		name := names[g.IntN(len(names))]
		old, err := os.ReadFile(g.path(name))
		if err == nil && g.IntN(5) == 0 {
			g.must(os.Remove(g.path(name)))
			continue
		}
		end := "\n"
		if strings.Contains(string(old), "\r") || len(old) == 0 && g.IntN(3) == 0 {
			end = "\r\n"
		}
		lines := strings.Fields(string(old))
		for range 1 + g.IntN(3) + max(0, 20-len(lines)) {
			g.lines++
			at := g.IntN(len(lines) + 1)
			lines = slices.Replace(lines, at, min(len(lines), at+g.IntN(2)), fmt.Sprint("line-", g.lines))
		}
		content := strings.Join(lines, end) + []string{"", end, end}[g.IntN(3)]
		if name == "data.bin" {
			content = "\x00" + content
		}
		g.write(name, content)
	}
}

func TestMatchesGitOnGeneratedRepositories(t *testing.T) {
	for seed := range 8 {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, map[string]string{".gitignore": "*.log\r\n!keep.log\r\n/out/\r\n", "a/.gitignore": "tmp\n", "out/tracked": "1\n"})
			g := &generator{fixture: f, Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
			f.room = 1500
			f.write(".git/info/exclude", "private.*\n")
			f.git("config", "core.autocrlf", []string{"false", "true", "input"}[seed%3])
			if seed >= 4 {
				f.write(".gitattributes", "*.txt text=auto\n*.bat eol=crlf\n")
				f.write("a/.gitattributes", "raw.txt -text\n*.md binary\n")
			}
			f.git("add", "-f", "out/tracked")
			f.matchStatus(".")
			f.matchDiff(args{"cached": true}, "--cached")
			for i := range 6 {
				g.edit(6)
				f.clock += g.IntN(3) - 1
				f.commit(fmt.Sprint("Step ", i))
				if i == 2 {
					f.git("tag", "-a", "-m", "Tag", "v1")
					f.git("checkout", "-q", "-b", "side", "HEAD~2")
				}
			}
			f.git("merge", "-q", "-s", "ours", "-m", "Merge", "main")
			if seed%2 == 1 {
				f.git("-c", fmt.Sprint("repack.useDeltaBaseOffset=", seed != 3), "gc", "-q")
				f.git("checkout", "-q", "--detach")
			}
			g.edit(5)
			f.git("add", "-A")
			g.edit(8)
			f.write("out/tracked", "2\n")
			f.write("intended", "soon\n")
			if seed%4 > 0 {
				f.git("add", "-N", "intended")
				f.git("update-index", "--index-version", fmt.Sprint(3+seed%2))
			}
			before, err := vfstest.Contents(os.DirFS(f.Dir))
			f.must(err)
			f.matchStatus(".")
			f.matchStatus("a")
			f.matchDiff(args{})
			f.matchDiff(args{"cached": true}, "--cached")
			f.matchDiff(args{"rev": "HEAD"}, "HEAD")
			f.matchDiff(args{"rev": "v1", "to": "side~1", "path": "a"}, "v1", "side~1", "--", "a")
			f.matchDiff(args{"rev": "HEAD^2", "to": "HEAD"}, "HEAD^2", "HEAD")
			f.matchLog("HEAD", "")
			f.matchLog("HEAD", "a/c")
			f.matchLog(f.git("rev-parse", "main")[:9], "a.txt")
			if after, err := vfstest.Contents(os.DirFS(f.Dir)); err != nil || !maps.Equal(before, after) {
				t.Errorf("the folder changed (%v)", err)
			}
		})
	}
}

func TestConflictsAndNestedRepositories(t *testing.T) {
	f := newFixture(t, map[string]string{"both": "0\n", "gone": "0\n"})
	f.commit("Base")
	f.git("checkout", "-q", "-b", "side")
	for _, name := range []string{"both", "gone", "new"} {
		f.write(name, "side\n")
	}
	f.commit("Side")
	f.git("checkout", "-q", "main")
	f.write("both", "main\n")
	f.write("new", "main\n")
	f.git("rm", "-q", "gone")
	f.commit("Main")
	if _, err := f.try("merge", "side"); err == nil {
		t.Fatal("the merge has no conflict")
	}
	f.git("init", "-q", "nested")
	f.matchStatus(".")
	f.matchDiff(args{"rev": "HEAD"}, "HEAD")
	result, err := f.call("git_status", args{})
	f.must(err)
	f.same("the state", result.Branch+" "+result.InProgress, "main merge")
}
