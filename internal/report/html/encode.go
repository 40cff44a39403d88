package html

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"math"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/klauspost/compress/gzip"
)

// maxPlainBytes is the size up to which the JSON is embedded as readable text. More is compressed.
const maxPlainBytes = 700_000

// payload is the page's data as the text of a script element.
type payload struct {
	Packed bool // Text is a JSON string that holds the gzipped JSON in base64
	Text   template.JS
}

func encode(d any) (*payload, error) {
	// The options of encoding/json escape "<", so that no name can end the element.
	text, err := json.Marshal(d, jsonv1.DefaultOptionsV1(), json.WithMarshalers(json.MarshalToFunc(writeNumber)))
	if err != nil {
		return nil, err
	}
	if len(text) <= maxPlainBytes {
		// The page may be printed to a workflow's log, where "##[" starts a command.
		return &payload{Text: template.JS(bytes.ReplaceAll(text, []byte("##["), []byte(`#\u0023[`)))}, nil
	}
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	if _, err := zipper.Write(text); err != nil {
		return nil, err
	}
	if err := zipper.Close(); err != nil {
		return nil, err
	}
	return &payload{Packed: true, Text: template.JS(`"` + base64.StdEncoding.EncodeToString(packed.Bytes()) + `"`)}, nil
}

// writeNumber keeps seven significant digits, or the whole integer part where that is longer. Full
// precision would double the size of the page, which never shows it.
func writeNumber(enc *jsontext.Encoder, v float64) error {
	switch size := math.Abs(v); {
	case math.IsNaN(v) || math.IsInf(v, 0):
		return enc.WriteToken(jsontext.Null)
	case size >= 1e6 && size < 1e15:
		return enc.WriteToken(jsontext.Float(math.Round(v)))
	}
	return enc.WriteValue(strconv.AppendFloat(enc.AvailableBuffer(), v, 'g', 7, 64))
}
