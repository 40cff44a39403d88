package html

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
)

//go:embed assets
var files embed.FS

// bundle is the page's one style sheet and one script, and the Content Security Policy that
// allows only them.
type bundle struct {
	Style  template.CSS
	Script template.JS
	Policy string
}

// layout names the files that make up one kind of page.
type layout struct {
	template string
	script   string   // the entry module
	styles   []string // patterns, in the order of the cascade
}

func (l layout) bundle() (*bundle, error) {
	style, err := joinStyles(l.styles)
	if err != nil {
		return nil, err
	}
	var script strings.Builder
	if err := joinModules(&script, l.script, map[string]bool{}); err != nil {
		return nil, err
	}
	policy := fmt.Sprintf("default-src 'none'; style-src '%s'; script-src '%s'; img-src data:; base-uri 'none'; form-action 'none'",
		hashSource(style), hashSource(script.String()))
	return &bundle{Style: template.CSS(style), Script: template.JS(script.String()), Policy: policy}, nil
}

// hashSource returns the source expression that allows an inline script or style in a Content
// Security Policy.
func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

// readAsset returns a file with LF line ends. A browser converts them before it checks the hash,
// and a Windows checkout may have CRLF.
func readAsset(name string) (string, error) {
	text, err := files.ReadFile(name)
	return strings.ReplaceAll(string(text), "\r\n", "\n"), err
}

func joinStyles(patterns []string) (string, error) {
	var out strings.Builder
	for _, pattern := range patterns {
		names, err := fs.Glob(files, pattern)
		if err != nil {
			return "", err
		}
		for _, name := range names {
			text, err := readAsset(name)
			if err != nil {
				return "", err
			}
			out.WriteString(text)
		}
	}
	return out.String(), nil
}

var importLine = lazy.Regexp(`(?m)^import \{[^}]*\} from "(\.[\w./-]+\.js)";\n`)

// joinModules writes a module after those that it imports, without the import lines. The modules
// then share one scope, so their top-level names must differ and an import cannot be renamed.
func joinModules(out *strings.Builder, name string, seen map[string]bool) error {
	if seen[name] {
		return nil
	}
	seen[name] = true
	text, err := readAsset(name)
	if err != nil {
		return err
	}
	for _, match := range importLine().FindAllStringSubmatch(text, -1) {
		if err := joinModules(out, path.Join(path.Dir(name), match[1]), seen); err != nil {
			return err
		}
	}
	fmt.Fprintf(out, "\n// ---- %s\n%s", strings.TrimPrefix(name, "assets/"), importLine().ReplaceAllString(text, ""))
	return nil
}
