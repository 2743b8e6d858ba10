package policy_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tabkeel/tools/policy"
	"tabkeel/vfs"
)

func wantPaths(t *testing.T, given rules, access policy.Effect, want policy.Action, paths string) {
	t.Helper()
	for name := range strings.FieldsSeq(paths) {
		path, err := vfs.ParsePath(name)
		if err != nil {
			t.Fatal(err)
		}
		if got := newPolicy(t, given).Path(policy.Subject{Tool: "read", Toolset: "files"}, path, access).Action; got != want {
			t.Errorf("%v: %s of %s is %s, want %s", given, access, name, got, want)
		}
	}
}

func TestABroadRuleOpensNothingProtected(t *testing.T) {
	for _, glob := range strings.Fields("src/** ** * src src/ . src/* **/* src/.* **/*.json src/.aws/** src/{a,*} src/?env src/[.]env agent:// agent://**") {
		for _, action := range []policy.Action{policy.Allow, policy.Ask} {
			given := rules{{Action: action, Path: glob}}
			wantPaths(t, given, policy.Read, policy.Deny, "src/.env .env .git/config src/.git/HEAD src/a.pem src/.ssh/config src/.aws/credentials src/credentials.json")
			wantPaths(t, given, policy.Write, policy.Deny, "agent://memory.md agent://skills/a/SKILL.md agent://web/a/b.md")
		}
	}
}

func TestARuleThatNamesASecretOpensThatOne(t *testing.T) {
	for glob, paths := range map[string][2]string{
		"src/.env":          {"src/.env", ".env src/.env.local"},
		"**/.env*":          {".env a/.env.local", "a/.npmrc"},
		"certs/*.pem":       {"certs/a.pem", "certs/a.key a.pem"},
		"{.npmrc,src/**}":   {".npmrc", "src/.npmrc"},
		".env, src/**":      {".env", "src/.env"},
		".ssh/**":           {".ssh/config .ssh/id_rsa", "a/.ssh/config"},
		".aws/credentials":  {".aws/credentials", ".aws/config"},
		".git/HEAD":         {".git/HEAD", ".git/config"},
		".git":              {".git/config", ".git/a.pem"},
		"assets://prod.env": {"assets://prod.env", "prod.env"},
	} {
		given := rules{{Action: "allow", Path: glob}}
		wantPaths(t, given, policy.Read, policy.Allow, paths[0])
		wantPaths(t, given, policy.Read, policy.Deny, paths[1])
	}
	wantPaths(t, rules{{Action: "allow", Path: ".env"}, {Action: "ask", Path: "**"}}, policy.Read, policy.Ask, ".env")
	wantPaths(t, rules{{Action: "allow", Path: ".env"}, {Action: "deny", Path: "**"}}, policy.Read, policy.Deny, ".env")
}

func TestSecretsAreKnownByTheirUsualNames(t *testing.T) {
	duplicate := vfs.Path{Store: vfs.Workspace, Name: ".env copy"}
	if newPolicy(t, nil).Path(policy.Subject{Tool: "read", Toolset: "files"}, duplicate, policy.Read).Action != policy.Deny {
		t.Error("a file manager's duplicate of .env can be read")
	}
	wantPaths(t, nil, policy.Read, policy.Deny, `.envrc .envrc.local .aws/credentials home/.AWS/Credentials .aws/credentials.bak .docker/config.json .kube/config
		prod.env .env-prod .env.production.local .dev.vars terraform.tfstate terraform.tfstate.backup terraform.tfvars credentials.json client_secret_1.json
		config/secrets.yml deploy_rsa .htpasswd .s3cfg vault.kdbx .config/gh/hosts.yml .config/gcloud/a.db .cargo/credentials.toml .bash_history server.key.old
		local.settings.json wp-config.php prod.auto.tfvars infra/secrets.tfvars auth.json .codex/auth.json`)
	wantPaths(t, nil, policy.Read, policy.Allow, `credentials.ts credentials/store.go secrets.py src/env.ts env.d.ts .env.sample .env.template .env.local.example .envrc.example
		example.env terraform.tfvars.example config.json .aws/task-definition.json .docker/Dockerfile chart/templates/secrets.yaml test_rsa.py deploy_rsa.pub
		.vscode/settings.json .cargo/config.toml notes.md.bak locales/en/auth.json regions.tfvars`)
}

func TestAListOfPathsIsUnderstood(t *testing.T) {
	for _, glob := range []string{"*.ts, *.md", "*.ts,*.md", "*.ts *.md", ".ts .md", `**\*.ts, **\*.md`, "*.ts; *.md", "*.ts|*.md", "*.{ts, md}", ` "*.ts", "*.md" `, `["*.ts","*.md"]`, "**.ts\n**.md", "*.ts，*.md", "{*.ts,*.md,x/y}"} {
		given := rules{{Action: "deny", Path: glob}}
		wantPaths(t, given, policy.Read, policy.Deny, "a.ts b.md src/deep/a.ts src/b.md")
		wantPaths(t, given, policy.Read, policy.Allow, "a.js src/b.txt")
	}
	wantPaths(t, rules{{Action: "deny", Path: "src/**.ts"}}, policy.Read, policy.Deny, "src/a.ts src/b/c.ts")
	wantPaths(t, rules{{Action: "deny", Path: "a,b.txt"}}, policy.Read, policy.Deny, "a,b.txt")
	wantPaths(t, rules{{Action: "deny", Path: "my notes"}}, policy.Read, policy.Allow, "my notes")
}

func TestAListDeniesWhatItsItemsDeny(t *testing.T) {
	part := rapid.SampledFrom([]string{"a", "b.ts", "*", "**", "*.ts", "{a,b.ts}", "[id]", "(x)", ".env"})
	glob := rapid.Map(rapid.SliceOfN(part, 1, 3), func(parts []string) string { return strings.Join(parts, "/") })
	rapid.Check(t, func(r *rapid.T) {
		globs := rapid.SliceOfN(glob, 1, 3).Draw(r, "globs")
		name := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b.ts", "[id]", "(x)", "c"}), 1, 3).Draw(r, "name"), "/")
		var apart rules
		for _, each := range globs {
			apart = append(apart, policy.Rule{Action: "deny", Path: each})
		}
		judge := func(given rules) policy.Action {
			return newPolicy(t, given).Path(policy.Subject{}, vfs.Path{Store: vfs.Workspace, Name: name}, policy.Read).Action
		}
		if together := judge(rules{{Action: "deny", Path: strings.Join(globs, ", ")}}); together != judge(apart) {
			r.Fatalf("as one rule: %s", together)
		}
	})
}

func TestAnOriginIsUnderstoodWithoutItsScheme(t *testing.T) {
	judge := func(action policy.Action, pattern, origin string) policy.Action {
		return newPolicy(t, rules{{Action: action, Origin: pattern}}).Call(policy.Subject{Effect: policy.Net, Origin: origin}).Action
	}
	for pattern, origins := range map[string]string{
		"a.example":                            "https://a.example http://a.example:81 https://www.a.example",
		"localhost:81":                         "http://localhost:81",
		"https://a.example/*":                  "https://a.example",
		"https://a.example, https://b.example": "https://a.example https://b.example",
	} {
		for origin := range strings.FieldsSeq(origins) {
			if judge(policy.Deny, pattern, origin) != policy.Deny || judge(policy.Deny, pattern, "https://data.example") == policy.Deny {
				t.Errorf("%s misjudges %s, or another site", pattern, origin)
			}
		}
	}
	if judge(policy.Allow, "a.example", "https://a.example") != policy.Allow || judge(policy.Allow, "a.example", "https://www.a.example") == policy.Allow {
		t.Error("an allow rule opens more or less than it says")
	}
}
