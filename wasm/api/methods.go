package api

import (
	"context"
	"reflect"
)

// methods is the table of all that a page can ask of the runtime.
func methods() map[string]method {
	return map[string]method{
		"prompt":               handle((*runtime).prompt),
		"resume":               handle((*runtime).resume),
		"navigation.arrive":    handle((*runtime).arrive),
		"navigation.goOn":      handle((*runtime).goOn),
		"compact":              handle((*runtime).compact),
		"steer":                handle((*runtime).steer),
		"followUp":             handle((*runtime).followUp),
		"abort":                handle((*runtime).abort),
		"messages":             handle((*runtime).messages),
		"recording":            handle((*runtime).recording),
		"call":                 handle((*runtime).call),
		"exposed.call":         handle((*runtime).callExposed),
		"tools":                handle((*runtime).tools),
		"tools.add":            handle((*runtime).addTool),
		"tools.remove":         handle((*runtime).removeTool),
		"sources":              handle((*runtime).listSources),
		"isPrivate":            handle((*runtime).isPrivate),
		"policy.set":           handle((*runtime).setPolicy),
		"policy.explain":       handle((*runtime).explainPolicy),
		"pairs.list":           handle((*runtime).listPairs),
		"pairs.revoke":         handle((*runtime).revokePairs),
		"trust.list":           handle((*runtime).listTrust),
		"trust.revoke":         handle((*runtime).revokeTrust),
		"task.file":            handle((*runtime).taskFile),
		"task.progress":        handle((*runtime).taskProgress),
		"state":                handle((*runtime).state),
		"setMode":              handle((*runtime).setMode),
		"setModel":             handle((*runtime).setModel),
		"models.providers":     handle((*runtime).listProviders),
		"models.list":          handle((*runtime).listModels),
		"models.check":         handle((*runtime).checkModel),
		"local.locate":         handle((*runtime).locateModel),
		"local.write":          handle((*runtime).writeReply),
		"changes.list":         handle((*runtime).listChanges),
		"changes.accept":       handle((*runtime).acceptChanges),
		"changes.reject":       handle((*runtime).rejectChanges),
		"changes.import":       handle(importChange),
		"files.list":           handle((*runtime).listFolder),
		"files.paths":          handle((*runtime).listPaths),
		"files.read":           handle((*runtime).readText),
		"files.blob":           handle((*runtime).readBlob),
		"files.save":           handle((*runtime).saveText),
		"files.write":          handle((*runtime).createFile),
		"files.mkdir":          handle((*runtime).createFolder),
		"files.rename":         handle((*runtime).renameFile),
		"files.delete":         handle(deleteFile),
		"files.foresee":        handle(foresee),
		"files.saved":          handle(listSaved),
		"files.search":         handle((*runtime).searchFiles),
		"files.gitStatus":      handle((*runtime).gitStatus),
		"files.notice":         handle((*runtime).noticeFiles),
		"history.list":         handle((*runtime).listHistory),
		"history.undo":         handle((*runtime).undo),
		"conversations.list":   handle((*runtime).listConversations),
		"conversations.rename": handle((*runtime).renameConversation),
		"conversations.fork":   handle((*runtime).forkConversation),
		"conversations.delete": handle((*runtime).deleteConversation),
		"conversations.export": handle((*runtime).exportConversation),
		"conversations.import": handle((*runtime).importConversation),
		"workspaces.list":      handle((*runtime).listWorkspaces),
		"workspaces.attach":    handle(attachWorkspace),
		"workspaces.changes":   handle(listStoredChanges),
		"workspaces.file":      handle(readStoredFile),
		"workspaces.forget":    handle((*runtime).forgetWorkspace),
		"workspaces.erase":     handle((*runtime).eraseWorkspace),
		"storage.use":          handle((*runtime).storageUse),
		"storage.clear":        handle((*runtime).clearStorage),
		"ownSkills.get":        handle((*runtime).getSkill),
		"ownSkills.set":        handle((*runtime).setSkill),
		"ownSkills.delete":     handle((*runtime).deleteSkill),
		"checkOptions":         handle((*runtime).checkOptions),
		"subagents.list":       handle((*runtime).listSubagents),
		"audit":                handle((*runtime).auditEntries),
		"web.fetched":          handle((*runtime).listFetched),
		"preview.page":         handle((*runtime).previewPage),
		"preview.file":         handle((*runtime).previewFile),
		"recipes.draft":        handle((*runtime).draftRecipe),
		"recipes.save":         handle((*runtime).saveRecipe),
		"recipes.list":         handle((*runtime).listRecipes),
		"recipes.delete":       handle((*runtime).deleteRecipe),
		"recipes.run":          handle((*runtime).runRecipe),
		"todos":                handle((*runtime).todos),
		"skills":               handle((*runtime).skills),
		"instructions.get":     handle((*runtime).getInstructions),
		"instructions.set":     handle((*runtime).setInstructions),
		"assets.add":           handle((*runtime).addAsset),
		"close":                handle((*runtime).close),
	}
}

// Nothing is the parameters or the result of a method that has none.
type Nothing struct{}

// Signature is the types of a method's parameters and result.
type Signature struct{ Params, Result reflect.Type }

type method struct {
	Signature
	call func(ctx context.Context, r *runtime, name string, params, attachment []byte) (any, error)
}

// withAttachment is implemented by parameters that come with raw bytes.
type withAttachment interface{ attach([]byte) }

func handle[Params, Result any](run func(*runtime, context.Context, Params) (Result, error)) method {
	return method{
		Signature{reflect.TypeFor[Params](), reflect.TypeFor[Result]()},
		func(ctx context.Context, r *runtime, name string, encoded, attachment []byte) (any, error) {
			var params Params
			if err := decode(name, encoded, &params); err != nil {
				return nil, err
			}
			if receiver, ok := any(&params).(withAttachment); ok {
				receiver.attach(attachment)
			}
			return run(r, ctx, params)
		},
	}
}

// list makes an empty list [] in JSON instead of null.
func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
