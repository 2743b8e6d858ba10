package main

import (
	"bytes"
	"fmt"
	"net/url"
	"os/exec"
	"path"
	"regexp"
	"strconv"
)

// registryMark stands for the default registry in web/platform/build.ts, so that the source names no host.
const registryMark = `"TABKEEL-REGISTRY"`

var registrySetting = regexp.MustCompile(`(?m)^registry = "(.*)"`)

// nameRegistry makes the builder's own npm registry the default of the install tool.
func nameRegistry(files site) error {
	// "npm config get" refuses an address that holds a password. The listing hides the password instead.
	settings, err := exec.Command("npm", "config", "list", "--long").Output()
	if err != nil {
		return fmt.Errorf("npm config list: %w", err)
	}
	for name, data := range files {
		if path.Ext(name) == ".js" && bytes.Contains(data, []byte(registryMark)) {
			files[name] = bytes.ReplaceAll(data, []byte(registryMark), []byte(strconv.Quote(registryIn(settings))))
		}
	}
	return nil
}

// registryIn gives the registry that npm's settings name, without credentials, or "" if a page could not use it.
func registryIn(settings []byte) string {
	found := registrySetting.FindSubmatch(settings)
	if found == nil {
		return ""
	}
	address, err := url.Parse(string(found[1]))
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return ""
	}
	return (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}).String()
}
