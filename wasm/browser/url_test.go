//go:build js && wasm

package browser

import (
	"testing"

	"tabkeel/tools/policy/policytest"
)

func TestTheAddressRulesHoldWithTheBrowsersURL(t *testing.T) { policytest.CheckOrigins(t, OriginOf) }
