// Package gitlock remembers which of git's lock files a commit has made, so that
// those of a tab that died can be told from another program's, and cleared.
package gitlock

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"time"

	"tabkeel/vfs/records"
)

// ErrHeld reports a lock file that is another program's.
var ErrHeld = errors.New("another program holds the lock")

// clockSlack allows for the wait between a claim and its file, and for disks that keep times to two seconds.
const clockSlack = 2 * time.Second

// Disk is the working tree, with .git in it.
type Disk interface {
	Stat(name string) (fs.FileInfo, error)
	ReadFile(name string) ([]byte, error)
	Rename(from, to string) error
	Remove(name string) error
}

// Keeper looks after the locks of one repository.
type Keeper struct {
	Disk    Disk
	Records records.Store
	Locks   records.Locks
	// Key names both the record and the lock that a living commit holds.
	Key string
}

// claim is stored before its lock file is made.
type claim struct {
	// Name is the file in .git that the lock will replace.
	Name string `json:"name"`
	// Sum is the SHA-256 of what the lock holds.
	Sum []byte `json:"sum"`
	// Making is when the lock was begun, in Unix milliseconds, or 0 once it is filled.
	// A browser makes a file empty first, and then only its time says whose it is.
	Making int64 `json:"making,omitempty"`
}

// Commit is the locks of one commit. Replacing the file of the last one taken makes the commit.
type Commit struct {
	Keeper
	claims []claim
	unlock func()
}

// Clear deals with the locks that a dead tab left, unless a living one is committing.
func (k Keeper) Clear(ctx context.Context) error {
	if stored, err := k.Records.Get(ctx, k.Key); stored == nil || err != nil {
		return err
	}
	unlock, err := k.Locks.TryLock(ctx, k.Key)
	if errors.Is(err, records.ErrHeld) {
		return nil
	} else if err != nil {
		return err
	}
	defer unlock()
	return k.clear(ctx)
}

// Begin waits for other tabs' commits, and clears what a dead one left. The caller must call End.
func (k Keeper) Begin(ctx context.Context) (*Commit, error) {
	unlock, err := k.Locks.Lock(ctx, k.Key)
	if err != nil {
		return nil, err
	}
	if err := k.clear(ctx); err != nil {
		unlock()
		return nil, err
	}
	return &Commit{Keeper: k, unlock: unlock}, nil
}

// Free returns ErrHeld if name is locked.
func (c *Commit) Free(name string) error {
	_, err := c.Disk.Stat(lockOf(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil {
		return ErrHeld
	}
	return err
}

// Take claims the lock of name, which write then fills with content. It looks and
// then writes, since a browser cannot create a file exclusively.
func (c *Commit) Take(ctx context.Context, name string, content []byte, write func() error) error {
	if err := c.Free(name); err != nil {
		return err
	}
	sum := sha256.Sum256(content)
	claims := append(slices.Clip(c.claims), claim{name, sum[:], time.Now().UnixMilli()})
	if err := c.store(ctx, claims); err != nil {
		return err
	}
	if err := c.Free(name); err != nil { // Storing took a while.
		return err
	}
	c.claims = claims
	if err := write(); err != nil {
		return err
	}
	claims[len(claims)-1].Making = 0
	return c.store(ctx, claims)
}

// End releases the locks that are left. If it cannot, the next start does.
func (c *Commit) End(ctx context.Context) {
	defer c.unlock()
	_ = c.release(context.WithoutCancel(ctx), c.claims)
}

func (k Keeper) store(ctx context.Context, claims []claim) error {
	encoded, err := json.Marshal(claims)
	if err != nil {
		return err
	}
	return k.Records.Commit(ctx, records.Put(k.Key, encoded))
}

func (k Keeper) clear(ctx context.Context) error {
	stored, err := k.Records.Get(ctx, k.Key)
	if stored == nil || err != nil {
		return err
	}
	var claims []claim
	_ = json.Unmarshal(stored, &claims) // A damaged record proves no lock to be ours.
	return k.release(ctx, claims)
}

// release removes the locks that are still ours. If the commit was made, they
// replace their files instead: with the old index, git would take it back.
func (k Keeper) release(ctx context.Context, claims []claim) error {
	made := false
	for i, c := range slices.Backward(claims) {
		lock, err := k.read(lockOf(c.Name))
		if err != nil {
			return err
		}
		if i == len(claims)-1 {
			target, err := k.read(".git/" + c.Name)
			if err != nil {
				return err
			}
			// An empty file is a rename that the browser had begun as a copy.
			made = c.fits(target) || target != nil && len(target) == 0
		}
		if made && c.fits(lock) {
			err = k.Disk.Rename(lockOf(c.Name), ".git/"+c.Name)
		} else if c.fits(lock) || lock != nil && len(lock) == 0 && k.wasMaking(c) {
			err = k.Disk.Remove(lockOf(c.Name))
		}
		if err != nil {
			return err
		}
	}
	return k.Records.Commit(ctx, records.Delete(k.Key))
}

func (c claim) fits(content []byte) bool {
	sum := sha256.Sum256(content)
	return slices.Equal(sum[:], c.Sum)
}

func (k Keeper) wasMaking(c claim) bool {
	info, err := k.Disk.Stat(lockOf(c.Name))
	return err == nil && c.Making != 0 && info.ModTime().Sub(time.UnixMilli(c.Making)).Abs() <= clockSlack
}

// read gives nil only for a file that does not exist.
func (k Keeper) read(name string) ([]byte, error) {
	data, err := k.Disk.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return append([]byte{}, data...), err
}

func lockOf(name string) string { return ".git/" + name + ".lock" }
