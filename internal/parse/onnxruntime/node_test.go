package onnxruntime

import (
	"testing"
)

func TestPartitionLosesItsHash(t *testing.T) {
	args := nodeArgs{argOpName: []byte(`"12345678901_CoreML_12345678901_0"`), argProvider: []byte(`"CoreMLExecutionProvider"`)}
	node := describeNode("CoreMLExecutionProvider_12345678901_CoreML_12345678901_0_0_kernel_time", &args)
	if node.Name != "CoreMLExecutionProvider_CoreML_0_0" || node.Type != "CoreML_0" {
		t.Errorf("got the name %q and the type %q", node.Name, node.Type)
	}
}
