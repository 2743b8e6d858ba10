package vfs

// ActionDiscard marks the snapshot of what one call took away that was not on disk.
const ActionDiscard = "discard"
