package api

import (
	"cmp"
	"context"

	"tabkeel/tools/policy"
	"tabkeel/vfs/records"
	"tabkeel/wasm/agent"
	"tabkeel/wasm/conversation"
)

func (r *runtime) openConversation(ctx context.Context, store records.Store, locks records.Locks, id string) (err error) {
	r.conversations = &conversation.Store{
		Workspace: r.workspace.ID, Records: store, Locks: locks,
		OnChange: func(id string) { r.announce(r.conversationTopic(id)) },
	}
	r.conversation, err = r.conversations.Open(ctx, cmp.Or(id, agent.NewID()))
	return err
}

// tell queues a note that the model gets with its next turn.
func (r *runtime) tell(ctx context.Context, text string) error {
	// A note names files, and may quote them.
	if err := r.readings.Add(ctx, policy.Workspace); err != nil {
		return err
	}
	_, err := r.agent.Send(ctx, text, conversation.Aside)
	return err
}

// ConversationParams names a conversation.
type ConversationParams struct {
	ID string `json:"id"`
}

// RenameParams gives a conversation a title.
type RenameParams struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

// ForkParams says what to copy.
type ForkParams struct {
	ID string `json:"id"`
	// At is the id of the last message to copy. Without it, all are.
	At string `json:"at,omitempty"`
}

// ImportParams comes with the bytes of an export.
type ImportParams struct{ file []byte }

func (p *ImportParams) attach(file []byte) { p.file = file }

func (r *runtime) listConversations(ctx context.Context, _ Nothing) ([]conversation.Info, error) {
	return r.conversations.List(ctx)
}

func (r *runtime) renameConversation(ctx context.Context, params RenameParams) (Nothing, error) {
	return Nothing{}, r.conversations.Rename(ctx, params.ID, params.Title)
}

func (r *runtime) forkConversation(ctx context.Context, params ForkParams) (conversation.Info, error) {
	return r.conversations.Fork(ctx, params.ID, params.At, agent.NewID(), rewind)
}

func (r *runtime) deleteConversation(ctx context.Context, params ConversationParams) (Nothing, error) {
	return Nothing{}, r.conversations.Delete(ctx, params.ID)
}

func (r *runtime) exportConversation(ctx context.Context, params ConversationParams) (conversation.Export, error) {
	return r.conversations.Export(ctx, params.ID)
}

func (r *runtime) importConversation(ctx context.Context, params ImportParams) (conversation.Info, error) {
	return r.conversations.Import(ctx, params.file, agent.NewID())
}
