package main

import "fmt"

// format writes synthetic traces with the fields and layout of a profiler's own.
type format struct {
	name, ending     string
	opening, closing string
	inference        func(m *model, index int)
}

var qnnCSV = &format{
	name: "qnn", ending: ".csv",
	opening: "Msg Timestamp,Message,Time,Unit of Measurement,Timing Source,Event Level,Event Identifier\n" +
		"0,FINALIZE,561000,US,BACKEND,ROOT,QNN (finalize) time\n",
	inference: func(m *model, _ int) {
		cycles, total := make([]int, len(m.names)), 0
		for i := range cycles {
			cycles[i] = m.cycles(i)
			total += cycles[i]
		}
		root := func(message string, value int, unit, label string) {
			fmt.Fprintf(m.out, "0,%s,%d,%s,BACKEND,ROOT,%s\n", message, value, unit, label)
		}
		us := total / 3000
		root("BACKEND", 4, "COUNT", "Number of HVX threads used")
		root("BACKEND", us+300, "US", "RPC (execute) time")
		root("BACKEND", us+40, "US", "QNN accelerator (execute) time")
		root("BACKEND", total, "CYCLES", "Accelerator (execute) time (cycles)")
		for i, name := range m.names {
			fmt.Fprintf(m.out, "0,NODE,%d,CYCLES,BACKEND,SUB-EVENT,%s_token_%d_2:OpId_%d (cycles)\n", cycles[i], name, 6*i, 16+7*i)
		}
		root("BACKEND", us, "US", "Accelerator (execute) time")
		root("BACKEND", us*9/10, "US", "Accelerator (execute excluding wait) time")
		root("EXECUTE", us+400, "US", "QNN (execute) time")
	},
}

const ortEvent = `,
{"cat" : "%s","pid" :4100,"tid" :4100,"dur" :%d,"ts" :%d,"ph" : "X","name" :"%s","args" : {%s}}`

const ortNodeArgs = `"thread_scheduling_stats" : {"main_thread": {"thread_pool_name": "session-1-intra-op", "thread_id": "140213", "block_size": [], "core": -1, ` +
	`"Distribution": 0, "DistributionEnqueue": 0, "Run": 0, "Wait": 0, "WaitRevoke": 0}, "sub_threads": {"140214": {"num_run": 0, "core": -1}}},` +
	`"output_type_shape" : [{"float":[1,128,768]}],"output_size" : "393216","parameter_size" : "2359296","activation_size" : "393216",` +
	`"node_index" : "%d","input_type_shape" : [{"float":[1,128,768]},{"float":[768,768]}],"provider" : "CPUExecutionProvider","op_name" : "%s"`

var ortProfile = &format{
	name: "ort", ending: ".json",
	opening: "[\n" + `{"cat" : "Session","pid" :4100,"tid" :4100,"dur" :900,"ts" :5,"ph" : "X","name" :"session_initialization","args" : {}}`,
	closing: "\n]\n",
	inference: func(m *model, _ int) {
		m.clock += 1000
		start := m.clock
		for i, name := range m.names {
			us := int64(m.cycles(i) / 1000)
			fmt.Fprintf(m.out, ortEvent, "Node", us, m.clock+3, name+"_kernel_time", fmt.Sprintf(ortNodeArgs, i, m.types[i]))
			m.clock += us + 4
		}
		fmt.Fprintf(m.out, ortEvent, "Session", m.clock-start+1, start+1, "SequentialExecutor::Execute", "")
		fmt.Fprintf(m.out, ortEvent, "Session", m.clock-start+3, start, "model_run", "")
	},
}

const torchEvent = `,
  {
    "ph": "X", "cat": "%s", "name": "%s", "pid": %d, "tid": %d,
    "ts": %d.%03d, "dur": %d.%03d,
    "args": {
      %s
    }
  }`

// torchTrace has, for each operator, an outer and an inner host call, a launch, and its kernel.
var torchTrace = &format{
	name: "torch", ending: ".json",
	opening: `{
  "schemaVersion": 1,
  "deviceProperties": [{"id": 0, "name": "Synthetic GPU"}],
  "traceEvents": [
  {"name": "process_name", "ph": "M", "ts": 0, "pid": 4100, "tid": 0, "args": {"name": "python"}}`,
	closing: "\n  ],\n  \"displayTimeUnit\": \"ms\"\n}\n",
	inference: func(m *model, step int) {
		const epoch = 4_200_000_000_000_000 // in nanoseconds
		event := func(category, name string, pid int, start, length int64, args string) {
			start += epoch
			fmt.Fprintf(m.out, torchEvent, category, name, pid, pid+7, start/1000, start%1000, length/1000, length%1000, args)
		}
		m.clock += 10_000
		start := m.clock
		for i, kind := range m.types {
			ns, id := int64(m.cycles(i)), step*len(m.types)+i
			host := fmt.Sprintf(`"External id": %d, "Record function id": 0, "Sequence number": %[1]d, "Fwd thread id": 0, "Ev Idx": %[1]d`, id)
			event("cpu_op", "aten::"+kind, 4100, m.clock+100, ns, host)
			event("cpu_op", "aten::_"+kind, 4100, m.clock+1100, ns-2000, host)
			event("cuda_runtime", "cudaLaunchKernel", 4100, m.clock+2100, 4000, fmt.Sprintf(`"External id": %d, "cbid": 211, "correlation": %[1]d`, id))
			event("kernel", fmt.Sprintf("void at::native::%s_kernel<%d, float>(float*, float const*, int)", kind, i%50), 0, m.clock+6500, ns-7000,
				fmt.Sprintf(`"External id": %d, "device": 0, "stream": 7, "correlation": %[1]d, "grid": [96, 1, 1], "block": [128, 1, 1]`, id))
			m.clock += ns + 200
		}
		event("user_annotation", fmt.Sprintf("ProfilerStep#%d", step), 4100, start, m.clock-start, `"Record function id": 0`)
	},
}
