"""The studio shows and runs the steps inside a step, and a case's own `setup`."""

PLAN = """\
cases:
  - id: nested
    what: A note is written.
    why: It must last.
    setup: [{write: ready.txt, with: "yes"}]
    how:
      - group: Write it
        do:
          - when: {file: ready.txt, exists: false}
            do: [{write: note.txt, with: early}]
            else: [{retry: 1s, do: [{write: note.txt, with: one}]}]
    oracle:
      - that: It says one.
        expect: [{group: The note, do: [{file: note.txt, equals: one}]}]
"""


def test_they_are_listed_run_and_kept(shop, studio):
    plan = shop.write("plans/nested.yaml", PLAN)
    with studio.tab() as tab:
        tab.open(plan="plans/nested.yaml", case="nested", until=0)
        step, claim = tab.board["script"]["rows"]
        assert step["words"] == "Write it" and step["checks"][2:] == [
            "· Otherwise",
            "· · Try these steps until they succeed, for up to 1s",
            "· · · Write “one” to the file `note.txt`",
        ]
        assert claim["checks"] == ["The note", "· The file `note.txt` is “one”"]
        tab.ask("RunOn")
        tab.until("editor", lambda editor: editor.get("finished"))
        tab.ask("SaveCase", id="nested", what="A note is kept.", why="It must last.")
    assert plan.read_text() == PLAN.replace("is written", "is kept")
