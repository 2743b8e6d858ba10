//go:build !js

package commit_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tabkeel/tools"
	"tabkeel/vfs"
	"tabkeel/vfs/staging"
)

func at(name string) vfs.Path { return vfs.Path{Store: vfs.Workspace, Name: name} }

// do takes steps such as "write a; move a b; accept". The model writes, moves and deletes; the person saves, renames and removes.
func (p *project) do(steps string) {
	p.t.Helper()
	ctx := p.t.Context()
	for step := range strings.SplitSeq(steps, "; ") {
		var err error
		switch words := strings.Fields(step); words[0] {
		case "write":
			old, _ := p.view().ReadFile(at(words[1]))
			err = p.view().Apply(vfs.Edit{Path: at(words[1]), Data: append(old, step+"\n"...)})
		case "move":
			_, err = p.view().Move(at(words[1]), at(words[2]))
		case "delete":
			_, err = p.view().Delete(at(words[1]))
		case "accept":
			_, err = p.files.Changes.Accept(ctx, nil)
		case "rename":
			err = p.files.Direct.Rename(ctx, words[1], words[2])
		case "remove":
			err = p.files.Direct.Delete(ctx, words[1])
		case "save":
			err = p.files.Direct.Save(ctx, words[1], func([]byte) ([]byte, error) { return []byte(step), nil })
		case "undo", "restore":
			history, unread := p.files.History.List(ctx)
			if p.must(unread); words[0] == "undo" {
				_, err = p.files.History.Undo(ctx, history[0].ID)
			} else {
				_, err = staging.Of(p.view()).Restore(history[0].ID, at("."))
			}
		case "forget":
			err = p.files.History.Clear(ctx)
			p.reload()
		case "commit":
			p.approve("")
		default:
			p.sh(step)
		}
		if err != nil {
			p.t.Fatalf("%s: %v", step, err)
		}
	}
}

// ask shows a commit of paths, runs a script while the user thinks, and says yes.
func (p *project) ask(meanwhile string, paths ...string) (shown *tools.CommitFiles, result string, err error) {
	p.t.Helper()
	tool, call := p.call(paths...)
	proposal, err := tool.Propose(p.t.Context(), call)
	if err != nil {
		return nil, "", err
	}
	p.sh(meanwhile)
	call.Approved = proposal.Plan
	data, err := tool.Run(p.t.Context(), call)
	return proposal.Commit, fmt.Sprintf("%s", data), err
}

// approve is ask for a commit that must succeed, and hold what was shown.
func (p *project) approve(meanwhile string, paths ...string) (shown, result string) {
	p.t.Helper()
	files, result, err := p.ask(meanwhile, paths...)
	p.must(err)
	for letters, names := range map[string][]string{"A": files.Added, "MT": files.Changed, "D": files.Deleted} {
		p.expect("git diff-tree -r -z --root --no-commit-id --name-only --diff-filter="+letters+" HEAD", strings.Join(append(names, ""), "\x00"))
	}
	p.expect(sound, "")
	return fmt.Sprint(*files), result
}

func TestCommitWithoutPaths(t *testing.T) {
	for _, c := range []struct{ name, steps, shown, says string }{
		{"strays stay out", "echo s > stray; echo s > edited; write edited; write new; write a; delete b; accept",
			"{main [new] [a] [b]}", `"untracked":["edited","stray"]`},
		{"an accept older than history", "write n/1; accept; write a; accept; forget", "{main [n/1] [a] []}", ""},
		{"an accept that an earlier commit left out", "write new; accept; echo 2 > a; git commit -qam Other", "{main [new] [] []}", ""},
		{"a stray in the place of an undone file", "write new; accept; undo; echo s > new; echo 2 > a", "{main [] [a] []}", `"untracked":["new"]`},
		{"the person's saves", "write staged; save staged; save own", "{main [staged] [] []}", `"untracked":["own"]`},
		{"a redone file", "write new; accept; undo; undo", "{main [new] [] []}", ""},
		{"the person's renames", "write new; accept; echo s > stray; rename new n2; rename stray s2; rename d e", "{main [e/c n2] [] [d/c]}", `["s2"]`},
		{"a stray that is brought back", "echo s > stray; remove stray; undo; echo 2 > a", "{main [] [a] []}", `["stray"]`},
		{"the user's git add and git rm", "echo s > s; git add s; git rm -q --cached b", "{main [s] [] [b]}", ""},
		{"a file that was committed, then untracked", "write new; accept; commit; git rm -q --cached new", "{main [] [] [new]}", ""},
		{"core.excludesFile", "echo '*.tmp' > .git/more; git config core.excludesFile $PWD/.git/more; write x.tmp; write y; accept",
			"{main [y] [] []}", "git ignores them: x.tmp."},
		{"tracked in spite of a rule, and moved", "echo c > d/.gitignore; echo '*.log' > .gitignore; echo 1 > x.log; git add -f .; git commit -qm Rules; move d e; move x.log y.log; accept",
			"{main [e/.gitignore e/c y.log] [] [d/.gitignore d/c x.log]}", ""},
		{"moved under a rule", "echo 'local*' > .gitignore; move a local/a; move b local.b; accept", "{main [] [] [a b]}", "git ignores them: local.b, local/a."},
		{"accepted into a repository inside", "git init -q in; write in/x; write a; accept", "{main [] [a] []}", "repositories of their own"},
		{"core.excludesFile out of reach", "git config core.excludesFile /elsewhere/more; write y; accept", "{main [y] [] []}", "core.excludesFile is outside"},
		{"a file and a folder that became links", "rm -r a b d; ln -s b a; ln -s nowhere d", "{main [] [] [b]}", "cannot read one: a, d/c."},
		{"a link that became a folder", "ln -s a l; git add l; git commit -qm Link; rm l; write l/x; accept", "{main [l/x] [] [l]}", ""},
		{"a protected stray", "echo k > .env; echo s > s; echo 2 > a", "{main [] [a] []}", `"untracked":["s"]`},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newProject(t, started)
			p.do(c.steps)
			const disk = "find . -path ./.git -prune -o -printf '%y %p\n' | sort"
			before := p.sh(disk)
			if shown, result := p.approve(""); shown != c.shown || !strings.Contains(result, c.says) {
				t.Errorf("showed %s, and gave %s", shown, result)
			}
			p.expect(disk, before)
		})
	}
}

func TestOnlyStraysAreNothingToCommit(t *testing.T) {
	p := newProject(t, started+"echo s > stray")
	if _, _, err := p.ask(""); err == nil || !strings.Contains(err.Error(), "not accepted here: stray.") {
		t.Errorf("got %v", err)
	}
	if shown, _ := p.approve("", "stray"); shown != "{main [stray] [] []}" {
		t.Errorf("showed %s", shown)
	}
}

func TestNothingJoinsACommitAfterItsApproval(t *testing.T) {
	const changes = started + "echo 2 > a; rm b; echo i > i; git add i"
	p := newProject(t, changes)
	p.approve("echo 2 > d/c; echo n > n; echo j > j; git add j; echo later > i", ".")
	p.expect("git show HEAD:i; git status --porcelain", "i\n M d/c\n M i\nA  j\n?? n\n")

	for _, meanwhile := range []string{"echo 3 > a", "rm a", "echo b > b", "echo 2 > i; git add i", "git checkout -qb other", "git commit -qm Other"} {
		p := newProject(t, changes)
		_, _, err := p.ask(meanwhile + "; git rev-parse HEAD > .git/before; git ls-files -s >> .git/before")
		if err == nil || tools.AsError(err).Code != tools.Conflict {
			t.Errorf("%s: got %v", meanwhile, err)
		}
		p.expect(sound+"git rev-parse HEAD; git ls-files -s", p.sh("cat .git/before"))
	}
}

const (
	withScript = "mkdir bin; echo run > bin/run.sh; echo a > a; chmod +x bin/run.sh; git add -A; git commit -qm Start"
	// recreated is what a browser leaves of modes.
	recreated   = "find . -path ./.git -prune -o -type f -exec chmod 600 {} +"
	executables = "git ls-tree -r HEAD | awk '$1 == 100755 { print $4 }'"
)

func TestModesFollowMoves(t *testing.T) {
	for steps, want := range map[string]string{
		"move bin/run.sh go.sh; accept":                                    "go.sh\n",
		"write bin/run.sh; move bin tools; write tools/run.sh; accept":     "tools/run.sh\n",
		"rename bin/run.sh b.sh; echo 2 > b.sh; rename b.sh c.sh; forget":  "c.sh\n",
		"move bin/run.sh b.sh; accept; commit; move b.sh c.sh; accept":     "c.sh\n",
		"move bin/run.sh b.sh; accept; commit; undo":                       "bin/run.sh\n",
		"delete bin; accept; undo; write bin/run.sh; accept":               "bin/run.sh\n",
		"delete bin; accept; commit; undo":                                 "bin/run.sh\n",
		"remove bin/run.sh; commit; restore; accept":                       "bin/run.sh\n",
		"delete a; move bin/run.sh a; accept":                              "a\n",
		"delete a; move bin/run.sh a; accept; commit; undo":                "bin/run.sh\n",
		"move a t; move bin/run.sh a; move t bin/run.sh; accept":           "a\n",
		"move bin/run.sh b.sh; write bin/run.sh; accept":                   "b.sh\nbin/run.sh\n",
		"delete bin; accept; commit; write bin/run.sh; accept":             "",
		"rename bin/run.sh b.sh; git add --chmod=-x b.sh; echo 2 > b.sh":   "",
		"rename bin/run.sh b.sh; remove b.sh; write b.sh; write a; accept": "",
	} {
		t.Run(steps, func(t *testing.T) {
			p := newProject(t, withScript)
			p.do(steps + "; " + recreated + "; commit")
			p.expect(executables, want)
		})
	}
}

// Each file's first line says what it is, so the commit can be judged whatever the steps were.
func TestACommitKnowsEachFileThroughAnySteps(t *testing.T) {
	names := []string{"a", "bin/run.sh", "stray", "b", "c.sh", "d/e"}
	for seed := range 30 {
		p := newProject(t, withScript+"; echo stray > stray")
		var taken []string
		for _, draw := range rapid.SliceOfN(rapid.IntRange(0, 1<<20), 12, 12).Example(seed) {
			draw = draw*7919 + len(taken)*31
			from, to := names[draw%6], names[draw/6%6]
			content, absent := os.ReadFile(p.on(from))
			_, free := os.Stat(p.on(to))
			history, err := p.files.History.List(t.Context())
			p.must(err)
			var step string
			switch kind := draw / 36 % 7; {
			case kind == 0 && len(history) > 0:
				step = "undo"
			case kind == 1:
				step = fmt.Sprintf("write note-%d; accept; commit", len(taken))
			case absent != nil:
				// The index's mode holds for a new file under a tracked name, as it does for an edit.
				if p.sh("git ls-files "+from) != "" {
					continue
				}
				step = "write " + from + "; accept"
			case kind == 2:
				step = "remove " + from
			case free == nil:
				step = "write " + from + "; accept"
			case kind < 5 || strings.HasPrefix(string(content), "stray"):
				step = "rename " + from + " " + to
			default:
				step = "move " + from + " " + to + "; write " + to + "; accept"
			}
			taken = append(taken, step)
			p.do(step + "; " + recreated)
		}
		p.do("write last; accept; commit")
		for _, name := range names {
			content, err := os.ReadFile(p.on(name))
			want := "100644\n"
			if strings.HasPrefix(string(content), "run") {
				want = "100755\n"
			} else if strings.HasPrefix(string(content), "stray") {
				// It counts as an edit if it took a tracked file's name.
				continue
			} else if err != nil {
				want = ""
			}
			if got := p.sh("git ls-tree --format='%(objectmode)' HEAD " + name); got != want {
				t.Fatalf("after %q, %s holds %q and has the mode %q", taken, name, content, got)
			}
		}
	}
}

// dieAt ends a commit as a closed tab would, at its write to name.
func (p *project) dieAt(name, leaving string) {
	p.t.Helper()
	dead := false
	p.beforeWrite = func(written string) error {
		if !dead && written == name {
			dead = true
			p.sh(leaving)
		}
		if dead {
			return errors.New("the tab is gone")
		}
		return nil
	}
	if _, err := p.commit(); err == nil {
		p.t.Fatal("the commit was not cut short")
	}
	p.beforeWrite = func(string) error { return nil }
}

func TestOnlyOurOwnLocksAreCleared(t *testing.T) {
	const index, branch = ".git/index.lock", ".git/refs/heads/main.lock"
	earlier := time.Now().Add(-time.Minute).Format(time.RFC3339)
	for _, c := range []struct{ name, dieAt, leaving, then, want string }{
		{"made, but not filled", index, "touch " + index, "", " M a\n"},
		{"the branch's is not filled", branch, "touch " + branch, "", " M a\n"},
		{"both are held", ".git/refs/heads/main", "", "", " M a\n"},
		{"the commit is made", ".git/logs/HEAD", "", "", ""},
		{"another's, with content", ".git/refs/heads/main", "", "echo other | tee " + index + " " + branch, index + "\n" + branch + "\n M a\n"},
		{"another's, still empty", ".git/refs/heads/main", "", ": > " + index, index + "\n M a\n"},
		{"another's, from another time", index, "touch " + index, "touch -d " + earlier + " " + index, index + "\n M a\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newProject(t, started+"echo 2 > a")
			p.dieAt(c.dieAt, c.leaving)
			p.sh("test -e " + index + "\n" + c.then)
			p.reload()
			p.expect("git fsck --strict --no-dangling; find .git -name '*.lock' | sort; git status --porcelain", c.want)
		})
	}
}

func TestLocksOfOtherTabs(t *testing.T) {
	p := newProject(t, started+"echo 2 > a")
	p.dieAt(".git/refs/heads/main", "")
	p.beforeWrite = func(name string) error {
		if name == ".git/refs/heads/main" {
			p.reload() // A tab that starts now must leave a living commit alone.
			p.sh("test -e .git/index.lock")
		}
		return nil
	}
	if shown, _ := p.approve(""); shown != "{main [] [a] []}" {
		t.Errorf("showed %s", shown)
	}
}
