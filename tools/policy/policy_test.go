package policy_test

import (
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"tabkeel/tools/policy"
	"tabkeel/vfs"
)

type rules = []policy.Rule

func newPolicy(t *testing.T, given rules) *policy.Policy {
	t.Helper()
	p, err := policy.New(given, norm.NFC.String, parse)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestCall(t *testing.T) {
	pay := policy.Subject{Tool: "pay_bill", Effect: policy.Act, Origin: "https://shop.example"}
	for name, c := range map[string]struct {
		rules   rules
		subject policy.Subject
		want    policy.Action
	}{
		"read":                   {nil, policy.Subject{Effect: policy.Read}, policy.Allow},
		"write":                  {nil, policy.Subject{Effect: policy.Write}, policy.Allow},
		"net":                    {nil, policy.Subject{Effect: policy.Net}, policy.Ask},
		"act":                    {nil, pay, policy.Ask},
		"host beats default":     {rules{{Action: "allow", Tool: "PAY_*"}}, pay, policy.Allow},
		"ask beats allow":        {rules{{Action: "ask", Effect: "act"}, {Action: "allow", Tool: "pay_bill"}}, pay, policy.Ask},
		"deny beats ask":         {rules{{Action: "ask"}, {Action: "deny", Origin: "*.example"}, {Action: "allow"}}, pay, policy.Deny},
		"every field must match": {rules{{Action: "allow", Tool: "pay_bill", Origin: "https://other.example"}}, pay, policy.Ask},
		"origin with a slash":    {rules{{Action: "allow", Origin: "https://shop.example/"}}, pay, policy.Allow},
		"origin is no prefix":    {rules{{Action: "allow", Origin: "https://shop"}}, pay, policy.Ask},
		"IPv6 origin":            {rules{{Action: "deny", Origin: "http://[::1]:*"}}, policy.Subject{Origin: "http://[::1]:80"}, policy.Deny},
		"path rule is not one":   {rules{{Action: "allow", Path: "**"}}, pay, policy.Ask},
	} {
		if got := newPolicy(t, c.rules).Call(c.subject).Action; got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestPath(t *testing.T) {
	for _, c := range []struct {
		rules  rules
		access policy.Effect
		want   policy.Action
		paths  string
	}{
		{nil, policy.Read, policy.Deny, ".env a/.ENV .env.local .ſsh/config a/.ssh/x id_rsa k/server.PEM .npmrc .netrc .git/HEAD a/.GIT assets://.env"},
		{nil, policy.Read, policy.Allow, ".env.example id_rsa.pub .gitignore .github/x environment.ts agent://memory.md"},
		{nil, policy.Write, policy.Deny, "agent://memory.md agent://Persona.md agent://skills agent://skills/a/SKILL.md .git/hooks/x"},
		{nil, policy.Write, policy.Allow, "agent://notes.md memory.md skills/a"},
		{rules{{Action: "allow"}}, policy.Read, policy.Deny, ".env"},
		{rules{{Action: "allow", Path: ".env"}}, policy.Read, policy.Allow, ".env"},
		{rules{{Action: "allow", Path: ".env"}}, policy.Read, policy.Deny, "prod/.env"},
		{rules{{Action: "allow", Path: ".env", Effect: "read"}}, policy.Write, policy.Deny, ".env"},
		{rules{{Action: "deny", Path: "Private/"}}, policy.Read, policy.Deny, "private a/PRIVATE/b/c"},
		{rules{{Action: "deny", Path: "./docs/**", Effect: "write"}}, policy.Write, policy.Deny, "docs docs/a/b"},
		{rules{{Action: "deny", Path: "./docs/**", Effect: "write"}}, policy.Read, policy.Allow, "docs/a"},
		{rules{{Action: "deny", Path: "caf\u00e9/*"}}, policy.Read, policy.Deny, "cafe\u0301/a CAF\u00c9/a"},
		{rules{{Action: "deny", Path: "app/[id]"}}, policy.Read, policy.Deny, "app/[id]/page.ts"},
		{rules{{Action: "deny", Path: "assets://"}}, policy.Read, policy.Deny, "assets://a/b"},
		{rules{{Action: "deny", Path: "assets://"}}, policy.Read, policy.Allow, "a/b"},
		{rules{{Action: "deny", Path: "a", Tool: "write"}}, policy.Read, policy.Allow, "a"},
		{rules{{Action: "ask", Path: "*.csv"}, {Action: "allow", Path: "**"}}, policy.Read, policy.Ask, "x/a.csv"},
	} {
		for name := range strings.FieldsSeq(c.paths) {
			path, err := vfs.ParsePath(name)
			if err != nil {
				t.Fatal(err)
			}
			if got := newPolicy(t, c.rules).Path(policy.Subject{Tool: "edit", Toolset: "files"}, path, c.access).Action; got != c.want {
				t.Errorf("%v: %s of %s is %s, want %s", c.rules, c.access, name, got, c.want)
			}
		}
	}
}

func TestGitToolsReachGitButNoSecret(t *testing.T) {
	git := policy.Subject{Toolset: "git"}
	for name, want := range map[string]policy.Action{".git/HEAD": policy.Allow, ".env": policy.Deny} {
		if got := newPolicy(t, nil).Path(git, vfs.Path{Store: vfs.Workspace, Name: name}, policy.Read).Action; got != want {
			t.Errorf("%s is %s", name, got)
		}
	}
}

func TestBadRulesAreNamed(t *testing.T) {
	for _, bad := range (rules{{}, {Action: "block"}, {Action: "deny", Effect: "edit"}, {Action: "deny", Path: "a/[b"}, {Action: "deny", Path: "../a"}, {Action: "deny", Path: "x://a"}}) {
		if _, err := policy.New(rules{{Action: "allow"}, bad}, norm.NFC.String, parse); err == nil || !strings.Contains(err.Error(), "policy[1]") {
			t.Errorf("%+v: %v", bad, err)
		}
	}
}
