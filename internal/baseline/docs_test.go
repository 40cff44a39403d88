package baseline

import (
	"bytes"
	"os"
	"testing"
)

func TestDocsExampleIsWhatWeWrite(t *testing.T) {
	page, err := os.ReadFile("../../docs/reference/json.md")
	if err != nil {
		t.Fatal(err)
	}
	_, text, _ := bytes.Cut(page, []byte("```json\n"))
	text, _, _ = bytes.Cut(text, []byte("```"))
	if again := encode(t, decode(t, text)...); !bytes.Equal(again, text) {
		t.Errorf("the example would be written as\n%s", again)
	}
}
