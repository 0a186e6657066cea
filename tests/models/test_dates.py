"""Cassettes and golden files outlive the day on which they were written."""

import json
import time
from datetime import UTC, date, datetime, timedelta

import pytest
from harness import case_text

from e2eplan.fixtures.model.cassettes.unstable_text import UnstableText
from e2eplan.language.normalise import Normaliser
from e2eplan.language.times import Times

SPELLINGS = [
    ("Sat May 23 2026", "Tue Jan 05 2027"),
    ("Saturday, May 23, 2026", "Tuesday, January 5, 2027"),
    ("Saturday 23 May 2026", "Tuesday 5 January 2027"),
    ("Sat, 23 May 2026", "Tue, 05 Jan 2027"),
    ("May 23rd, 2026", "January 5th, 2027"),
    ("the 23rd of May, 2026", "the 5th of January, 2027"),
    ("23-May-2026", "05-Jan-2027"),
    ("5/23/2026", "1/5/2027"),
    ("23.05.2026", "05.01.2027"),
    ("2026/5/23", "2027/1/5"),
    ("2026-05-23 (Saturday)", "2027-01-05 (Tuesday)"),
    ("今天是2026年5月23日星期六。", "今天是2027年1月5日星期二。"),
    ("2026 年 05 月 23 日，周六", "2027 年 01 月 05 日，周二"),
    ("二〇二六年五月二十三日", "二〇二七年一月五日"),
    ("The current month is May 2026", "The current month is January 2027"),
]


def on(*day):
    return Normaliser({}, now=datetime(*day, 12).astimezone())


@pytest.mark.parametrize(("first", "later"), SPELLINGS)
def test_a_spelling_compares_equal_on_another_day(first, later):
    then, now = on(2026, 5, 23), on(2027, 1, 5)
    stored = then.normalise(first)
    assert then.restore(stored) == first
    assert then.normalise(stored) == stored
    assert now.comparable(stored) == now.comparable(now.normalise(later))
    assert now.comparable(stored) != now.comparable(now.normalise(first))


@pytest.mark.parametrize("text", ["May 23, 2025", "May 2, 2026", "15/23/2026", "5/23/20261", "May 23", "Saturday"])
def test_other_dates_stay(text):
    assert on(2026, 5, 23).normalise(text) == text


def test_another_order_of_the_fields_is_a_difference():
    normaliser = on(2026, 5, 23)
    american, british = normaliser.comparable(normaliser.normalise(["5/23/2026", "23/5/2026"]))
    assert american != british


@pytest.mark.parametrize("zone", ["Etc/GMT+12", ":Pacific/Pago_Pago", "XXX+11:30"])
def test_today_follows_a_zone_that_comes_later(zone):
    normaliser = Normaliser({}, now=datetime(2026, 5, 23, 10, 30, tzinfo=UTC))
    assert normaliser.normalise("2026-05-22T22:30:05-12:00") == "{{now}}"
    assert normaliser.normalise("2026-05-21T22:30:05-12:00") == "2026-05-21T22:30:05-12:00"
    normaliser.times.add_zone(zone, of_app=True)
    assert normaliser.normalise("2026-05-22, 2026-05-22 22:30:05") == "{{today}}, {{now}}"
    assert normaliser.comparable("2026-05-22, 2026-05-22 08:00:00") == "{{today}}, {{now}}"
    assert normaliser.restore("{{today}}") == str(date(2026, 5, 22))


def test_only_the_times_that_a_clock_has_shown_may_differ():
    start = datetime(2031, 3, 1, 9, tzinfo=UTC)
    times = Times(clocks=[lambda: (start, start + timedelta(days=1))])
    assert times.without_clock_times("2031-03-01T09:00:01.5Z 2031-03-02 18:00:00") == "{{now}} {{now}}"
    others = "2031-03-01 2031-03-01T07:00:00Z 2031-03-05T09:00:00Z 2031-13-01T09:00:00Z"
    assert times.without_clock_times(others) == others


@pytest.mark.fast
def test_a_recording_replays_in_the_zone_that_the_plan_gives(project):
    how = "{run: [node, -p, 'new Date().toDateString()'], pick: stdout, save: day}, "
    how += "{request: 'POST ${{ fixtures.llm.url }}/v1/responses', with: {model: m, input: '${{ day }}'}}"
    today = "{{today|wkday}} {{today|mon}} {{today|dd}} {{today|year}}\n"
    take = {"request": {"dialect": "responses", "messages": [{"role": "user", "text": today}]}}
    take["reply"] = {"parts": [{"say": "ok"}]}
    project.write("plans/tape.yaml", f"cassette: 1\nconversations: {json.dumps([{'exchanges': [take]}])}")
    more = {"fixtures": "{llm: {model: {cassette: tape.yaml}}}", "env": "{TZ: '${{ zone }}'}"}
    more["matrix"] = "{zone: [Etc/GMT+12, Pacific/Kiritimati]}"  # at any hour, one is on another day than UTC
    case = case_text("a", how, "{fixture: llm, pick: requests, length: 1}", **more)
    result = project.run_plan("cases:\n" + case, env={"TZ": "UTC"})
    assert result.status == 0, result


def warnings_for(text, role="user"):
    said = []
    request = Normaliser({}).normalise({"messages": [{"role": role, "text": text}] * 2})
    UnstableText(said.append).look_at(request, "request 1")
    return said


def test_what_looks_as_if_it_will_change_is_named():
    now = datetime.now(UTC)
    wanted = {
        f"{now:%H:%M:%S}": "the time of day",
        f"{now:%B} {now.day}": "a date",
        f"{now.day} brumaire {now.year}": "a date",
        f"{now - timedelta(days=1):%Y%m%d}": "a date",
        f"{now.month}月{now.day}日": "a date",
        str(round(time.time() * 1000)): "a timestamp",
        "localhost:41873": "a port that the system chose",
        "3f9a1c77b2e04d5a": "a random id",
        "pid 4711": "a process id",
    }
    for text, kind in wanted.items():
        [warning] = warnings_for(f"It is {text} here.")
        assert f"`{text}`, which looks like {kind}" in warning
        assert not warnings_for(text, "assistant")
    assert not warnings_for(f"{now:%A, %B %d, %Y}; 2001-02-03; localhost:3000; 1234567890; convertUtf8ToBase64String")


@pytest.mark.fast
def test_a_recording_replays_on_another_day_and_warns_of_the_rest(project):
    spell = (
        "const d = new Date(), full = {dateStyle: 'full'};"
        "[d.toDateString(), d.toLocaleDateString('en-US', full), d.toLocaleDateString('zh-CN', full)].join('; ')"
    )
    ask = "{request: 'POST ${{ fixtures.llm.url }}/v1/responses', with: {model: m, input: '%s'}}"
    how = f"{{run: [node, -p, {json.dumps(spell)}], pick: stdout, save: day}}, " + ask % "${{ day }}"
    echoed = "{fixture: llm, pick: 'requests[0].reply.text', golden: day.txt}"
    fixtures = (
        "{real: {model: {side: [{when: {model: {equals: m}}, say: '${{ request.user }}'}]}},"
        " llm: {model: {cassette: %s.yaml, upstream: '${{ fixtures.real.url }}'}}}"
    )
    plan = "cases:\n" + case_text("day", how, echoed, fixtures=fixtures % "day")
    plan += case_text("port", ask % "See localhost:41873", fixtures=fixtures % "port")
    # These two zones are never on the same day.
    recorded = project.run_plan(plan, "--record", "--update", env={"TZ": "Pacific/Pago_Pago"})
    assert recorded.status == 0, recorded
    assert not recorded.case("day")["warnings"]
    assert "`localhost:41873`" in recorded.case("port")["warnings"][0]
    replayed = project.run_plan(plan, env={"TZ": "Pacific/Kiritimati"})
    assert replayed.status == 0, replayed


@pytest.mark.fast
def test_files_that_spell_today_out_still_compare(project):
    today = f"{datetime.now():%A, %B %d, %Y or %Y-%m-%d}"
    take = {"request": {"dialect": "responses", "messages": [{"role": "user", "text": today}]}}
    take["reply"] = {"parts": [{"say": today}]}
    project.write("plans/tape.yaml", f"cassette: 1\nconversations: {json.dumps([{'exchanges': [take]}])}")
    project.write("plans/day.txt", today)
    how = f"{{request: 'POST ${{{{ fixtures.llm.url }}}}/v1/responses', with: {{model: m, input: '{today}'}}}}"
    expect = "{fixture: llm, pick: 'requests[0].reply.text', golden: day.txt}"
    result = project.run_plan(
        "cases:\n" + case_text("a", how, expect, fixtures="{llm: {model: {cassette: tape.yaml}}}")
    )
    assert result.status == 0, result
