# `make lint` runs this twice: for the machine's own platform and for js/wasm.
version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - misspell
    - nolintlint
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    misspell:
      mode: restricted
    depguard:
      rules:
        core-size:
          files: ["**/wasm/**", "**/tools/**", "**/vfs/**", "!$test"]
          deny:
            - { pkg: "net/http$", desc: "it adds 1.5 MB to the core; use wasm/fetch" }
            - { pkg: "text/template", desc: "it adds 0.6 MB to the core" }
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
