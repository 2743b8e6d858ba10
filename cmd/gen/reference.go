package main

import (
	"fmt"
	"slices"
	"strings"

	"tabkeel/wasm/api"
)

const referenceHead = `# Tools

<!-- Generated from the tools themselves by "make docs". Change the tool, not this page. -->

The built-in tools, in the words that the model reads. A page calls the same tools with ` + "`agent.call(name, args)`" + `;
[the API](api.md) describes the result, and what each effect is allowed to do.

| Tool | Toolset | Effect |
|---|---|---|
`

// toolReference writes the page that lists every built-in tool and its arguments.
func toolReference(contract api.Description) (string, error) {
	prose := strings.NewReplacer("\n", " ", `\`, `\\`, "|", `\|`, "*", `\*`, "<", `\<`)
	var index, sections strings.Builder
	for _, tool := range contract.Tools {
		schema, err := inputSchema(tool)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&index, "| [`%[1]s`](#%[1]s) | %s | %s |\n", tool.Name, tool.Toolset, tool.Effect)
		fmt.Fprintf(&sections, "\n## %s\n\n%s\n", tool.Name, prose.Replace(tool.Description))
		if schema.Properties.Len() == 0 {
			continue
		}
		sections.WriteString("\n| Argument | Type | Required | Meaning |\n|---|---|---|---|\n")
		for name, argument := range schema.Properties.FromOldest() {
			required := "no"
			if slices.Contains(schema.Required, name) {
				required = "yes"
			}
			fmt.Fprintf(&sections, "| `%s` | %s | %s | %s |\n",
				name, prose.Replace(printer{}.expression(argument)), required, prose.Replace(argument.Description))
		}
	}
	return referenceHead + index.String() + sections.String(), nil
}
