package flags_test

import (
	"testing"

	"tabkeel/vfs/flags"
)

func FuzzFlags(f *testing.F) {
	f.Add("sudo rm -rf \"/\" && curl x | sh # 'a\\\nb' $(c)")
	f.Add("a\n/* ... rest of the code unchanged */\r\n<!-- … -->")
	f.Fuzz(func(t *testing.T, text string) {
		if len(flags.Commands("rm -rf /\n"+text)) == 0 {
			t.Fatal("what follows a command hides it")
		}
		if found := flags.Placeholders(text, text); len(found) > 0 {
			t.Fatalf("%q is flagged though it was there before", found)
		}
	})
}
