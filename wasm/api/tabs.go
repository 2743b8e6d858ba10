package api

// Tabs reaches the other agents of this origin, in this tab and in others.
type Tabs interface {
	// Announce tells them that what topic names has changed.
	Announce(topic string)
	// Listen hears what they announce. The listener must not block.
	Listen(listener func(topic string))
}

// ConversationEvent says that another agent has changed this conversation.
type ConversationEvent struct {
	ID string `json:"id"`
}

// EventName implements agent.Event.
func (ConversationEvent) EventName() string { return "conversation" }

func (r *runtime) changesTopic() string { return "changes/" + r.workspace.ID }

func (r *runtime) conversationTopic(id string) string {
	return "conversation/" + r.workspace.ID + "/" + id
}

// announce follows each write that is worth keeping.
func (r *runtime) announce(topic string) {
	r.keep()
	if r.platform.Tabs != nil {
		r.platform.Tabs.Announce(topic)
	}
}

func (r *runtime) followOtherTabs() {
	if r.platform.Tabs == nil {
		return
	}
	r.platform.Tabs.Listen(func(topic string) {
		switch id := r.conversation.ID(); topic {
		case r.changesTopic():
			r.emit(ChangesEvent{})
		case r.conversationTopic(id):
			r.emit(ConversationEvent{id})
		default:
			r.hearOfFiles(topic)
		}
	})
}
