import pytest

pytestmark = pytest.mark.fast


def test_mistakes_in_a_model_are_found_by_lint(project):
    mistakes = {
        "{turns: [{when: {user: {contains: a}}}]}": "a turn needs a reply",
        "{turns: [{say: a, status: 500}]}": "`say` and `status` do not go together",
        "{turns: [{say: a, retry_after: 1s}]}": "`retry_after` needs a `status`",
        "{turns: [{say: a, when: {usr: {contains: a}}}]}": "did you mean `user`?",
        "{turns: [{say: a, when: {user: {}}}]}": "`user` holds no matcher",
        "{turns: [], cassette: a.yaml}": "`turns` and `cassette` do not go together",
        "{upstream: 'http://127.0.0.1:1'}": "`upstream` needs a `cassette`",
        "{live: localhost}": "is no URL",
        "{side: [{say: a}]}": "each of `side` needs a `when`",
    }
    fixtures = "".join(f"  m{number}: {{model: {spec}}}\n" for number, spec in enumerate(mistakes))
    cases = "cases: [{id: a, what: w, why: w, how: [Ask], oracle: [It answers]}]\n"
    result = project.e2e("lint", project.write("plans/plan.yaml", f"fixtures:\n{fixtures}{cases}"))
    assert result.status == 2, result
    assert [text for text in mistakes.values() if text not in result.output] == [], result
