"""Saved states: made once, copied for each case, and never a reason for a wrong verdict."""

import json

import pytest
from harness import case_text

pytestmark = pytest.mark.fast

COUNTED = """{run: [sh, -c, 'echo %s >> "$0"', "${{ project_dir }}/made.txt"]}"""
STATES = f"""
states:
  written:
    steps: [{{rpc: write, with: {{text: first}}}}, {{write: draft.txt, with: a}}, {COUNTED % "written"}]
  rewritten:
    from: written
    steps: [{{rpc: read, equals: first}}, {{rpc: write, with: {{text: second}}}}, {COUNTED % "rewritten"}]
"""
CHANGES_ITS_COPY = "{rpc: read, equals: first}, {file: draft.txt, equals: a}, {rpc: write, with: {text: mine}}"


def made(project):
    return (project.root / "made.txt").read_text().split()


def test_a_state_is_made_once_for_all_workers_and_plans(diary):
    diary.write("e2e.yaml", diary.config + STATES)
    cases = case_text("copy", CHANGES_ITS_COPY, "{rpc: read, equals: mine}", matrix="{round: [1, 2, 3]}")
    cases += case_text("chained", "", "{rpc: read, equals: second}", **{"from": "rewritten"})
    cases += case_text("fresh", "", "{rpc: read, equals: ''}", **{"from": "null"})
    diary.write("plans/a.yaml", f"app: diary\nfrom: written\ncases:\n{cases}")
    chosen = {"matrix": "{state: [written, rewritten]}", "from": "'${{ state }}'"}
    other = case_text(
        "chosen", "", "{rpc: read, equals: \"${{ 'first' if state == 'written' else 'second' }}\"}", **chosen
    )
    diary.write("plans/deeper/b.yaml", f"app: diary\nvars: {{unused: 1}}\ncases:\n{other}")
    result = diary.run("--workers", 2)

    assert set(result.verdicts.values()) == {"passed"} and len(result.verdicts) == 7, result
    assert made(diary) == ["written", "rewritten"]
    assert result.journal("chained", "steps.jsonl")[0]["summary"] == "copy the state `rewritten`"


def test_what_a_state_depends_on_makes_it_again(diary):
    state = """
app: diary
vars: {greeting: "hi ${{ who }}"}
states: {greeted: {steps: [{rpc: write, with: {text: "${{ vars.greeting }}"}}, %s]}}
from: greeted
cases:
"""
    case = case_text("a", "", "{rpc: read, equals: 'hi ${{ who }}'}", matrix="{who: [ann, ben], round: [1, 2]}")
    result = diary.run_plan(state % (COUNTED % "once") + case)

    assert list(result.verdicts.values()) == ["passed"] * 4, result
    assert made(diary) == ["once", "once"]


def test_a_closed_network_takes_no_state_that_was_made_on_an_open_one(diary):
    diary.write("e2e.yaml", diary.config + STATES)
    for network in ("open", "closed"):
        diary.write(f"plans/{network}.yaml", f"app: diary\nnetwork: {network}\nfrom: written\ncases:\n{case_text('a')}")
    assert (diary.run().status, made(diary)) == (0, ["written", "written"])


def test_prepare_runs_again_and_stored_paths_lead_into_the_copy(diary):
    plan = """
apps: {ann: diary, ben: {app: diary, env: {MOOD: glad}}}
fixtures:
  api: {http: {routes: {GET /: {json: 1}}}}
  llm: {model: {turns: [{say: unused}]}}
prepare: [{write: address.txt, with: "${{ fixtures.api.url }}"}]
setup: [{run: [sh, -c, echo setup >> phases.txt]}]
states:
  linked:
    steps:
      - {rpc: write, with: {text: of ben}, app: ben}
      - {run: [sh, -c, 'ln -s "$PWD/address.txt" link.txt; mkfifo pipe']}
      - {write: recent.json, with: {folder: "${{ workspace }}"}}
      - {sql: "CREATE TABLE \\"re cent\\" AS SELECT '${{ home }}/a' AS path", db: recent.db}
      - {run: [sh, -c, 'printf "\\\\0%s" "$PWD" > recent.bin']}
from: linked
cases:
"""
    claims = [
        "{file: link.txt, equals: '${{ fixtures.api.url }}'}",
        '{file: phases.txt, equals: "setup\\n"}',
        "{file: recent.json, equals: {folder: '${{ workspace }}'}}",
        "{rows: 'SELECT path FROM [re cent]', db: recent.db, equals: [{path: '${{ home }}/a'}]}",
        "{rpc: read, app: ben, equals: of ben}",
        "{rpc: launch, app: ben, pick: mood, equals: glad}",
    ]
    ask = "{request: 'POST ${{ fixtures.llm.url }}/v1/responses', with: {model: m, input: Hi}}"
    result = diary.run_plan(plan + case_text("a", ask, ", ".join(claims)))
    assert result.verdicts == {"a": "passed"}, result
    assert result.case("a")["notes"] == [
        "in copies of the state, paths in workspace/recent.bin still lead to where it was made"
    ]


def test_a_state_lies_over_the_plans_prepare_and_under_the_cases(project):
    mine = project.write("mine.txt", "mine")
    plan = """
fixtures:
  api: {http: {routes: {GET /: {json: 1}}}}
  tools: {mcp: {tools: {}}}
prepare:
  - {write: settings.json, with: {signed_in: false}}
  - {sql: create table notes (text), db: notes.db}
  - {write: welcome.txt, with: hello}
  - {write: own.txt, with: "${{ workspace | length }} ${{ now() }}"}
  - {file: own.txt, save: own}
  - run: [ln, -s, "${{ project_dir }}/mine.txt", linked.txt]
states:
  first:
    steps:
      - write: settings.json
        with:
          signed_in: true
          url: ${{ fixtures.api.url }}
          apiPort: ${{ fixtures.api.port }}
          mcp: ${{ fixtures.tools.args }}
      - {sql: "insert into notes values (?)", with: ["see ${{ fixtures.api.url }}/a"], db: notes.db}
      - {write: numbers.txt, with: "${{ fixtures.api.port }} ${{ fixtures.api.port }}"}
      - {write: hex.txt, with: "${{ '%x' | format(fixtures.api.port) }}"}
      - remove: welcome.txt
      - remove: linked.txt
      - {write: linked.txt, with: of the state}
  second: {from: first, steps: [{write: theme.txt, with: of the state}]}
from: second
cases:
"""
    claims = [
        "{file: settings.json, equals: {signed_in: true, url: '${{ fixtures.api.url }}',"
        " apiPort: '${{ fixtures.api.port }}', mcp: '${{ fixtures.tools.args }}'}}",
        "{rows: select text from notes, db: notes.db, equals: [{text: 'see ${{ fixtures.api.url }}/a'}]}",
        "{file: hex.txt, save: old}",
        "{file: numbers.txt, equals: '${{ old | int(base=16) }} ${{ old | int(base=16) }}'}",
        "{file: welcome.txt, exists: false}, {file: linked.txt, equals: of the state}",
        "{file: own.txt, equals: '${{ own }}'}, {file: theme.txt, equals: of the case}",
    ]
    own = "[{file: theme.txt, equals: of the state}, {write: theme.txt, with: of the case}]"
    result = project.run_plan(plan + case_text("a", "", ", ".join(claims), prepare=own))
    assert (result.verdicts, mine.read_text()) == ({"a": "passed"}, "mine"), result


@pytest.mark.parametrize("prepare", ["", "{write: kept.txt, with: prepared}"])
def test_a_fixtures_program_starts_with_the_files_of_the_state(project, prepare):
    plan = """
fixtures: {backend: {process: {command: [sh, -c, 'cat kept.txt; echo " read"; exec sleep 600'], ready: {output: read}}}}
prepare: [%s]
states: {changed: {steps: [{write: kept.txt, with: of the state}]}}
from: changed
cases:
"""
    result = project.run_plan(
        plan % prepare + case_text("a", "", "{fixture: backend, pick: output, contains: of the state}")
    )
    assert result.verdicts == {"a": "passed"}, result


def test_the_making_of_a_state_is_torn_down_after_the_state_is_kept(diary):
    plan = f"""
app: diary
prepare: [{COUNTED % "up"}]
setup: [{{expr: "'a'", save: of_setup}}]
teardown:
  - {{expr: of_setup, equals: a, if: of_setup is defined}}
  - {{expr: of_setup, equals: a, within: 0ms}}
  - {{rpc: write, with: {{text: wiped}}}}
  - {{rpc: read, equals: wiped}}
  - {COUNTED % "down"}
states: {{written: {{steps: [{{rpc: write, with: {{text: first}}}}]}}, broken: {{steps: [{{run: ['false']}}]}}}}
cases:
"""
    cases = [case_text(name, "", "{rpc: read, equals: first}", **{"from": name}) for name in ("written", "broken")]
    result = diary.run_plan(plan + "".join(cases))
    assert (result.verdicts, made(diary)) == ({"written": "passed", "broken": "blocked"}, ["up", "down"] * 3), result
    (warning,) = result.case("written")["warnings"]
    assert "teardown failed after the making of `written`" in warning and "of_setup" in warning


def test_a_database_changes_in_nothing_but_its_paths(project):
    plan = """
states:
  filled:
    steps:
      - db: a.db
        sql: |
          CREATE TABLE files (path); CREATE TABLE edits (path); CREATE VIRTUAL TABLE words USING fts5(text);
          CREATE TRIGGER edited AFTER UPDATE ON files BEGIN INSERT INTO edits VALUES (new.path); END;
          INSERT INTO files VALUES ('${{ home }}'), (CAST('${{ home }}' AS BLOB));
          INSERT INTO words VALUES ('${{ home }}');
from: filled
cases:
"""
    how = "{rows: SELECT * FROM edits, db: a.db, equals: []}, {sql: UPDATE files SET path = 1, db: a.db}"
    found = """{rows: "SELECT * FROM words WHERE words MATCH ?", with: ['"${{ home }}"'], db: a.db, length: 1}"""
    result = project.run_plan(
        plan + case_text("a", how, f"{found}, {{rows: SELECT * FROM edits, db: a.db, length: 2}}")
    )

    assert result.verdicts == {"a": "passed"}, result
    assert "paths in workspace/a.db still lead" in result.case("a")["notes"][0]


@pytest.mark.parametrize(
    ("step", "says"),
    [
        ("{rpc: read, equals: signed in}", 'expected "signed in"'),
        ("{restart: quit, env: {STUBBORN: 1}}", "the app did not quit when asked"),
    ],
    ids=["a-step-fails", "the-app-stays"],
)
def test_a_state_that_cannot_be_made_blocks_its_cases_with_its_evidence(diary, step, says):
    cases = case_text("a", matrix="{round: [1, 2]}") + case_text("b", **{"from": "null"})
    result = diary.run_plan(
        f"app: diary\nstates: {{bad: {{steps: [{COUNTED % 'bad'}, {step}]}}}}\nfrom: bad\ncases:\n{cases}"
    )

    assert (result.status, list(result.verdicts.values())) == (3, ["blocked", "blocked", "passed"]), result
    assert made(diary) == ["bad"]
    assert "the state `bad` could not be made" in result.case("a[round=2]")["reason"]
    assert says in result.case("a[round=2]")["reason"]
    assert result.stdout.count("BLOCKED plan / a[round=") == 1
    assert "open" in (result.folder("a[round=2]") / "app.log").read_text()


def test_a_state_that_needs_a_retry_makes_its_cases_flaky(diary):
    second_time = """{run: [sh, -c, 'test -e "$0" || { touch "$0"; false; }', "${{ project_dir }}/tried"]}"""
    plan = f"app: diary\nstates: {{shaky: {{steps: [{second_time}]}}}}\nfrom: shaky\ncases:\n{case_text('a')}"
    result = diary.run_plan(plan, "--retries", 1)
    assert result.verdicts == {"a": "flaky"}, result


def test_prove_still_makes_the_state_and_starts_the_apps(diary):
    diary.write("e2e.yaml", diary.config + STATES)
    upgrade = "{stop: old}, {start: new}"
    cases = case_text("from-the-state", "{rpc: write, with: {text: first}}", "{rpc: read, equals: first}")
    cases += case_text("only-started", upgrade, "{rpc: read, app: new, equals: first}")
    cases += case_text("sound", f"{{rpc: write, with: {{text: b}}}}, {upgrade}", "{rpc: read, app: new, equals: b}")
    apps = "apps: {old: diary, new: {app: diary, home: old, start: false}}"
    diary.write("plans/a.yaml", f"{apps}\nfrom: written\ncases:\n{cases}")
    result = diary.e2e("prove", "--json", "--workers", 1)

    outcomes = [case["outcome"] for case in json.loads(result.stdout)["cases"]]
    assert outcomes == ["proves nothing", "proves nothing", "proven"], result


def test_a_changed_state_is_a_changed_case(diary):
    diary.write("e2e.yaml", diary.config + STATES)
    plan = "app: diary\ncases:\n" + case_text("a", **{"from": "rewritten"}) + case_text("b")
    before = diary.run_plan(plan).run["fingerprints"]
    diary.write("e2e.yaml", diary.config + STATES.replace("with: a", "with: b"))
    after = diary.run_plan(plan).run["fingerprints"]

    assert [before[key] == after[key] for key in ("plan/a", "plan/b")] == [False, True]


def test_a_state_is_shared_only_where_all_that_it_reads_is_the_same(project):
    project.write("plans/h.py", "def seed(context):\n    (context.workspace / 'a').write_text(context.names['lang'])\n")
    states = {
        "python": "{python: 'h.py:seed'}",
        "flow": "{use: '${{ vars.flow }}'}",
        "quotes": "{write: a, with: '${{ vars.one is string }}'}",
        "chosen": "{write: a, with: '${{ vars[lang] }}'}",
    }
    for plan, one in (("p", "1"), ("q", "'1'")):
        text = f"vars: {{flow: seed, one: {one}, en: {plan}, de: {plan}}}\n"
        text += "flows: {seed: {steps: [{write: a, with: '${{ lang }}'}]}}\nstates:\n"
        text += "".join(f"  {name}: {{steps: [{step}]}}\n" for name, step in states.items()) + "cases:\n"
        wanted = ["${{ lang }}", "${{ lang }}", str(plan == "q").lower(), plan]
        for name, held in zip(states, wanted, strict=True):
            cells = "{lang: [en, de]}" if plan == "p" and "lang" in held else "{lang: [en]}"
            expect = f"{{file: a, equals: '{held}', within: 0ms}}"
            text += case_text(name, "", expect, matrix=cells, **{"from": name})
        project.write(f"plans/{plan}.yaml", text)
    result = project.run()
    assert result.status == 0, result
