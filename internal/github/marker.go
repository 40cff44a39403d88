package github

import (
	"crypto/sha256"
	"fmt"
	"strconv"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
)

// A comment starts with two hidden lines. The marker has the comment's key, and the stamp has the
// commit and the run that it last reported on.
//
//	<!-- optrace-gate key=npu -->
//	<!-- commit=4f2a… run=812 -->

var (
	plainKey     = lazy.Regexp(`^(\w+[-. ]?)*$`)
	commitID     = lazy.Regexp(`^[0-9a-f]{7,}$`)
	stampPattern = lazy.Regexp(`^.*\n<!-- commit=(\w*) run=(\d+) -->`)
)

// keyMarker returns the first line. It omits the newline, which an edit in the browser turns into CRLF.
// A key that is long, or could end an HTML comment, is replaced by its hash.
func keyMarker(key string) string {
	if len(key) > 100 || !plainKey().MatchString(key) {
		key = fmt.Sprintf("#%x", sha256.Sum256([]byte(key)))
	}
	return "<!-- optrace-gate key=" + key + " -->"
}

func stamp(job *Job) string {
	return fmt.Sprintf("\n<!-- commit=%s run=%d -->\n", commitID().FindString(job.Pull.Head), job.RunID)
}

func readStamp(body string) (commit string, run int64) {
	match := stampPattern().FindStringSubmatch(body)
	if match == nil {
		return "", 0
	}
	run, _ = strconv.ParseInt(match[2], 10, 64)
	return match[1], run
}

// footer returns the comment's last line, which shows the commit and links to the run.
func footer(job *Job) string {
	text := "optrace-gate"
	if commitID().MatchString(job.Pull.Head) {
		text += " at " + job.Pull.Head[:7]
	}
	if url := job.runURL(); url != "" {
		text += " · [workflow run](" + url + ")"
	}
	return "\n\n<sub>" + text + "</sub>\n"
}
