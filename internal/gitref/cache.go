package gitref

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/atomicfile"
	"github.com/optrace-gate/optrace-gate/internal/diag"
)

// The cache is a bare repository of our own inside .git. The history's branch, and the commits that a
// shallow checkout lacks, are fetched into it. Fetching them into the checkout would change its refs, its
// depth and its config.
const cacheName = "optrace-gate"

// connectionKeys matches the config that says where origin is and how to sign in there.
const connectionKeys = `^(http\.|credential\.|url\.|protocol\.|ssh\.|core\.(sshcommand|askpass|gitproxy)$|remote\.origin\.(url|pushurl|proxy|uploadpack|receivepack)$)`

// withCache calls use with the cache, which no other process uses meanwhile.
func (r *Repo) withCache(ctx context.Context, use func(cache git) error) error {
	dir := filepath.Join(r.commonDir, cacheName)
	unlock, err := atomicfile.Lock(dir+".use", atomicfile.LockTimeout)
	if err != nil {
		return err
	}
	defer unlock()
	// The commands run in the checkout, since origin may be a relative path.
	cache := git{dir: r.git.dir, env: append(r.connection(ctx), "GIT_DIR="+dir, "LC_ALL=C")}
	if err := r.prepareCache(ctx, cache, dir); err != nil {
		return err
	}
	// The marker outlives a killed process or a failure, after which there may be locks and broken files.
	marker := filepath.Join(dir, inUse)
	if err := os.WriteFile(marker, nil, 0o666); err != nil {
		return err
	}
	if err = use(cache); err == nil || diag.Explained(err) {
		_ = os.Remove(marker) // otherwise the cache is only made anew
	}
	return err
}

const inUse = "in-use"

// prepareCache makes the cache anew unless the last use left it in order.
func (r *Repo) prepareCache(ctx context.Context, cache git, dir string) error {
	exists := func(name string) bool {
		_, err := fs.Stat(os.DirFS(dir), name)
		return err == nil
	}
	if exists("objects/pack") && !exists(inUse) {
		return nil
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	_, err := cache.text(ctx, "init", "--quiet", "--bare", "--template=", "--object-format="+r.objectFormat)
	return err
}

// connection returns the environment that gives the cache the checkout's remote and credentials. They are
// not written to disk, since a job's token must end with the job.
func (r *Repo) connection(ctx context.Context) (env []string) {
	listed, _ := r.git.text(ctx, "config", "--local", "--includes", "-z", "--get-regexp", connectionKeys) // fails if no key matches
	ours := []string{"protocol.version\n2", "gc.autoDetach\nfalse", "maintenance.autoDetach\nfalse", "core.longpaths\ntrue"}
	n, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	for _, setting := range slices.Concat(strings.FieldsFunc(listed, func(r rune) bool { return r == 0 }), ours) {
		key, value, hasValue := strings.Cut(setting, "\n")
		if !hasValue {
			value = "true"
		}
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", n, key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", n, value))
		n++
	}
	return append(env, "GIT_CONFIG_COUNT="+strconv.Itoa(n))
}

// fetch fetches refspecs or objects into the cache. A server that does not know --filter sends everything.
func fetch(ctx context.Context, cache git, wanted []string, options ...string) error {
	_, err := cache.textFor(ctx, wanted, slices.Concat(
		[]string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--stdin"}, options, []string{"origin"})...)
	return err
}
