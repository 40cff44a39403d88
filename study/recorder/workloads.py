"""workloads.py OUT [SCENARIO...]: records pull requests with phases, shapes, several models and rewrites.

Each scenario goes to OUT/recorded/NAME/{baseline,current}/round-K, and what the gate must say about it to OUT/expected.json.
With --pool, only the baselines of POOL are recorded, to OUT/NAME/round-K, for counting false alarms.
"""
import argparse
import json
import random
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from architectures import darknet, decoder, merged_decoder, mixer, ranker, tagger, vgg
from rewrites import dynamic_int8, half_precision, renamed, static_int8
from sessions import Application, Session, Step

Times = list[dict[str, float]]  # for each round, the median microseconds of each label


@dataclass(frozen=True)
class Scenario:
    why: str
    baseline: Sequence[Session]
    current: Sequence[Session]
    expect: dict[str, Any] = field(default_factory=dict)  # holds whatever the times are
    slower: str = ""  # the label that the change slows down
    if_slower: dict[str, Any] = field(default_factory=dict)  # holds if the times show that clearly
    if_faster: dict[str, Any] = field(default_factory=dict)  # holds if every label is clearly faster
    clutter: bool = False  # whether other files lie among the traces


def requests(prompts: Iterable[int], answer: int, late: int = 1 << 30, cache: int | None = None) -> list[Step]:
    steps = []
    for prompt in prompts:
        steps.append(Step("prefill", (1, prompt), 0, cache))
        steps += [Step("late decode" if past >= late else "decode", (1, 1), past, cache) for past in range(prompt, prompt + answer)]
    return steps


def texts(lengths: Iterable[int], batch: int = 1) -> list[Step]:
    return [Step(f"length {length}", (batch, length)) for length in lengths]


def traffic(lengths: Iterable[int]) -> list[Step]:
    return [Step("long" if length > 300 else "short", (1, length)) for length in lengths]


def repeated(label: str, *shape: int) -> list[Step]:
    return [Step(label, shape)] * 16


def shuffled(values: Iterable[int], seed: int) -> list[int]:
    items = list(values)
    return random.Random(seed).sample(items, len(items))


def unchanged(why: str, baseline: Sequence[Session], current: Sequence[Session] | None = None, **expect: Any) -> Scenario:
    never = ["throttl", "fusion was lost|lost fusion", "quantiz", *expect.pop("never", [])]
    return Scenario(why, baseline, current or baseline, {"never": never, **expect})


def slower(why: str, baseline: Sequence[Session], current: Sequence[Session], label: str, **expect: Any) -> Scenario:
    return Scenario(why, baseline, current, {"never": ["throttl", "fusion was lost|lost fusion", *expect.pop("never", [])]}, label, expect)


def decoders() -> dict[str, Scenario]:
    def chat(steps: Sequence[Step], **options: Any) -> list[Session]:
        return [Session(partial(decoder, **options), steps, "tinyllama")]

    several, one, mixed = requests([56] * 4, 12), requests([56], 24), requests([21, 90, 47, 66, 33], 8)
    long, fixed = requests([24], 60, late=72), requests([40] * 3, 12, cache=128)
    first = Session(partial(decoder, past=False), [Step("prefill", (1, 56))] * 8, old_name=True)
    rest = Session(decoder, requests([56], 24)[1:], old_name=True)
    merged = Session(merged_decoder, several, "decoder_model_merged")
    return {
        "chat-unchanged": unchanged("Four requests.", chat(several)),
        "chat-prefill": slower("Scores are computed by broadcasting, which costs the square of the length.",
                               chat(requests([96] * 4, 10)), chat(requests([96] * 4, 10), broadcast_scores=True), "prefill", says=["prefill", "self_attn"]),
        "chat-logits": slower("Logits are computed for every position.", chat(several), chat(several, all_logits=True), "prefill",
                              blames="/lm_head", says=["prefill", "lm_head"]),
        "chat-decode": slower("A projection of the cached keys is wider. Prefill has no cache.", chat(several, compress=(0, 16)),
                              chat(several, compress=(0, 1024)), "decode", blames="/cache", says=["decode", "cache"]),
        "chat-late": slower("The same from position 60 on, in an answer that ends at 84.", chat(long, compress=(60, 16)),
                            chat(long, compress=(60, 2000)), "late decode", says=["decode"]),
        "one-request-unchanged": unchanged("One request a process.", chat(one)),
        "one-request-prefill": slower("One request a process, with logits for every position.", chat(one), chat(one, all_logits=True), "prefill",
                                      blames="/lm_head", says=["prefill"]),
        "one-request-decode": slower("One request a process, with a wider projection of the cache.", chat(one, compress=(0, 16)),
                                     chat(one, compress=(0, 1024)), "decode", blames="/cache", says=["decode"]),
        "prompts-unchanged": unchanged("Five prompts of different lengths.", chat(mixed)),
        "prompts-reordered": unchanged("The same prompts in another order.", chat(mixed), chat(requests([66, 33, 21, 47, 90], 8))),
        "prompts-prefill": slower("Five prompts, with logits for every position.", chat(mixed), chat(mixed, all_logits=True), "prefill",
                                  blames="/lm_head", says=["prefill", "lm_head"]),
        "answer-longer": unchanged("The answer has 90 tokens, not 20. Later steps cost more.",
                                   chat(requests([16], 20, 36), compress=(0, 256)), chat(requests([16], 90, 36), compress=(0, 256))),
        "answer-shorter": unchanged("The answer has 20 tokens, not 90.", chat(requests([16], 90, 36), compress=(0, 256)),
                                    chat(requests([16], 20, 36), compress=(0, 256)), never=["faster"]),
        "answer-shorter-and-slower": slower("A shorter answer hides slower steps.", chat(requests([16], 90, 36), compress=(0, 256)),
                                            chat(requests([16], 20, 36), compress=(0, 1536)), "decode", says=["decode"]),
        "prompt-longer": slower("The prompt has 140 tokens, not 56.", chat(several), chat(requests([140] * 4, 12)), "prefill", says=[r"\b56\b", r"\b140\b"]),
        "fixed-cache-unchanged": unchanged("The cache has a fixed size, and only the mask grows.", chat(fixed, fixed_cache=True)),
        "fixed-cache-slower": slower("The same with wider MLPs.", chat(fixed, fixed_cache=True), chat(fixed, fixed_cache=True, inner=1536), "prefill",
                                     blames="/mlp", says=["mlp"]),
        "merged-unchanged": unchanged("Prefill and decode are the branches of an If.", [merged]),
        "merged-decode": slower("The branch with a cache has wider MLPs.", [merged], [replace(merged, model=partial(merged_decoder, 2560))], "decode",
                                blames="/mlp", says=["decode", "mlp"]),
        "sessions-unchanged": unchanged("Two sessions share node names, and their files are named by time alone.", [first, rest]),
        "sessions-swapped": unchanged("The same, opened in the other order.", [first, rest], [rest, first]),
        "sessions-prefill": slower("The first computes logits for every position.", [first, rest],
                                   [replace(first, model=partial(decoder, past=False, all_logits=True)), rest], "prefill", blames="/lm_head", says=["lm_head"]),
        "sessions-no-prefill": Scenario("The first session is missing.", [first, rest], [rest], {"exit": [2], "mentions": ["onnxruntime_profile_"]}),
        "sessions-no-decode": Scenario("The second session is missing.", [first, rest], [first], {"exit": [2], "mentions": ["onnxruntime_profile_"]}),
    }


def shapes() -> dict[str, Scenario]:
    def ner(steps: Sequence[Step], **options: Any) -> list[Session]:
        return [Session(partial(tagger, **options), steps, "ner", old_name=True)]

    def served(lengths: Iterable[int], rank: int = 16) -> list[Session]:
        return ner(traffic(lengths), d=64, layers=1, compress=(280, rank))

    three, lengths = texts([24, 72, 160] * 8), range(60, 360)
    return {
        "lengths-unchanged": unchanged("Six lengths in turn.", ner(texts([12, 24, 48, 72, 112, 160] * 8))),
        "lengths-order": unchanged("Three lengths in turn, then sorted.", ner(three), ner(texts([160] * 8 + [72] * 8 + [24] * 8)), never=["shapes? .*changed"]),
        "lengths-mix": unchanged("Mostly short inputs, then mostly long ones.", ner(texts(shuffled([24] * 24 + [72] * 8 + [160] * 6, 1))),
                                 ner(texts(shuffled([24] * 6 + [72] * 8 + [160] * 24, 2))), never=["shapes? .*changed"]),
        "length-dropped": unchanged("The longest input is no longer run.", ner(three), ner(texts([24, 72] * 8)), verdict=["warn"], says=["160"]),
        "length-replaced": slower("The longest input has 288 tokens, not 160.", ner(three),
                                  ner([replace(step, shape=(1, 288)) if step.shape[1] == 160 else step for step in three]), "length 160", says=["160", "288"]),
        "traffic-shuffled": unchanged("300 lengths in another order.", served(shuffled(lengths, 1)), served(shuffled(lengths, 2))),
        "traffic-redrawn": unchanged("300 lengths drawn with another seed.", served(shuffled(range(8, 420), 3)[:300]), served(shuffled(range(8, 420), 4)[:300])),
        "traffic-ascending": unchanged("300 lengths in ascending order, which is no growing cache.", served(lengths), never=["decode", "prefill"]),
        "traffic-sorted": unchanged("300 lengths, shuffled and then ascending.", served(shuffled(lengths, 1)), served(lengths), never=["decode", "prefill"]),
        "traffic-long-slower": slower("Only inputs beyond 280 tokens are slower.", served(shuffled(lengths, 1)), served(shuffled(lengths, 2), 6144), "long",
                                      blames="/long_range", says=["long_range"]),
        "batch-larger": slower("The batch goes from 2 to 8.", ner(texts([40] * 16, 2)), ner(texts([40] * 16, 8)), "length 40", says=[r"batch.*\b2\b.*\b8\b"]),
        "image-larger": slower("The image has 160 pixels a side, not 96.", [Session(darknet, repeated("image", 1, 3, 96, 96), "pets")],
                               [Session(darknet, repeated("image", 1, 3, 160, 160), "pets")], "image", says=["96", "160"], never=["batch"]),
        "attention-wider": slower("One attention block of four has more heads.", ner(texts([80] * 16), layers=4), ner(texts([80] * 16), layers=4, wide_attention=2),
                                  "length 80", blames="/layer.2/attention", spares="/layer.1/", says=[r"layer\.2/attention`"]),
    }


PETS = Session(darknet, repeated("pets", 1, 3, 96, 96), "pets")
RANKER = Session(ranker, repeated("ranker", 1, 64), "ranker")
NER = Session(tagger, repeated("ner", 1, 80), "ner")
SCENES = Session(mixer, repeated("scenes", 1, 3, 96, 96), "scenes")


def several_models() -> dict[str, Scenario]:
    def by_time(sessions: Sequence[Session]) -> list[Session]:
        return [Session(s.model, s.steps) for s in sessions]

    def by_directory(sessions: Sequence[Session]) -> list[Session]:
        return [replace(s, prefix=s.prefix + "/onnxruntime_profile_") for s in sessions]

    def sizes(small: int, large: int) -> list[Session]:
        return [Session(partial(ranker, width=width), repeated(name, 1, 64), name) for name, width in [("ranker_small", small), ("ranker_large", large)]]

    four = [PETS, RANKER, NER, SCENES]
    wider = [replace(PETS, model=partial(darknet, wide_stage=3)), *four[1:]]
    blame: dict[str, Any] = {"blames": "/dark3/m", "spares": "/tower"}
    return {
        "models-unchanged": unchanged("Four models in one directory.", four),
        "models-slower": slower("One stage of one model is wider.", four, wider, "pets", says=["pets", "dark3"], **blame),
        "models-missing": Scenario("One model is missing.", four, four[:3], {"exit": [2], "mentions": ["scenes"]}),
        "models-one-left": Scenario("All models but one are missing.", four, four[:1], {"exit": [2], "mentions": ["ranker"]}),
        "models-new": unchanged("One model is new.", four[:3], four, mentions=["scenes"]),
        "models-cluttered": replace(unchanged("A README, a log and a model lie among the traces.", four, mentions=["README", r"bench\.log", r"model\.onnx"]), clutter=True),
        "by-time-unchanged": unchanged("Files named by time alone, in another order.", by_time(four), by_time(four[::-1])),
        "by-time-slower": slower("The same with a wider stage.", by_time(four), by_time(wider[::-1]), "pets", says=["dark3"], **blame),
        "by-directory-slower": slower("A directory for each model, and a wider stage.", by_directory(four), by_directory(wider), "pets", says=["pets", "dark3"], **blame),
        "twins-unchanged": unchanged("Two models share all node names, and differ in width.", sizes(320, 704)),
        "twins-slower": slower("The small one grew almost to the size of the large one.", sizes(320, 704), sizes(640, 704), "ranker_small", says=["ranker_small"]),
        "twins-by-time": unchanged("The two are named by time alone, and swap places.", by_time(sizes(320, 704)), by_time(sizes(320, 704)[::-1])),
        "twins-missing": Scenario("The large one is missing.", sizes(320, 704), sizes(320, 704)[:1], {"exit": [2], "mentions": ["ranker_large"]}),
    }


def rewritten() -> dict[str, Scenario]:
    def rewrite(why: str, before: Session, after: Session, cause: str, **if_slower: Any) -> Scenario:
        expect = {"says": [cause], "never": ["throttl"] + (["fusion was lost|lost fusion"] if before.level == after.level else [])}
        return Scenario(why, [before], [after], expect, before.steps[0].label, if_slower, {"says": ["faster|as fast|less time"]})

    plain, chat = replace(PETS, level="ORT_DISABLE_ALL"), Session(decoder, requests([56] * 4, 12), "tinyllama")
    grown: dict[str, Any] = {"exit": [0, 1], "verdict": ["warn", "fail"]}
    return {
        "int8-matmul": rewrite("Dynamic quantization of matrix products.", RANKER, replace(RANKER, model=lambda: dynamic_int8(ranker()), prefix="ranker_int8"), "quantiz"),
        "int8-conv": rewrite("Dynamic quantization of convolutions.", PETS, replace(PETS, model=lambda: dynamic_int8(darknet())), "quantiz", says=["ConvInteger"]),
        "int8-decoder": rewrite("Dynamic quantization of a decoder.", chat, replace(chat, model=lambda: dynamic_int8(decoder())), "quantiz"),
        "int8-undone": rewrite("A quantized model goes back to floats.", replace(RANKER, model=lambda: dynamic_int8(ranker())), RANKER, "quantiz|float"),
        "qdq-conv": rewrite("Static quantization of convolutions.", PETS, replace(PETS, model=lambda: static_int8(darknet(), PETS.steps[0])), "quantiz"),
        "qdq-encoder": rewrite("Static quantization of an encoder.", NER, replace(NER, model=lambda: static_int8(tagger(), NER.steps[0])), "quantiz"),
        "optimiser-off": rewrite("ORT_ENABLE_ALL becomes ORT_DISABLE_ALL.", PETS, plain, "optimi[sz]|fus"),
        "optimiser-on": rewrite("ORT_DISABLE_ALL becomes ORT_ENABLE_ALL.", plain, PETS, "optimi[sz]|fus"),
        "optimiser-off-encoder": rewrite("The same for an encoder.", NER, replace(NER, level="ORT_DISABLE_ALL"), "optimi[sz]|fus"),
        "half-precision": rewrite("Weights become float16, which the CPU casts back.", NER, replace(NER, model=lambda: half_precision(tagger())), "16|precision"),
        "renamed-encoder": unchanged("Every node is renamed.", [NER], [replace(NER, model=lambda: renamed(tagger()))]),
        "renamed-conv": unchanged("Every node is renamed.", [PETS], [replace(PETS, model=lambda: renamed(darknet()))]),
        "renamed-decoder": unchanged("Every node is renamed.", [chat], [replace(chat, model=lambda: renamed(decoder()))]),
        "other-model": Scenario("An MLP replaces a convolutional model with the same inputs and outputs.", [PETS], [SCENES], {"exit": [2]}),
        "other-convnet": Scenario("So does another convolutional model.", [PETS], [replace(PETS, model=vgg, prefix="breeds")], {"exit": [2]}),
        "weights-larger": Scenario("A table grows from 2 to 29 MiB.", [RANKER], [replace(RANKER, model=partial(ranker, items=60000))],
                                   {**grown, "says": ["weights", r"\d ?Mi?B"]}),
        "activations-larger": Scenario("A feature map grows from 0.6 to 5 MiB.", [PETS], [replace(PETS, model=partial(darknet, upsample=5))],
                                       {**grown, "mentions": [r"activations.*\d ?Mi?B"]}),
    }


SCENARIOS = decoders() | shapes() | several_models() | rewritten()
POOL = ["one-request-unchanged", "chat-unchanged", "models-unchanged", "lengths-unchanged", "traffic-shuffled"]


def expectation(scenario: Scenario, baseline: Times, current: Times) -> dict[str, Any]:
    """Says what the gate must do, and allows either verdict where the times leave a doubt."""
    ratios = {label: sorted(c[label] / b[label] for b, c in zip(baseline, current)) for label in baseline[0] if label in current[0]}
    measured = [f"{label} {median(b[label] for b in baseline):.0f} to {median(c[label] for c in current):.0f} us (rounds {r[0]:.2f}x to {r[-1]:.2f}x)"
                for label, r in ratios.items()]
    shown: dict[str, Any] = {"exit": [0, 1]}
    if scenario.slower and ratios[scenario.slower][0] > 1.15 and median(ratios[scenario.slower]) > 1.3:
        shown = {"exit": [1], **scenario.if_slower}
    elif scenario.if_faster and all(r[-1] < 0.9 for r in ratios.values()):
        shown = {"exit": [0], **scenario.if_faster}
    elif not scenario.slower and all(r[0] < 1.1 for r in ratios.values()):
        shown = {"exit": [0]}
    says = scenario.expect.get("says", []) + shown.get("says", [])
    return {**shown, **scenario.expect, "says": says, "why": scenario.why, "measured": measured}


def record(name: str, out: Path, rounds: int) -> dict[str, Any]:
    scenario, folder = SCENARIOS[name], Path("recorded", name)
    shutil.rmtree(out / folder, ignore_errors=True)
    sides = {"baseline": Application(scenario.baseline), "current": Application(scenario.current)}
    times: dict[str, Times] = {side: [] for side in sides}
    for k in range(1, rounds + 1):
        for side in sorted(sides, reverse=k % 2 == 0):
            times[side].append(sides[side].record(out / folder / side / f"round-{k}"))
    for side in sides if scenario.clutter else []:
        (out / folder / side / "README.md").write_text("# Profiles\n\nOne directory a round, recorded nightly.\n")
        (out / folder / side / "round-1/bench.log").write_text("loading 4 models\ndone in 0.4 s\n")
        shutil.copy(sides[side].models / "0.onnx", out / folder / side / "round-1/model.onnx")
    return {**{side: str(folder / side) for side in sides}, "flags": ["--paired"], **expectation(scenario, **times)}


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("scenarios", nargs="*")
    parser.add_argument("--rounds", type=int, default=6)
    parser.add_argument("--pool", action="store_true")
    args = parser.parse_args()
    if unknown := set(args.scenarios) - set(SCENARIOS):
        parser.error(f"no scenario is named {', '.join(sorted(unknown))}; choose from {', '.join(SCENARIOS)}")
    if args.pool:
        pool = {name: Application(SCENARIOS[name].baseline) for name in args.scenarios or POOL}
        for k in range(1, args.rounds + 1):
            for name, application in pool.items():
                application.record(args.out / name / f"round-{k}")
        return
    index = args.out / "expected.json"
    cases = {case["current"]: case for case in json.loads(index.read_text())["workloads"]} if index.exists() else {}
    for name in args.scenarios or SCENARIOS:
        case = record(name, args.out, args.rounds)
        cases[case["current"]] = case
        index.write_text(json.dumps({"workloads": list(cases.values())}, indent=1) + "\n")
        print(f"{name}: exit {case['exit']}; {'; '.join(case['measured'])}", flush=True)


if __name__ == "__main__":
    main()
