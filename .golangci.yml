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
          files: ["${config-path}/{wasm,tools,vfs}/**", "!$test"]
          deny:
            - { pkg: "net/http$", desc: "it adds 1.5 MB to the core; use wasm/fetch" }
            - { pkg: "text/template", desc: "it adds 0.6 MB to the core" }
        vfs-is-lowest:
          files: ["${config-path}/vfs/**"]
          deny:
            - { pkg: "tabkeel/tools", desc: "imports run wasm → tools → vfs" }
            - { pkg: "tabkeel/wasm", desc: "imports run wasm → tools → vfs" }
        tools-are-below-wasm:
          files: ["${config-path}/tools/**"]
          deny:
            - { pkg: "tabkeel/wasm", desc: "imports run wasm → tools → vfs" }
        tools-do-not-see-the-gate:
          files: ["${config-path}/tools/**", "!${config-path}/tools/gate/**"]
          deny:
            - { pkg: "tabkeel/tools/gate", desc: "a tool gets all that it may use in its Call" }
        browser-only:
          files:
            [
              "$all",
              "!${config-path}/wasm/{browser,page}/**",
              "!${config-path}/wasm/main.go",
              "!${config-path}/wasm/modules/{esbuild,git}/{main,fs}.go",
            ]
          deny:
            - {
                pkg: "syscall/js",
                desc: "the rest is tested natively; add what it needs to wasm/browser and pass it in",
              }
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
