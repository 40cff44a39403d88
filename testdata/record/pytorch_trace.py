"""Records the real PyTorch profiler traces in testdata/traces/pytorch.

Usage: python pytorch_trace.py   (needs torch; writes into the working directory)
"""

import torch
from torch.profiler import ProfilerActivity, profile, record_function, schedule

model = torch.nn.Sequential(torch.nn.Linear(64, 64), torch.nn.ReLU())
x = torch.ones(32, 64)

with torch.inference_mode():
    steps = schedule(wait=0, warmup=2, active=3, repeat=1)
    with profile(activities=[ProfilerActivity.CPU], schedule=steps, record_shapes=True) as stepped:
        for _ in range(5):
            with record_function("forward"):
                model(x)
            stepped.step()
    stepped.export_chrome_trace("cpu-steps.json")

    with profile(activities=[ProfilerActivity.CPU]) as whole:
        model(x)
    whole.export_chrome_trace("cpu-no-steps.json")
