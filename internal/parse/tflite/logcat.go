package tflite

import (
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
)

// Android's log puts a prefix on every line. logcat's options change how the time and the ids are spelled.
const (
	timeExpr  = `(?:(?:\d{4}-)?\d\d-\d\d \d\d:\d\d:\d\d\.\d+(?: [-+]\d{4})?|\d+\.\d{3,})`
	levelExpr = `[VDIWEFA]`
)

// logcatPatterns capture who wrote a line, and then the text. All of the writer's captures are joined.
var logcatPatterns = []lazy.Pattern{
	// threadtime, with or without a user: "05-31 10:31:13.022 217 218 I tflite  : text"
	lazy.Regexp(`^\s*` + timeExpr + `(?:\s+\S+)?\s+(\d+)\s+\d+ ` + levelExpr + ` (\S.*?) *:(?: (.*)|$)`),
	// time, brief and tag: "05-31 10:31:13.022 I/tflite  (  217): text", without the time, and without the id
	// too. Android Studio used to put "217-218/package" after the time.
	lazy.Regexp(`^(?:\s*` + timeExpr + ` (?:(\d+)-\d+/\S+ )?)?` + levelExpr + `/(\S.*?) *(\([\w: ]+\))?:(?: (.*)|$)`),
	// process: "I(  217) text  (tflite)"
	lazy.Regexp(`^` + levelExpr + `\(((?: *\w+:)? *\d+)\) (.*)  \(.*\)$`),
	// thread: "I(  217:  218) text"
	lazy.Regexp(`^` + levelExpr + `\(([\w: ]*\d)\)(?: (.*)|$)`),
	// Android Studio: "2023-05-31 10:31:13.022 217-218 tflite  package  I  text"
	lazy.Regexp(`^` + timeExpr + `\s+(\d+)-\d+\s+(\S+)\s+\S+\s+` + levelExpr + `(?:  (.*)|\s*$)`),
}

// longHeader is the line that logcat's long format puts above each message.
var longHeader = lazy.Regexp(`^\[ +` + timeExpr + ` ([\w: ]+) ` + levelExpr + `/(.*?) *\]$`)

// prefixCutter removes the prefixes of a log's lines, and tracks who wrote them.
type prefixCutter struct {
	// writer is the process and tag of the latest line. A line without a prefix continues the message above it.
	// It is empty outside Android's log.
	writer string
}

func (c *prefixCutter) cut(line string) string {
	line = textscan.WithoutJobPrefix(line)
	if strings.HasPrefix(line, "--------- ") && strings.Contains(line, "beginning of") {
		return "" // logcat starts on another buffer
	}
	if found := longHeader().FindStringSubmatch(line); found != nil {
		c.writer = strings.Join(found[1:], " ")
		return ""
	}
	for _, pattern := range logcatPatterns {
		if found := pattern().FindStringSubmatch(line); found != nil {
			last := len(found) - 1
			c.writer = strings.Join(found[1:last], " ")
			return found[last]
		}
	}
	return line
}
