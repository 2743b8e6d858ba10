package stream

import (
	"strings"

	"tabkeel/wasm/llm"
)

// A shorter key may be a word, as the placeholders for local servers are, and a
// reply is free to use words.
const minCredential = 20

// credentials are the secrets that cannot be in a reply by chance.
func (c *Client) credentials() []string {
	var secrets []string
	add := func(name, value string) {
		value = value[strings.LastIndexByte(value, ' ')+1:] // after a scheme such as Bearer
		if len(value) >= minCredential && mentions(strings.ToLower(name), "key", "auth", "token", "secret", "sig") {
			secrets = append(secrets, value)
		}
	}
	if key := c.lastKey.Load(); key != nil {
		add("key", *key)
	}
	for name, value := range c.config.Headers {
		add(name, value)
	}
	for name, values := range c.base.Query() {
		add(name, values[0])
	}
	return secrets
}

func hide(text string, secrets []string) string {
	for _, secret := range secrets {
		text = strings.ReplaceAll(text, secret, "[hidden]")
	}
	return text
}

// echoFilter hides credentials in a reply's text, where some gateways put their
// errors. Calls and thinking stay whole: a change there would damage a file or a
// signature, and they come from the model, which is never sent the key.
type echoFilter struct {
	client  *Client
	secrets []string
	started bool
	pass    func(llm.Delta)
	// held is the end of the text so far, if a secret starts that way.
	held llm.Delta
}

func (f *echoFilter) delta(delta llm.Delta) {
	if !f.started { // the key is known only once the request is under way
		f.started, f.secrets = true, f.client.credentials()
	}
	if delta.Index != f.held.Index {
		f.flush()
	}
	if delta.Type != llm.Text || delta.Text == "" {
		f.pass(delta)
		return
	}
	text := hide(f.held.Text+delta.Text, f.secrets)
	safe := len(text)
	for _, secret := range f.secrets {
		for i := max(0, len(text)-len(secret)); i < safe; i++ {
			if strings.HasPrefix(secret, text[i:]) {
				safe = i
			}
		}
	}
	f.held = delta
	if delta.Text, f.held.Text = text[:safe], text[safe:]; safe > 0 {
		f.pass(delta)
	}
}

func (f *echoFilter) flush() {
	if f.held.Text != "" {
		f.pass(f.held)
		f.held.Text = ""
	}
}
