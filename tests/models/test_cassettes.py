"""Recording, replay and live models, with a second model fixture as the upstream."""

import json
import signal
import subprocess
import time
import uuid

import pytest
import yaml
from harness import E2E, TESTS

from e2eplan.fixtures.model.cassettes.cassette_files import companions, is_cassette, is_companion

KEY = "sk-secret-0123456789"
UPSTREAM = {"url": "${{ fixtures.real.url }}/v1", "key": "${{ secrets.MODEL_KEY }}"}
SAID = "json.choices[0].message.content"


def ask(*texts, system="Be brief.", tool="Reads a file.", model="m", **more):
    """A step that sends the texts as those of the user and the assistant in turn."""
    history = [{"role": ("user", "assistant")[index % 2], "content": text} for index, text in enumerate(texts)]
    tools = [{"type": "function", "function": {"name": "read", "description": tool}}]
    body = {"model": model, "tools": tools, "messages": [{"role": "system", "content": system}, *history]}
    return {"request": "POST ${{ fixtures.llm.url }}/v1/chat/completions", "with": body, **more}


def gets(reply):
    return {"pick": SAID, "equals": reply}


def case(name, how, expect=None, **more):
    expect = expect or [{"fixture": "llm", "pick": "requests", "length": {"gte": 1}}]
    return {"id": name, "what": "w", "why": "w", "how": how, "oracle": [{"that": "t", "expect": expect}], **more}


def plan(project, *cases, turns=(), model=None, **more):
    project.write("e2e.yaml", "secrets: [MODEL_KEY]\nnormalise: [{matches: 'ORD-\\d+', as: order}]\n")
    llm = model or {"cassette": "tapes/tape.yaml", "upstream": UPSTREAM}
    fixtures = {"real": {"model": {"turns": list(turns)}}, "llm": {"model": llm}}
    return project.write("plans/plan.yaml", json.dumps({"fixtures": fixtures, "cases": cases, **more}))


def record(project, how, turns, status=0):
    result = project.run(plan(project, case("a", how), turns=turns), "--record", env={"MODEL_KEY": KEY})
    assert result.status == status, result
    return project.root / "plans/tapes/tape.yaml"


def says(result, name):
    found = result.case(name)
    return "\n".join([found["reason"] or "", *(found.get("failure") or {}).get("details", ())])


def test_a_cassette_holds_tokens_and_replays_with_new_values(project):
    def talk(task, order, model):
        prompt = f"task {task} {order} in ${{{{ workspace }}}}"
        reply = f"{prompt}: {{{{home}}}} ORD-1"
        return [ask(prompt, model=model, **gets(reply)), ask(prompt, reply, "more", model=model, **gets("no"))]

    old = str(uuid.uuid4())
    turns = [{"say": "${{ request.user }}: {{home}} ORD-1"}, {"say": "no"}]
    tape = record(project, talk(old, "ORD-77", "m"), turns)
    text, [pinned] = tape.read_text(), companions(tape)
    assert (is_cassette(tape), is_cassette(pinned), is_companion(pinned)) == (True, False, True)
    assert "task {{uuid:1}} {{order:1}} in {{workspace}}" in text
    assert not any(value in text for value in (old, "ORD-77", str(project.sandboxes), "Be brief."))
    assert [len(each["exchanges"]) for each in yaml.safe_load(text)["conversations"]] == [2]
    assert pinned.read_text().count("Be brief.") == pinned.read_text().count("Reads a file.") == 1

    result = project.run(plan(project, case("a", talk(uuid.uuid4(), "ORD-88", "other"))))  # with no key
    assert result.status == 0, result
    assert tape.read_text() == text


def test_replay_is_strict(project):
    one, two = uuid.uuid4(), uuid.uuid4()
    first, second = ask(f"list {one}"), ask(f"list {one}", "ok", f"open {one}")
    record(project, [first, second], [{"say": "ok"}, {"say": "done"}])
    changed_system = [ask(f"list {one}", system="Be rude."), ask(f"list {one}", "ok", f"open {one}", system="Be rude.")]
    lenient = {"llm": {"model": {"cassette": "tapes/tape.yaml", "ignore": "system"}}}
    wanted = {
        "prompt": ([ask(f"wipe {one}")], "- user: list {{uuid}}\n+ user: wipe {{uuid}}"),
        "system": (changed_system, "- system 1: Be brief.\n+ system 1: Be rude."),
        "schema": ([ask(f"list {one}", tool="Eats a file.")], '+ tool read:   "description": "Eats a file."'),
        "relation": (
            [first, ask(f"list {one}", "ok", f"open {two}")],
            "- user: open {{uuid:1}}\n+ user: open {{uuid:2}}",
        ),
        "order": ([second, first], "+ assistant: ok"),
        "extra": ([first, second, ask("more")], "has no reply left for request 3"),
        "unused": ([first], "has a reply that nothing asked for"),
    }
    cases = [case(name, how) for name, (how, _) in wanted.items()]
    result = project.run(plan(project, *cases, case("ignored", changed_system, fixtures=lenient)))
    assert result.verdicts == {**dict.fromkeys(wanted, "failed"), "ignored": "passed"}, result
    for name, (_, text) in wanted.items():
        assert text in says(result, name)


def test_sub_agents_replay_in_any_interleaving(project):
    def steps(order):
        tasks = {"a": f"do {uuid.uuid4()}", "b": f"fix {uuid.uuid4()}"}
        tasks["c"] = tasks["d"] = "look around"  # twins, told apart only by the replies that they got
        starts = {name: ask(task, **gets(f"{name}: {task}")) for name, task in tasks.items()}
        ends = {name.upper(): ask(task, f"{name}: {task}", "go", **gets(f"end {name}")) for name, task in tasks.items()}
        return [(starts | ends)[name] for name in order]

    turns = [{"say": f"{name}: ${{{{ request.user }}}}"} for name in "abcd"] + [
        {"say": f"end {name}"} for name in "abcd"
    ]
    record(project, steps("abcdABCD"), turns)
    result = project.run(plan(project, *(case(f"order-{n}", steps(o)) for n, o in enumerate(["bBcdDaCA", "cCdbaADB"]))))
    assert result.status == 0, result


def test_a_reply_repeats_this_runs_id_from_a_tool_result(project):
    def talk(made):
        step = ask("make one", **gets(f"made {made}"))
        call = {"id": f"c{made.int % 999}", "type": "function", "function": {"name": "read", "arguments": "{}"}}
        step["with"]["messages"] += [
            {"role": "assistant", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": call["id"], "content": f"{made} took {made.int % 997} ms"},
        ]
        return [step]

    record(project, talk(uuid.UUID(int=1)), [{"say": f"made {uuid.UUID(int=1)}"}])
    result = project.run(plan(project, case("a", talk(uuid.UUID(int=2)))))
    assert result.status == 0, result


def test_a_reply_that_the_client_cut_short_is_replayed_as_far_as_it_went(project):
    listen = {
        "python": f"{TESTS}/plans/models/files/handlers.py:listen",
        "with": {"url": "${{ fixtures.llm.url }}/v1/responses", "until": "half"},
        "equals": {"text": "half", "end": "hung up"},
    }
    how = [listen, {"fixture": "llm", "pick": "requests[0].cancelled", "equals": True}]
    tape = record(project, how, [{"say": ["half", {"hold": "never"}, "rest"]}])
    assert "stop: unfinished" in tape.read_text()
    result = project.run(plan(project, case("a", how)))
    assert result.status == 0, result


def test_only_a_recording_that_passes_replaces_the_cassette(project):
    tape = record(project, [ask("old")], [{"say": "old"}])
    before = {path: path.read_bytes() for path in tape.parent.iterdir()}
    record(project, [ask("new", system="New.", **gets("right"))], [{"say": "wrong"}], status=1)
    record(project, [ask("new", system="New.")], [{"say": "new"}, {"say": "unused"}], status=1)

    mark = project.root / "recorded-one"
    how = [ask("new", system="New."), {"run": ["touch", str(mark)]}, ask("held", within="60s")]
    path = plan(project, case("a", how), turns=[{"say": "new"}, {"hold": "never", "say": "late"}])
    env = {**project.env, "MODEL_KEY": KEY}
    with subprocess.Popen([*E2E, "run", path, "--record"], cwd=project.root, env=env, stdout=subprocess.DEVNULL) as run:
        while not mark.exists() and run.poll() is None:
            time.sleep(0.05)
        run.send_signal(signal.SIGINT)
    assert run.returncode == 130
    assert {path: path.read_bytes() for path in tape.parent.iterdir()} == before


def test_a_bad_cassette_is_refused_by_name_and_line(project):
    good = "cassette: 1\nconversations:\n- exchanges:\n  - request: {dialect: chat}\n    reply: {}\n"
    bad = {
        "newer": (good.replace(": 1", ": 2"), "newer.yaml:1:11 has format 2"),
        "syntax": (good + "<<<<<<< HEAD\nx\n", "syntax.yaml:"),
        "key": (good.replace("reply", "replay"), "key.yaml:5:5 is damaged: unknown key `replay`"),
        "cut": (good[: good.index("    reply")], "cut.yaml:4:5 is damaged: `reply` is missing"),
        "empty": ("", "empty.yaml:1:1 is damaged"),
        "unpinned": (good.replace("chat", "chat, system: [p1]"), "unpinned.pinned.yaml:1:1 is damaged: cannot read"),
    }
    for name, (text, _) in bad.items():
        project.write(f"tapes/{name}.yaml", text)
    cases = [case(name, [ask("x")], fixtures={"llm": {"model": {"cassette": f"../tapes/{name}.yaml"}}}) for name in bad]
    result = project.run(plan(project, *cases, model={"turns": []}))
    assert result.verdicts == dict.fromkeys(bad, "failed"), result
    for name, (_, text) in bad.items():
        assert text in says(result, name)


def test_a_shared_session_has_one_cassette(project):
    def run(second, *flags, turns=()):
        cases = case("one", [ask("a", **gets("1"))]), case("two", second)
        return project.run(plan(project, *cases, turns=turns, session="shared"), *flags, env={"MODEL_KEY": KEY})

    assert run([ask("b"), ask("c")], "--record", turns=[{"say": text} for text in "123"]).status == 0
    assert run([ask("b"), ask("c")]).verdicts == {"one": "passed", "two": "passed"}
    assert run([ask("b")]).verdicts == {"one": "passed", "two": "failed"}


def test_two_sessions_cannot_record_one_cassette(project):
    talk = case("a", [ask("I am ${{ who }}")], matrix={"who": ["one", "two"]})
    path = plan(project, talk, turns=[{"say": "ok"}])
    result = project.run(path, "--record", "--workers", 2, "--repeat", 2, env={"MODEL_KEY": KEY})
    outcomes = {(found["verdict"], found["id"]) for found in result.run["cases"]}  # a case may record its own again
    (failed, refused), (passed, first) = sorted(outcomes)
    assert (failed, passed) == ("failed", "passed"), result
    assert refused != first
    assert f"plans/tapes/tape.yaml belongs to model `llm` of plan/{first}" in says(result, refused)
    assert "give each case its own cassette" in says(result, refused)
    assert f"I am {first[-4:-1]}" in (project.root / "plans/tapes/tape.yaml").read_text()


@pytest.mark.parametrize("mode", ["live", "record"])
def test_the_key_reaches_the_upstream_and_no_file(project, mode):
    expect = [
        {"fixture": "real", "pick": "requests[0].headers.authorization", "equals": "Bearer ${{ secrets.MODEL_KEY }}"},
        {"fixture": "real", "pick": "requests[0].model", "equals": "big"},
        {"fixture": "llm", "pick": "usage.cache_ratio", "equals": 0.9},
    ]
    upstream = {**UPSTREAM, "model": "big"}
    model = {"live": upstream} if mode == "live" else {"cassette": "tape.yaml", "upstream": upstream}
    turns = [{"say": "your key is ${{ secrets.MODEL_KEY }}", "usage": {"input": 100, "cached": 90}}]
    path = plan(project, case("a", [ask("hi")], expect, live=mode == "live"), turns=turns, model=model)
    blocked = project.run(path, f"--{mode}")
    assert (blocked.status, blocked.verdicts) == (3, {"a": "blocked"}), blocked
    assert "MODEL_KEY" in says(blocked, "a")

    result = project.run(path, f"--{mode}", env={"MODEL_KEY": KEY})
    assert result.status == 0, result
    reply = next(line for line in result.journal("a", "fixtures/llm.jsonl") if "usage" in line)
    assert (reply["model"], reply["usage"]["cached"]) == ("big", 90)
    assert reply["duration_ms"] >= 0
    files = [file for folder in (result.evidence, path.parent) for file in folder.rglob("*") if file.is_file()]
    assert not [file for file in files if KEY.encode() in file.read_bytes()]


def test_a_key_that_a_stream_splits_reaches_no_file(project):
    start, rest = "${{ secrets.MODEL_KEY[:12] }}", "${{ secrets.MODEL_KEY[12:] }}"
    turns = [
        {"say": [f"one {start}", f"{rest}."]},
        {"say": f"two {start}", "find_tool": "read"},  # passed over, so the next reply has two blocks of text
        {"say": f"{rest}."},
        {"say": f"three {start}", "stop": "length"},
    ]
    body = {"model": "m", "stream": True, "tools": [{"name": "read"}], "messages": [{"role": "user", "content": "Go"}]}
    step = {"request": "POST ${{ fixtures.llm.url }}/v1/messages", "with": body, "pick": "status", "equals": 200}
    result = project.run(plan(project, case("a", [step] * 3), turns=turns), "--record", env={"MODEL_KEY": KEY})
    assert result.status == 0, result
    tape = project.root / "plans/tapes/tape.yaml"
    parts = [each["exchanges"][0]["reply"]["parts"] for each in yaml.safe_load(tape.read_text())["conversations"]]
    said = [[part["say"] for part in reply] for reply in parts]
    assert said == [["one [redacted]."], ["two [redacted]", "."], ["three [redacted]"]]
    assert "one [redacted]" in next(
        line["body"] for line in result.journal("a", "fixtures/llm.jsonl") if "body" in line
    )
    for file in (file for file in result.evidence.rglob("*") if file.is_file()):
        assert not any(piece.encode() in file.read_bytes() for piece in (KEY[:12], KEY[12:])), file


def test_an_error_in_a_stream_is_recorded_and_replayed(project):
    error = 'event: error\ndata: {"type": "error", "error": {"type": "overloaded_error", "message": "Busy"}}\n\n'
    real = {"real": {"http": {"routes": {"POST /v1/messages": {"stream": ["data:\n\n", error]}}}}}
    llm = {"llm": {"model": {"cassette": "tape.yaml", "upstream": "${{ fixtures.real.url }}"}}}
    step = {"request": "POST ${{ fixtures.llm.url }}/v1/messages", "with": {"stream": True, "messages": []}}
    expect = [{"fixture": "llm", "pick": "requests[].reply.stop", "equals": ["failed"]}]
    path = plan(project, case("a", [{**step, "pick": "body", "contains": error}], expect, fixtures=real | llm))
    for flags in (["--record"], []):
        result = project.run(path, *flags)
        assert result.status == 0, result


def test_an_upstream_that_misbehaves_records_nothing(project):
    def upstream(name, http):
        llm = {"cassette": f"tapes/{name}.yaml", "upstream": "${{ fixtures.real.url }}"}
        return {"real": {"http": http}, "llm": {"model": llm}}

    page = {"routes": {"POST /v1/chat/completions": {"body": "<html>Sign in</html>"}}}
    half = {
        "routes": {"POST /v1/chat/completions": {"stream": ['data: {"choices": [{"delta": {"content": "a"}}]}\n\n']}}
    }
    cases = (
        case("page", [ask("x")], fixtures=upstream("page", page)),
        case("half", [ask("x")], fixtures=upstream("half", half)),
    )
    result = project.run(plan(project, *cases), "--record")
    assert "Sign in" in says(result, "page")
    assert "did not finish its reply" in says(result, "half")
    assert not (project.root / "plans/tapes").exists()


def test_a_matrix_runs_a_live_case_on_each_provider_that_has_a_key(project):
    live = {"url": "${{ fixtures.real.url }}", "key": "${{ secrets[vars.keys[provider]] }}"}
    more = {"live": {"runs": 2, "passes": 2}, "matrix": {"provider": ["one", "two"]}}
    keys = {"keys": {"one": "MODEL_KEY", "two": "OTHER_KEY"}}
    path = plan(project, case("a", [ask("hi")], **more), turns=[{"say": "ok"}], model={"live": live}, vars=keys)
    project.write("e2e.yaml", "secrets: [MODEL_KEY, OTHER_KEY]")
    result = project.run(path, "--live", env={"MODEL_KEY": KEY})
    assert result.verdicts == {"a[provider=one]": "passed", "a[provider=two]": "blocked"}, result


def test_one_log_is_both_the_script_and_the_expected_output(project):
    entries = [{"role": "user", "text": "ls {{workspace}}", "id": "{{uuid:1}}"}, {"role": "bot", "text": "{{home}}"}]
    project.write("plans/log.jsonl", "".join(json.dumps(entry) + "\n" for entry in entries))
    log = {"file": "log.jsonl", "map": [{"if": "entry.role == 'bot'", "say": "${{ entry.text }}"}]}

    def product(name, logged):
        written = [
            {**entries[0], "text": "ls ${{ workspace }}", "id": str(uuid.uuid4())},
            {"role": "bot", "text": logged},
        ]
        how = [ask("ls", pick=SAID, save="said"), {"write": "log.jsonl", "with": written}]
        return case(name, how, [{"file": "log.jsonl", "golden": "log.jsonl"}])

    cases = product("faithful", "${{ said }}"), product("careless", "${{ said }}/x")
    result = project.run(plan(project, *cases, model={"log": log}))
    assert result.verdicts == {"faithful": "passed", "careless": "failed"}, result


def test_a_message_named_by_its_id_is_seen_in_recording_and_in_replay(project):
    post = "POST ${{ fixtures.llm.url }}/v1/responses"
    how = [
        {"request": post, "with": {"model": "m", "input": "Hello"}, "pick": "json.id", "save": "first"},
        {"request": post, "with": {"model": "m", "input": "Go on", "previous_response_id": "${{ first }}"}},
        {"fixture": "llm", "pick": "requests[1].messages[].text", "equals": ["Hello", "Looking.", "Go on"]},
    ]
    record(project, how, [{"say": "Looking."}, {"say": "Done."}])
    result = project.run(plan(project, case("a", how)))
    assert result.status == 0, result
