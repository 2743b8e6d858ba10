package code

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/tools/task"
	"tabkeel/vfs"
	"tabkeel/vfs/packages"
)

const (
	packagesModule = "packages.js"
	// maxDetours is how many times a registry's redirects may send an install back to the gate.
	maxDetours = 6
)

type installArgs struct {
	Packages []string `json:"packages,omitempty" jsonschema:"maxItems=200"`
	Dev      bool     `json:"dev,omitempty"`
	Path     string   `json:"path,omitempty"`
}

// installJob is `Request` in web/modules/packages/install.ts.
type installJob struct {
	installArgs
	Op       string   `json:"op"`
	Folder   string   `json:"folder"`
	Registry string   `json:"registry"`
	Location string   `json:"location"`
	Approved []string `json:"approved"`
	Follow   bool     `json:"follow,omitempty"`
	Within   []string `json:"within,omitempty"`
	Reached  []string `json:"reached,omitempty"`
}

// installAnswer is `Answer` there.
type installAnswer struct {
	Hidden, Redirect string
	Before, After    string
	Result           json.RawMessage
}

// Installer brings packages from a registry into the browser's storage.
type Installer struct {
	Run      task.Run
	Store    *packages.Store
	URLs     policy.URLParser
	Registry string
}

// Tool returns install.
func (i Installer) Tool() *tools.Tool {
	return tools.New(tools.Tool{
		Name:        "install",
		Description: "Add npm packages (name or name@range), or with none install those in package.json.",
		Effect:      policy.Net, Toolset: "code", Destination: i.destination, Propose: i.propose, Timeout: 15 * time.Minute,
	}, i.install)
}

func (i Installer) destination(json.RawMessage) (string, error) {
	if i.Registry == "" {
		return "", tools.Fail(tools.Failed, "No registry is set.", "Tell the user that the host must give the registry option.")
	}
	return i.URLs.Origin(i.Registry)
}

func (i Installer) propose(ctx context.Context, call *tools.Call) (tools.Proposal, error) {
	var args installArgs
	if err := json.Unmarshal(call.Args, &args); err != nil {
		return tools.Proposal{}, err
	}
	job, err := i.job(call.Files, "plan", args)
	var names []string
	if err == nil {
		err = i.ask(ctx, call, job, &names)
	}
	return tools.Proposal{Target: strings.Join(names, ", "), Packages: names, Plan: names}, err
}

func (i Installer) install(ctx context.Context, call *tools.Call, args installArgs) (json.RawMessage, error) {
	job, err := i.job(call.Files, "install", args)
	if err != nil {
		return nil, err
	}
	job.Approved, _ = call.Approved.([]string)
	unlock, err := i.Store.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	answer, err := i.fetch(ctx, call, job)
	if err != nil || answer.After == "" {
		return answer.Result, err
	}
	edit := vfs.Edit{Path: manifestIn(job.Folder), Data: []byte(answer.After), New: answer.Before == ""}
	if !edit.New {
		edit.Before = []byte(answer.Before)
	}
	return answer.Result, call.Files.Apply(edit)
}

// fetch starts again after each redirect that the gate lets through. What was stored until then is reused.
func (i Installer) fetch(ctx context.Context, call *tools.Call, job installJob) (installAnswer, error) {
	for range maxDetours {
		var answer installAnswer
		err := i.ask(ctx, call, job, &answer)
		switch {
		case err != nil || answer.Result != nil:
			return answer, err
		case answer.Redirect != "":
			origin, _ := i.URLs.Origin(answer.Redirect) // Reach refuses a bad one.
			job.Reached, err = append(job.Reached, origin), call.Reach(answer.Redirect)
		case job.Follow:
			err = tools.ErrHiddenTarget(answer.Hidden)
		default:
			job.Follow = true
			job.Within, err = call.ReachHidden(answer.Hidden)
		}
		if err != nil {
			return answer, err
		}
	}
	return installAnswer{}, tools.Fail(tools.Failed, "The registry redirects too often.", "Tell the user.")
}

// job refuses, before anything is asked or fetched, a call whose change could not be staged.
func (i Installer) job(view *vfs.View, op string, args installArgs) (installJob, error) {
	folder, err := view.LocateNew(args.Path)
	if folder.Base() == "package.json" {
		folder = folder.Dir()
	}
	switch {
	case err != nil:
	case folder.Store != vfs.Workspace || strings.Contains("/"+folder.Name+"/", "/node_modules/"):
		err = vfs.BadPath(args.Path, "packages are installed only for a project of the workspace")
	case len(args.Packages) > 0:
		err = view.Check(manifestIn(folder.Name), vfs.Write)
	}
	return installJob{installArgs: args, Op: op, Folder: folder.Name, Registry: i.Registry, Location: i.Store.Location}, err
}

// ask shows the module only what is installed on disk, since that wins over what it brings.
func (i Installer) ask(ctx context.Context, call *tools.Call, job installJob, answer any) error {
	onDisk := *call
	onDisk.Files = i.Store.LinksOnly(call.Files)
	encoded, err := i.Run(ctx, &onDisk, packagesModule, job)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, answer)
}

func manifestIn(folder string) vfs.Path { return vfs.Workspace.Path(folder).Join("package.json") }
